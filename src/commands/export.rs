use std::io::Write;
use std::path::{Path, PathBuf};

use recordhunt_puzzles::scene::Scene;
use recordhunt_puzzles::{Puzzle, catalogue, input};
use recordhunt_results::{Format, SolutionFile, score_in_words};
use recordhunt_search::Solution;

use crate::claim;
use crate::exit::{Exit, Failure, Outcome};
use crate::options::load_all;
use crate::output::outln;
use crate::source::{Source, check_step};
use crate::text::safe;

/// Write a solution as a picture, a replay, another program's file or a claim to a record
///
/// The extension of each output chooses its format: .json, .svg, .png, .gif (animated), .html (a replay that needs
/// nothing else), and the puzzle's own, such as .msr and .psol for Morpion or .tour for TSPLIB. SVG, PNG and HTML
/// carry the solution, so verify, replay and --from read them too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  recordhunt export -o best.png -o best.psol
  recordhunt export best.json --claim claim --known rosin-178.psol --author 'Ada Lovelace'")]
pub(crate) struct Args {
    #[command(flatten)]
    source: Source,

    /// The file to write. Repeatable
    #[arg(short, long, value_name = "OUT", required_unless_present = "claim")]
    out: Vec<PathBuf>,

    /// Write into this folder what a record keeper needs
    ///
    /// That is the picture, the solution, where it came from and, if the puzzle has one, a checker that runs without
    /// recordhunt. No file is replaced, except those of an earlier claim for the same solution.
    #[arg(long, value_name = "DIR", conflicts_with = "step")]
    claim: Option<PathBuf>,

    /// Known solutions for the claim to be compared with. Repeatable
    #[arg(long, value_name = "FILE", requires = "claim", conflicts_with = "step")]
    known: Vec<PathBuf>,

    /// Draw the position after this step, as .svg or .png and with no solution inside. 0 is the bare puzzle,
    /// for which --puzzle is enough
    #[arg(long, value_name = "N")]
    step: Option<u32>,

    /// Credit the solution to this name
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
}

pub(crate) fn run(args: Args) -> Outcome {
    if let Some(name) = args.source.puzzle_alone().filter(|_| args.step == Some(0)) {
        return draw_bare(&*catalogue::open(name)?, &args.out);
    }
    let mut loaded = args.source.load()?;
    loaded.file.author = args.author.or(loaded.file.author);
    let (puzzle, file) = (&*loaded.puzzle, &loaded.file);
    args.out.iter().try_for_each(|path| check(path, puzzle))?;
    if let Some(dir) = &args.claim {
        claim::write(dir, &loaded, &load_all(&args.known, &loaded.puzzle)?)?;
    }
    for path in &args.out {
        let content = match args.step {
            None => {
                save(path, puzzle, file)?;
                score_in_words(puzzle, file.solution().score)
            }
            Some(step) => {
                save_step(path, puzzle, puzzle.scene(file.solution()), step)?;
                format!("step {step}")
            }
        };
        outln!("{}", safe(&format!("{}: {}, {content}", path.display(), puzzle.name())));
    }
    Ok(Exit::Done)
}

fn draw_bare(puzzle: &dyn Puzzle, paths: &[PathBuf]) -> Outcome {
    let needs_solution = || Failure::bad_input(format!("{} is drawn only from a solution; name one", puzzle.name()));
    let scene = puzzle.situation(&Solution::empty()).ok_or_else(needs_solution)??.scene;
    paths.iter().try_for_each(|path| check(path, puzzle))?;
    for path in paths {
        save_step(path, puzzle, scene.clone(), 0)?;
        outln!("{}", safe(&format!("{}: {}", path.display(), puzzle.name())));
    }
    Ok(Exit::Done)
}

fn save_step(path: &Path, puzzle: &dyn Puzzle, scene: Scene, step: u32) -> Result<(), Failure> {
    check_step(step, &scene)?;
    let picture = format(path, puzzle)?.render_step(puzzle.name(), scene, step);
    replace(path, &picture.map_err(|error| Failure::from(error).about(path.display()))?)
}

/// Refuses a path that [`save`] would, before any work has gone into the solution.
pub(crate) fn check(path: &Path, puzzle: &dyn Puzzle) -> Result<(), Failure> {
    format(path, puzzle)?;
    let expanded = input::expand_home(path);
    let fault = match (expanded.is_dir(), folder_of(&expanded).is_dir()) {
        (true, _) => "it is a folder",
        (_, false) => "its folder does not exist",
        _ => return Ok(()),
    };
    Err(Failure::bad_input(fault).about(path.display()))
}

/// Writes a solution in the format that the path's extension names.
pub(crate) fn save(path: &Path, puzzle: &dyn Puzzle, file: &SolutionFile) -> Result<(), Failure> {
    let bytes = format(path, puzzle)?.render(puzzle, file);
    replace(path, &bytes.map_err(|error| Failure::from(error).about(path.display()))?)
}

fn format(path: &Path, puzzle: &dyn Puzzle) -> Result<Format, Failure> {
    Format::for_path(path, puzzle).map_err(|error| Failure::from(error).about(path.display()))
}

/// A full disk or a crash leaves the earlier file as it was, which matters when that is the only copy of a record.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let target = input::expand_home(path);
    // A link is followed, not replaced.
    let target = target.canonicalize().unwrap_or(target);
    let write = || -> std::io::Result<()> {
        if target.exists() && !target.is_file() {
            return std::fs::write(&target, bytes);
        }
        // Created the plain way, it gets the usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new().make_in(folder_of(&target), |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Failure::failed(cause).about(path.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
