//! The search algorithms of recordhunt, and the traits that a puzzle implements for them.
//!
//! An algorithm has two halves. [`Search::run`] works through one task on a worker. Its [`Planner`], which the
//! coordinator holds, makes the tasks and absorbs their reports. Between the two travel only bytes.
//!
//! A puzzle gets algorithms by implementing traits: [`Game`] for those that build a solution move by move,
//! [`anneal::Neighbourhood`] for [`anneal`], and [`exhaustive::Tree`] for [`exhaustive`].
//!
//! This crate is part of the `recordhunt` binary. Its Rust items are not yet offered to other programs.

mod checkpoint;
mod error;
mod game;
mod math;
mod paths;
mod plan;
mod planner;
mod rng;
mod run;
mod score;
mod search;
mod standings;

pub mod anneal;
pub mod exhaustive;
pub mod local;
pub mod mc;
pub mod nested;
pub mod nrpa;
pub mod seeded;

pub use error::{Error, nearest};
pub use game::{Game, Opening, Outcome, Span};
pub use math::{exp, ln};
pub use plan::{Algorithm, Plan, Prepared, Setting, Settings, prepare};
pub use planner::{Count, Family, Planner, Progress, Report, Task};
pub use rng::Rng;
pub use run::{Interrupted, Run};
pub use score::{Better, Merit, Score, Solution};
pub use search::{Control, Effort, Ended, Found, Kernel, Order, Search};
