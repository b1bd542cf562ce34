//! What to hunt, and for how long.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use recordhunt_coordinator::{HuntRequest, Outside, Target};
use recordhunt_puzzles::{Puzzle, catalogue, input};
use recordhunt_results::Loaded;
use recordhunt_search::{Score, Settings, Solution};

use super::values;
use crate::commands::export;
use crate::exit::Failure;

const SEARCH: &str = "Search";
const LIMITS: &str = "Limits (the first one reached ends the hunt, as does a proof)";
const RESULT: &str = "Result";

#[derive(clap::Args)]
#[group(requires = "puzzle")]
pub(crate) struct HuntOptions {
    /// The algorithm, such as mc, nmcs, reflexive, nrpa, anneal or exhaustive
    ///
    /// auto, the default, is the strongest for the puzzle. `recordhunt puzzles PUZZLE` lists those that it has.
    #[arg(long, value_name = "NAME", help_heading = SEARCH)]
    algo: Option<String>,

    /// The algorithm's nesting level, short for --set level=N
    #[arg(long, value_name = "N", help_heading = SEARCH)]
    level: Option<u32>,

    /// A setting of the algorithm (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::setting, help_heading = SEARCH)]
    set: Vec<(String, String)>,

    /// Count the solutions, with exhaustive
    #[arg(long, help_heading = SEARCH)]
    count: bool,

    /// Search no deeper than this many moves, with exhaustive
    #[arg(long, value_name = "N", help_heading = SEARCH)]
    depth: Option<u32>,

    /// The seed of all the hunt's random choices [default: random]
    ///
    /// One thread with one seed and one --playouts finds the same solutions on any machine.
    #[arg(long, value_name = "N", value_parser = values::seed, help_heading = SEARCH)]
    seed: Option<u64>,

    /// Known solutions to improve on, in any format that verify reads (repeatable)
    #[arg(long, value_name = "FILE", help_heading = SEARCH)]
    from: Vec<PathBuf>,

    /// Known solutions whose families to keep away from, in any format that verify reads (repeatable)
    #[arg(long, value_name = "FILE", help_heading = SEARCH)]
    avoid: Vec<PathBuf>,

    /// Opening moves that stay fixed
    #[arg(long, value_name = "FILE", help_heading = SEARCH)]
    prefix: Option<PathBuf>,

    /// The hunt's share of a fleet that has other hunts [default: 1]
    #[arg(long, value_name = "N", help_heading = SEARCH)]
    weight: Option<u32>,

    /// Hunt for this long, such as 90s, 1h30m or 7d
    #[arg(long, value_parser = values::time, allow_hyphen_values = true, help_heading = LIMITS)]
    time: Option<Duration>,

    /// Make this many playouts, such as 50000, 50k or 5e4
    #[arg(long, value_name = "N", value_parser = values::playouts, help_heading = LIMITS)]
    playouts: Option<u64>,

    /// Stop at this score, at the record, or on beating the record
    ///
    /// The exit status is 4 if the time or the playouts run out first.
    #[arg(long, value_name = "N|record|beat-record", help_heading = LIMITS)]
    target: Option<Target>,

    /// The record to beat, where ours is stale or the puzzle is your own
    #[arg(long, value_name = "N", help_heading = RESULT)]
    record: Option<Score>,

    /// The hunt's name in its folder [default: the puzzle's, as morpion-5T]
    #[arg(long, help_heading = RESULT)]
    name: Option<String>,

    /// Whom the solution files credit
    #[arg(long, value_name = "TEXT", help_heading = RESULT)]
    author: Option<String>,

    /// Also write the best solution here at the end, in any format that export writes
    #[arg(short, long, value_name = "FILE", help_heading = RESULT)]
    out: Option<PathBuf>,
}

/// A hunt that the user asks for, with its files read.
pub(crate) struct Wish {
    pub(crate) request: HuntRequest,
    pub(crate) out: Option<PathBuf>,
}

impl HuntOptions {
    pub(crate) fn read(self, puzzle_name: &str) -> Result<Wish, Failure> {
        let puzzle = catalogue::open(puzzle_name)?;
        let out = self.out.as_deref().map(input::expand_home);
        if let Some(out) = &out {
            check_out(out, &*puzzle)?;
        }
        let request = HuntRequest {
            puzzle: puzzle.name(),
            puzzle_data: puzzle.data().map(str::to_owned),
            name: self.name,
            algorithm: self.algo,
            settings: settings(self.set, self.level)?,
            seed: self.seed,
            count: self.count,
            depth: self.depth,
            from: load_all(&self.from, &puzzle)?.iter().map(outside).collect(),
            avoid: load_all(&self.avoid, &puzzle)?.iter().map(outside).collect(),
            prefix: self.prefix.map(|path| opening(&path, &puzzle)).transpose()?,
            time: self.time,
            playouts: self.playouts,
            target: self.target,
            record: self.record,
            weight: self.weight,
            author: self.author,
        };
        Ok(Wish { request, out })
    }
}

pub(crate) fn outside(loaded: &Loaded) -> Outside {
    Outside { name: loaded.name(), solution: loaded.file.solution().solution.clone(), pedigree: loaded.file.pedigree() }
}

/// Every solution in the files, held to the puzzle's rules.
pub(crate) fn load_all(paths: &[PathBuf], puzzle: &Arc<dyn Puzzle>) -> Result<Vec<Loaded>, Failure> {
    let mut all = Vec::new();
    for path in paths {
        all.extend(recordhunt_results::load(path, Some(puzzle))?);
    }
    Ok(all)
}

fn settings(given: Vec<(String, String)>, level: Option<u32>) -> Result<Settings, Failure> {
    let mut settings = Settings::new();
    for (key, value) in given.into_iter().chain(level.map(|level| ("level".to_owned(), level.to_string()))) {
        if let Some(earlier) = settings.insert(key.clone(), value.clone()).filter(|earlier| *earlier != value) {
            return Err(Failure::bad_input(format!("the setting {key} is given as both {earlier} and {value}")));
        }
    }
    Ok(settings)
}

/// An opening need not be a whole solution, so the search checks it rather than the referee.
fn opening(path: &Path, puzzle: &Arc<dyn Puzzle>) -> Result<Solution, Failure> {
    match recordhunt_results::read(path, Some(puzzle))?.as_slice() {
        [entry] => Ok(entry.claim.solution.clone()),
        all => Err(Failure::bad_input(format!("--prefix takes one opening, not {}", all.len())).about(path.display())),
    }
}

/// Finds out now, and not after a week of hunting, that the file cannot be written.
fn check_out(out: &Path, puzzle: &dyn Puzzle) -> Result<(), Failure> {
    export::check(out, puzzle)?;
    if out.exists() && !out.is_file() {
        return Ok(());
    }
    let dir = out.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let probe = tempfile::tempfile_in(dir).map(drop);
    probe.map_err(|cause| Failure::failed(format!("cannot write {}: {}", out.display(), cause.kind())))
}
