//! The folder that `export --claim` writes for a record keeper.

mod letter;

use std::fs;
use std::path::{Path, PathBuf};

use recordhunt_puzzles::{Evidence, input};
use recordhunt_results::{Format, Loaded, score_in_words};

use crate::commands::export;
use crate::exit::Failure;
use crate::output::{errln, outln};
use crate::text::safe;

const LETTER: &str = "README.txt";
const CHECKER: &str = "check.py";
/// With each format's extension.
const SOLUTION: &str = "solution";

/// One of the folder's files.
struct Enclosure {
    name: String,
    /// For the letter's list.
    about: &'static str,
    bytes: Vec<u8>,
}

/// Writes nothing unless it may write everything. `known` are solutions to the same puzzle.
pub(crate) fn write(dir: &Path, claimed: &Loaded, known: &[Loaded]) -> Result<(), Failure> {
    let mut files = enclosures(claimed)?;
    let letter = letter::compose(claimed, known, &files);
    files.insert(0, Enclosure { name: LETTER.to_owned(), about: "", bytes: letter.into_bytes() });

    let dir = input::expand_home(dir);
    check_room(&dir, &files, claimed)?;
    fs::create_dir_all(&dir).map_err(|cause| Failure::failed(cause).about(dir.display()))?;
    files.iter().try_for_each(|file| export::replace(&dir.join(&file.name), &file.bytes))?;

    let (puzzle, score) = (claimed.puzzle.name(), score_in_words(&*claimed.puzzle, claimed.file.solution().score));
    let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
    outln!("{}", safe(&format!("{}: {puzzle}, {score}, in {}", dir.display(), names.join(" "))));
    for other in known.iter().filter(|other| is_same(claimed, other)) {
        errln!("{}", safe(&format!("It is not new: it is the same as {}.", other.origin)));
    }
    if !names.contains(&CHECKER) {
        errln!("{}", safe(&format!("There is no stand-alone checker for {puzzle}, so the claim has none.")));
    }
    Ok(())
}

/// The solution file of a folder that holds a claim.
pub(crate) fn solution_in(dir: &Path) -> Option<PathBuf> {
    let is_claim = fs::read_to_string(dir.join(LETTER)).is_ok_and(|text| text.starts_with(letter::TITLE));
    is_claim.then(|| dir.join(SOLUTION).with_extension("json"))
}

fn enclosures(Loaded { puzzle, file, .. }: &Loaded) -> Result<Vec<Enclosure>, Failure> {
    let mut files = Vec::new();
    for format in Format::all(&**puzzle) {
        let about = match format {
            Format::Json => "The solution, in recordhunt's format",
            Format::Community(_) => "The same, for other programs",
            Format::Svg | Format::Png => "Its picture",
            Format::Gif | Format::Html => continue,
        };
        let name = format!("{SOLUTION}.{}", format.extension());
        files.push(Enclosure { name, about, bytes: format.render(&**puzzle, file)? });
    }
    if let Some(Evidence { text, checker }) = puzzle.evidence(file.solution()) {
        let name = format!("{SOLUTION}.txt");
        files.push(Enclosure { name, about: "The start and the moves, as plain text", bytes: text.into() });
        files.push(Enclosure { name: CHECKER.to_owned(), about: "A checker of that text", bytes: checker.into() });
    }
    Ok(files)
}

/// Only an earlier claim for the same solution is replaced. One for another may be the only copy of a record.
fn check_room(dir: &Path, files: &[Enclosure], claimed: &Loaded) -> Result<(), Failure> {
    if dir.exists() && !dir.is_dir() {
        return Err(Failure::bad_input("it is a file, and --claim takes a folder").about(dir.display()));
    }
    let Some(taken) = files.iter().find(|file| dir.join(&file.name).symlink_metadata().is_ok()) else { return Ok(()) };
    let fault = match solution_in(dir).map(|earlier| recordhunt_results::load_best(&earlier, None)) {
        Some(Ok(earlier)) if is_same(claimed, &earlier) => match earlier.file.found {
            Some(found) if claimed.file.found.as_ref() != Some(&found) => {
                "its claim tells otherwise how this solution was found".to_owned()
            }
            _ if earlier.file.author.is_some() && claimed.file.author.is_none() => {
                "its claim names an author, and no --author is given".to_owned()
            }
            _ => return Ok(()),
        },
        Some(_) => "it holds the claim for another solution".to_owned(),
        None => format!("it already has a {}", taken.name),
    };
    Err(Failure::bad_input(format!("{fault}; give --claim another folder")).about(dir.display()))
}

fn is_same(one: &Loaded, other: &Loaded) -> bool {
    one.puzzle.name() == other.puzzle.name() && one.file.solution().identity == other.file.solution().identity
}
