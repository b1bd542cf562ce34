use std::fs;
use std::path::{Path, PathBuf};

use recordhunt_coordinator::{Admin, Champion, FamilyStatus, HuntStatus};
use recordhunt_results::Loaded;

use super::export;
use crate::exit::{Exit, Failure, Outcome};
use crate::options::{HuntPlace, values};
use crate::output::{errln, outln};
use crate::runtime;
use crate::text::{safe, shell_word, table};
use crate::views::ending::{best_of, refereed_again};
use crate::views::families;

/// About a screenful.
const USUAL_NUMBER: usize = 10;

/// List a hunt's best distinct solutions, ties included
///
/// Solutions that differ only by a symmetry, or by an order of moves that does not matter, count as one.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    place: HuntPlace,

    /// How many to list [default: 10, or every family]
    #[arg(short = 'n', long, value_name = "N", value_parser = |text: &str| values::up_to(text, 1_000_000))]
    number: Option<u32>,

    /// List the best solution of each family instead, for an algorithm that keeps families
    #[arg(long)]
    families: bool,

    /// Write each into this folder, as RANK-SCORE.json or family-ID-SCORE.json
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print each as one line of JSON, in the form of best.json
    #[arg(long)]
    json: bool,
}

struct Listed {
    solution: Loaded,
    /// The one of which it is the champion.
    family: Option<FamilyStatus>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let number = args.number.map(|number| number as usize);
    let (hunt, list) = runtime::block_on(async {
        let (admin, hunt) = args.place.find().await?;
        let list = if args.families {
            champions(&admin, &hunt.name, number.unwrap_or(usize::MAX)).await?
        } else {
            let best = best_of(&admin, &hunt.name, number.unwrap_or(USUAL_NUMBER)).await?;
            best.into_iter().map(|solution| Listed { solution, family: None }).collect()
        };
        Ok((hunt, list))
    })?;
    if list.is_empty() {
        let lack = if args.families {
            "families: its algorithm keeps none, or it must hunt for longer, since they form as tasks end"
        } else {
            "solution yet"
        };
        errln!("{} has no {lack}.", safe(&hunt.name));
        return Ok(Exit::Done);
    }
    let files = args.out.map(|dir| write_all(&dir, &list)).transpose()?.unwrap_or_default();
    if args.json {
        list.iter().for_each(|listed| outln!("{}", listed.to_json()));
    } else {
        outln!("{}", table(&rows(&hunt, &list, &files)));
    }
    Ok(Exit::Done)
}

async fn champions(admin: &Admin, hunt: &str, number: usize) -> Result<Vec<Listed>, Failure> {
    let listed =
        |Champion { family, json }| Ok(Listed { solution: refereed_again(hunt, &json)?, family: Some(family) });
    admin.champions(Some(hunt)).await?.into_iter().take(number).map(listed).collect()
}

impl Listed {
    fn to_json(&self) -> String {
        let json = self.solution.file.to_json();
        let Some(family) = &self.family else { return json };
        format!("{{\"family\":{},{}", serde_json::json!(family), &json[1..])
    }
}

fn rows(hunt: &HuntStatus, list: &[Listed], files: &[PathBuf]) -> Vec<Vec<String>> {
    let mut head = match list[0].family {
        Some(_) => families::head(&hunt.unit),
        None => ["RANK", &hunt.unit.to_uppercase(), "FOUND", "ALGO"].map(str::to_owned).to_vec(),
    };
    head.extend(["BY", if files.is_empty() { "" } else { "FILE" }].map(str::to_owned));
    let row = |(index, Listed { solution: Loaded { file, .. }, family }): (usize, &Listed)| {
        let found = file.found.clone().unwrap_or_default();
        let mut row = match family {
            Some(family) => families::row(family),
            None => vec![(index + 1).to_string(), file.solution().score.to_string(), found.at, found.algo],
        };
        let by = if found.worker.is_empty() { found.from.join(", ") } else { found.worker };
        row.extend([by, files.get(index).map(shell_word).unwrap_or_default()]);
        row
    };
    [head].into_iter().chain(list.iter().enumerate().map(row)).collect()
}

fn write_all(dir: &Path, list: &[Listed]) -> Result<Vec<PathBuf>, Failure> {
    fs::create_dir_all(dir).map_err(|cause| Failure::failed(cause).about(dir.display()))?;
    let width = list.len().to_string().len().max(2);
    let write = |(rank, Listed { solution: Loaded { puzzle, file, .. }, family }): (usize, &Listed)| {
        let stem = family.as_ref().map_or(format!("{rank:0width$}"), |family| format!("family-{}", family.id));
        let path = dir.join(format!("{stem}-{}.json", file.solution().score));
        export::save(&path, &**puzzle, file).map(|()| path)
    };
    (1..).zip(list).map(write).collect()
}
