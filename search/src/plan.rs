//! From what a user asks for to a search that is ready to run.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, Kernel, Search, Solution, nearest};

/// Everything that decides what a hunt searches. Limits on time and playouts are the scheduler's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// An algorithm's name, or `auto` (or nothing) for the puzzle's strongest.
    pub algorithm: String,
    /// `--level N` is the setting `level`.
    pub settings: Settings,
    pub seed: u64,
    pub count: bool,
    pub depth: Option<u32>,
    /// Solutions to improve on.
    pub from: Vec<Solution>,
    /// Solutions whose families to keep away from.
    pub avoid: Vec<Solution>,
    /// Opening moves that stay fixed.
    pub prefix: Option<Solution>,
    /// Each process chooses its own, so it is neither stored nor sent.
    pub kernel: Kernel,
}

pub type Settings = BTreeMap<String, String>;

impl Plan {
    /// A numeric setting, which must lie in `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(&self, name: &str, range: RangeInclusive<T>) -> Result<T, Error> {
        let text = self.setting(name);
        text.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
            let (least, most) = range.into_inner();
            Error::Plan(format!("the setting {name} takes a number from {least} to {most}, not {text:?}"))
        })
    }

    /// A setting that names one of `choices`.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T, Error> {
        let text = self.setting(name);
        choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, value)| value).ok_or_else(|| {
            let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
            Error::Plan(format!("the setting {name} takes {}, not {text:?}", words.join(" or ")))
        })
    }

    fn setting(&self, name: &str) -> &str {
        self.settings.get(name).map_or("", |text| text.trim())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: &'static str,
    pub default: String,
    pub about: &'static str,
}

type Build = dyn Fn(&Plan) -> Result<Box<dyn Search>, Error> + Send + Sync;

/// An algorithm as one puzzle offers it.
pub struct Algorithm {
    pub name: &'static str,
    pub about: &'static str,
    pub settings: Vec<Setting>,
    takes_from: bool,
    takes_avoid: bool,
    takes_count: bool,
    build: Box<Build>,
}

impl Algorithm {
    /// `build` is given a plan in which every setting has a value.
    pub fn new(
        name: &'static str,
        about: &'static str,
        build: impl Fn(&Plan) -> Result<Box<dyn Search>, Error> + Send + Sync + 'static,
    ) -> Self {
        let (settings, build) = (Vec::new(), Box::new(build));
        Algorithm { name, about, settings, takes_from: false, takes_avoid: false, takes_count: false, build }
    }

    pub fn setting(mut self, name: &'static str, default: impl ToString, about: &'static str) -> Self {
        self.settings.push(Setting { name, default: default.to_string(), about });
        self
    }

    /// Replaces a setting's default with one tuned for the puzzle.
    pub fn tuned(mut self, name: &str, default: impl ToString) -> Self {
        let setting = self.settings.iter_mut().find(|setting| setting.name == name);
        setting.expect("a puzzle tunes only settings that the algorithm has").default = default.to_string();
        self
    }

    /// Declares that the algorithm starts from [`Plan::from`].
    pub fn taking_from(self) -> Self {
        Algorithm { takes_from: true, ..self }
    }

    /// Declares that the algorithm keeps away from [`Plan::avoid`].
    pub(crate) fn taking_avoid(self) -> Self {
        Algorithm { takes_avoid: true, ..self }
    }

    /// Declares that the algorithm heeds [`Plan::count`] and [`Plan::depth`].
    pub fn taking_count(self) -> Self {
        Algorithm { takes_count: true, ..self }
    }

    fn check_options(&self, plan: &Plan) -> Result<(), Error> {
        let name = self.name;
        if (plan.count || plan.depth.is_some()) && !self.takes_count {
            return Err(Error::Plan(format!("--count and --depth need --algo exhaustive, not {name}")));
        }
        if !plan.from.is_empty() && !self.takes_from {
            return Err(Error::Plan(format!("{name} cannot start from a known solution: drop --from or --algo")));
        }
        if !plan.avoid.is_empty() && !self.takes_avoid {
            return Err(Error::Plan(format!("{name} cannot keep away from a known solution: drop --avoid or --algo")));
        }
        Ok(())
    }

    fn complete(&self, given: &Settings) -> Result<Settings, Error> {
        let mut settings: Settings = self.settings.iter().map(|s| (s.name.to_owned(), s.default.clone())).collect();
        for (key, value) in given {
            let Some(slot) = settings.get_mut(&key.trim().to_lowercase().replace('_', "-")) else {
                let names: Vec<&str> = self.settings.iter().map(|setting| setting.name).collect();
                let has = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                return Err(Error::Plan(format!("{} has no setting {key:?}; it has {has}", self.name)));
            };
            slot.clone_from(value);
        }
        Ok(settings)
    }
}

/// A search, and the plan that builds it again in any process.
pub struct Prepared {
    /// With `auto` resolved and every default written out, so that a later build's defaults cannot change the hunt.
    /// A setting that a later build adds is missing from it, so its default must leave the search as it was.
    pub plan: Plan,
    pub search: Box<dyn Search>,
}

/// Checks a plan against a puzzle's algorithms, strongest first, and builds its search.
pub fn prepare(algorithms: &[Algorithm], plan: &Plan) -> Result<Prepared, Error> {
    if (plan.count || plan.depth.is_some()) && !algorithms.iter().any(|algorithm| algorithm.takes_count) {
        return Err(Error::Plan("this puzzle has nothing to count: drop --count and --depth".into()));
    }
    if !plan.avoid.is_empty() && !algorithms.iter().any(|algorithm| algorithm.takes_avoid) {
        return Err(Error::Plan("this puzzle's solutions have no families to keep away from: drop --avoid".into()));
    }
    let algorithm = choose(algorithms, plan)?;
    algorithm.check_options(plan)?;
    let plan =
        Plan { algorithm: algorithm.name.to_owned(), settings: algorithm.complete(&plan.settings)?, ..plan.clone() };
    Ok(Prepared { search: (algorithm.build)(&plan)?, plan })
}

fn choose<'a>(algorithms: &'a [Algorithm], plan: &Plan) -> Result<&'a Algorithm, Error> {
    let wanted = plan.algorithm.to_lowercase();
    let chosen = if wanted.is_empty() || wanted == "auto" {
        algorithms.iter().find(|algorithm| algorithm.check_options(plan).is_ok()).or(algorithms.first())
    } else {
        algorithms.iter().find(|algorithm| algorithm.name == wanted)
    };
    chosen.ok_or_else(|| {
        let names: Vec<&str> = algorithms.iter().map(|algorithm| algorithm.name).collect();
        let hint = match nearest(&wanted, names.iter().copied()).first() {
            Some(name) => format!("did you mean {name}?"),
            None => format!("it has auto, {}", names.join(", ")),
        };
        Error::Plan(format!("this puzzle has no algorithm {wanted:?}; {hint}"))
    })
}
