//! The solution that `replay` and `export` are asked for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use recordhunt_coordinator::{Admin, BEST_FILE, DATABASE};
use recordhunt_puzzles::scene::Scene;
use recordhunt_puzzles::{Puzzle, catalogue, input};
use recordhunt_results::{Loaded, load_best, parse};

use crate::exit::Failure;
use crate::output::errln;
use crate::text::safe;
use crate::{folder, runtime};

#[derive(clap::Args)]
pub(crate) struct Source {
    /// A solution in any format that verify reads, or a hunt's folder [default: the latest under ./hunts/]
    ///
    /// From a file of several solutions, the best is taken. `-` reads standard input.
    #[arg(value_name = "FILE|DIR")]
    path: Option<PathBuf>,

    /// A hunt's folder
    #[arg(long, conflicts_with = "path")]
    dir: Option<PathBuf>,

    /// Which of the folder's hunts [default: the latest]
    #[arg(long, value_name = "NAME")]
    hunt: Option<String>,

    /// The puzzle, for a file that does not name it
    #[arg(long)]
    puzzle: Option<String>,
}

impl Source {
    /// The puzzle, if the user named one and no solution.
    pub(crate) fn puzzle_alone(&self) -> Option<&str> {
        self.puzzle.as_deref().filter(|_| self.path.is_none() && self.dir.is_none() && self.hunt.is_none())
    }

    pub(crate) fn load(&self) -> Result<Loaded, Failure> {
        let puzzle = self.puzzle.as_deref().map(catalogue::open).transpose()?;
        let path = self.path.as_deref().map(input::expand_home);
        let (dir, hunt) = match &path {
            Some(file) if !file.is_dir() => return Ok(load_best(file, puzzle.as_ref())?),
            Some(dir) if dir.join(DATABASE).exists() => (Some(&**dir), self.hunt.as_deref()),
            Some(hunt) => return load_subfolder(hunt, puzzle.as_ref()),
            None => (self.dir.as_deref(), self.hunt.as_deref()),
        };
        let dir = folder::existing(dir)?;
        load_subfolder(&folder::of_hunt(&dir, hunt)?, puzzle.as_ref())
    }
}

/// The best.json in a hunt's own subfolder or, if that is missing or damaged, the best that the store beside it has.
fn load_subfolder(subfolder: &Path, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Loaded, Failure> {
    let path = subfolder.join(BEST_FILE);
    let fault = match load_best(&path, puzzle) {
        Ok(loaded) => return Ok(loaded),
        Err(fault) => Failure::from(fault),
    };
    let whole = std::path::absolute(subfolder).unwrap_or_default();
    let place = whole.parent().filter(|dir| dir.join(DATABASE).exists()).zip(whole.file_name().and_then(OsStr::to_str));
    let Some((dir, hunt)) = place else {
        return Err(if path.exists() { fault } else { folder::lacks_database(subfolder) });
    };
    let json = match runtime::block_on(async { Ok(Admin::open(dir).await?.top(Some(hunt), 1).await?.pop()) }) {
        Ok(Some(json)) => json,
        _ if path.exists() => return Err(fault),
        Ok(None) => return Err(Failure::bad_input("it has no solution yet").about(hunt)),
        Err(failure) => return Err(failure),
    };
    let loaded = parse(hunt, json.as_bytes(), puzzle)?.remove(0).referee()?;
    errln!("{}", safe(&format!("{fault}; taking the best in {DATABASE} instead")));
    Ok(loaded)
}

pub(crate) fn check_step(step: u32, scene: &Scene) -> Result<(), Failure> {
    if step > scene.last_step {
        return Err(Failure::bad_input(format!("--step {step} is past the last step, which is {}", scene.last_step)));
    }
    Ok(())
}
