//! The files that Morpion players exchange. They are told apart by their content.

mod msr;
mod pack;
mod pentasol;

use std::sync::Arc;

use recordhunt_search::{Score, Solution};

use super::Morpion;
use super::rules::{Game, Variant};
use crate::{Claim, Credit, Error, Puzzle, Refereed};

pub(super) fn read(text: &str, _puzzle: Option<&Arc<dyn Puzzle>>) -> Option<Result<Vec<Claim>, Error>> {
    msr::read(text).or_else(|| pentasol::read(text)).or_else(|| pack::read(text))
}

pub(super) fn extensions(variant: Variant) -> &'static [&'static str] {
    match variant {
        Variant { free: true, .. } => &[],
        Variant { length: pentasol::LENGTH, .. } => &["msr", "psol"],
        _ => &["msr"],
    }
}

pub(super) fn unwritable(variant: Variant, format: &str) -> Option<String> {
    let reason = match format {
        "msr" if variant.free => "MSR has no field for a free start",
        "psol" if variant.free => "Pentasol has no field for a free start",
        "psol" if variant.length != pentasol::LENGTH => "Pentasol is for lines of five only",
        _ => return None,
    };
    Some(reason.to_owned())
}

pub(super) fn write(variant: Variant, format: &str, solution: &Refereed, credit: &Credit) -> Result<String, Error> {
    let game: Game = solution.solution.decode().map_err(|cause| Error(cause.to_string()))?;
    match (format, unwritable(variant, format)) {
        (_, Some(reason)) => Err(Error(reason)),
        ("msr", _) => Ok(msr::write(variant, &game, solution.moves_left, credit)),
        ("psol", _) => Ok(pentasol::write(variant, &game, credit)),
        _ => Err(Error(format!("a Morpion game cannot be written as .{format}"))),
    }
}

/// The variants from the cross with lines of this length, strictest first.
pub(super) fn variants(length: i32) -> Vec<Arc<dyn Puzzle>> {
    let strictest_first = Variant::ALL.into_iter().rev();
    strictest_first.filter(|variant| variant.length == length).map(puzzle).collect()
}

pub(super) fn puzzle(variant: Variant) -> Arc<dyn Puzzle> {
    Arc::new(Morpion(variant))
}

fn claim(puzzles: Vec<Arc<dyn Puzzle>>, game: &Game, score: Option<Score>, credit: Credit) -> Claim {
    Claim { puzzles, solution: Solution::encode(game), score, credit }
}

/// The lines that are neither blank nor a comment, trimmed and with their numbers.
fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let uncommented = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(uncommented).filter(|(_, line)| !line.is_empty())
}

fn at_line(number: usize, cause: impl std::fmt::Display) -> Error {
    Error(format!("line {number}: {cause}"))
}
