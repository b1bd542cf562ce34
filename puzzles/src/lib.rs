//! The puzzles of recordhunt: rules, referees, file formats, known records and drawings.
//!
//! A family of puzzles is one folder and one line in [`catalogue`]. Everything else sees only [`Puzzle`].
//!
//! This crate is part of the `recordhunt` binary. Its Rust items are not yet offered to other programs.

mod error;
mod evidence;
mod klondike;
mod leaper;
mod lights;
mod morpion;
mod puzzle;
mod situation;
mod table;
mod weighted;

pub mod catalogue;
pub mod generator;
pub mod input;
pub mod scene;

pub use error::{Error, Illegal};
pub use evidence::{Evidence, Overlap, Tally};
pub use puzzle::{Claim, Credit, Puzzle, Record, Refereed, Verdict, prepare, referee};
pub use situation::{Choice, Situation};
