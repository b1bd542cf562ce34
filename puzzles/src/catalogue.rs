//! Every family of puzzles, and the way from a name or a file to one of them.

use std::sync::Arc;

use recordhunt_search::{Kernel, nearest};

use crate::generator::Generator;
use crate::{Claim, Error, Puzzle, klondike, leaper, lights, morpion, weighted};

pub const FAMILIES: &[Family] =
    &[morpion::FAMILY, leaper::FAMILY, weighted::BRIDGES, weighted::TSP, klondike::FAMILY, lights::FAMILY];

/// Gives the text of the file that a puzzle's name points to.
pub type Files<'a> = &'a dyn Fn(&str) -> Result<String, Error>;
/// `None` if the name is not the family's.
type Open = fn(name: &str, files: Files) -> Option<Result<Arc<dyn Puzzle>, Error>>;
/// `None` if the text is in none of the family's formats. `puzzle` is the one that the user named.
type Read = fn(text: &str, puzzle: Option<&Arc<dyn Puzzle>>) -> Option<Result<Vec<Claim>, Error>>;

pub struct Family {
    pub title: &'static str,
    /// The rules in a sentence.
    pub about: &'static str,
    /// How its names are put together.
    pub syntax: &'static str,
    /// Names that open as they stand.
    pub examples: &'static [&'static str],
    pub generator: Option<Generator>,
    pub open: Open,
    pub read: Read,
}

/// Opens the puzzle that a user names, reading any file that the name points to.
pub fn open(name: &str) -> Result<Arc<dyn Puzzle>, Error> {
    open_with(name, &|path| crate::input::read_text(path.as_ref()))
}

/// Opens a puzzle from its [`Puzzle::name`] and [`Puzzle::data`]. It reads no file, so both may come off the wire.
pub fn restore(name: &str, data: Option<&str>) -> Result<Arc<dyn Puzzle>, Error> {
    open_with(name, &|_| data.map(str::to_owned).ok_or_else(|| Error(format!("the data of {name:?} is missing"))))
}

/// The family that a name belongs to.
pub fn family(name: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| (family.open)(name, &|_| Err(Error(String::new()))).is_some())
}

fn open_with(name: &str, files: Files) -> Result<Arc<dyn Puzzle>, Error> {
    let name = name.trim();
    FAMILIES.iter().find_map(|family| (family.open)(name, files)).unwrap_or_else(|| Err(unknown(name)))
}

fn unknown(name: &str) -> Error {
    let examples = FAMILIES.iter().flat_map(|family| family.examples.iter().copied());
    let hint = match nearest(&name.replace('#', ":free"), examples).as_slice() {
        [] => "`recordhunt puzzles` lists them".to_owned(),
        names => format!("did you mean {}?", names.join(" or ")),
    };
    Error(format!("there is no puzzle {name:?}; {hint}"))
}

/// Reads the solutions in a text that is in some family's own format, or gives `None` if it is in none.
pub fn read(text: &str, puzzle: Option<&Arc<dyn Puzzle>>) -> Option<Result<Vec<Claim>, Error>> {
    FAMILIES.iter().find_map(|family| (family.read)(text, puzzle))
}

/// Searches a few fixed games, which takes milliseconds, and compares them with what every sound build and CPU finds.
pub fn self_check(kernel: Kernel) -> Result<(), Error> {
    morpion::self_check(kernel)
}
