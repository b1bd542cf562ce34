//! The store, the solution file and the pictures of recordhunt.
//!
//! This crate is part of the `recordhunt` binary. Its Rust items are not yet offered to other programs.

mod embedded;
mod format;
mod picture;
mod reading;
mod solution_file;
mod standing;

pub mod store;

pub use format::{Format, PLAYER_CSS, PLAYER_JS, RenderError};
pub use picture::{Drawing, Ink, Room, TextPicture};
pub use reading::{Entry, LoadError, Loaded, load, load_best, parse, read};
pub use solution_file::{EndedBy, FORMAT, Pedigree, Provenance, SolutionFile};
pub use standing::{score_in_words, standing};
