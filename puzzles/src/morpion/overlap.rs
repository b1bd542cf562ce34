//! What two grids share, counted exactly over every symmetry and, for free starts, every shift.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::rules::{Dot, Game, Variant};
use crate::{Overlap, Tally};

/// In the order of [`Variant::images`].
const SYMMETRIES: [&str; 8] = [
    "neither turned nor mirrored",
    "mirrored left to right",
    "mirrored top to bottom",
    "turned by a half",
    "mirrored in the falling diagonal",
    "turned clockwise by a quarter",
    "turned anticlockwise by a quarter",
    "mirrored in the rising diagonal",
];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Placement {
    symmetry: usize,
    shift: Dot,
}

struct Grid {
    /// The starting dots too.
    dots: HashSet<Dot>,
    lines: HashSet<[Dot; 2]>,
    start: HashSet<Dot>,
}

/// Of the placements that share most dots, it takes the one that shares most lines, and then most starting dots.
pub(super) fn overlap(variant: Variant, ours: &Game, theirs: &Game) -> Overlap {
    let ours = Grid::new(variant, ours, Placement::default());
    let tallies = |placement| ours.tallies(&Grid::new(variant, theirs, placement));
    let merit = |&placement: &Placement| (tallies(placement).map(|tally| tally.shared), Reverse(placement));
    let placements = (0..SYMMETRIES.len()).flat_map(|symmetry| {
        let turned = Grid::new(variant, theirs, Placement { symmetry, shift: (0, 0) });
        let shifts = if variant.free { best_shifts(&ours.dots, &turned.dots) } else { vec![(0, 0)] };
        shifts.into_iter().map(move |shift| Placement { symmetry, shift })
    });
    let best = placements.max_by_key(merit).unwrap_or_default();
    let [dots, lines, start] = tallies(best);
    let tallies = [dots, lines].into_iter().chain(variant.free.then_some(start)).collect();
    Overlap { placement: best.in_words(variant), tallies }
}

/// Each pair of dots votes for the shift that joins them, so a shift's votes are the dots that it shares.
fn best_shifts(ours: &HashSet<Dot>, theirs: &HashSet<Dot>) -> Vec<Dot> {
    let mut votes: HashMap<Dot, usize> = HashMap::new();
    for (x, y) in ours {
        theirs.iter().for_each(|(u, v)| *votes.entry((x - u, y - v)).or_default() += 1);
    }
    let most = votes.values().copied().max();
    votes.into_iter().filter(|&(_, count)| Some(count) == most).map(|(shift, _)| shift).collect()
}

impl Placement {
    fn apply(self, variant: Variant, dot: Dot) -> Dot {
        let (x, y) = variant.images(dot)[self.symmetry];
        (x + self.shift.0, y + self.shift.1)
    }

    /// `turned by a half, so that its (x, y) is our (9 - x, 9 - y)`
    fn in_words(self, variant: Variant) -> String {
        let [origin, right, down] = [(0, 0), (1, 0), (0, 1)].map(|dot| <[i32; 2]>::from(self.apply(variant, dot)));
        let [x, y] = [0, 1].map(|axis| {
            let (name, next) = if right[axis] == origin[axis] { ('y', down[axis]) } else { ('x', right[axis]) };
            match (next > origin[axis], origin[axis]) {
                (true, 0) => name.to_string(),
                (true, offset @ 1..) => format!("{name} + {offset}"),
                (true, offset) => format!("{name} - {}", -offset),
                (false, offset) => format!("{offset} - {name}"),
            }
        });
        let shifted = if self.shift == (0, 0) { "" } else { ", and shifted" };
        format!("{}{shifted}, so that its (x, y) is our ({x}, {y})", SYMMETRIES[self.symmetry])
    }
}

impl Grid {
    fn new(variant: Variant, game: &Game, placement: Placement) -> Grid {
        let place = |dot| placement.apply(variant, dot);
        let start: HashSet<Dot> = game.starting_dots(variant).into_iter().map(place).collect();
        let dots = game.moves.iter().map(|mv| place(mv.dot())).chain(start.iter().copied()).collect();
        let ends = game.moves.iter().map(|mv| mv.ends(variant).map(place));
        Grid { dots, lines: ends.map(|[a, b]| [a.min(b), a.max(b)]).collect(), start }
    }

    fn tallies(&self, theirs: &Grid) -> [Tally; 3] {
        [
            tally("dots", &self.dots, &theirs.dots),
            tally("lines", &self.lines, &theirs.lines),
            tally("starting dots", &self.start, &theirs.start),
        ]
    }
}

fn tally<T: Eq + Hash>(unit: &'static str, ours: &HashSet<T>, theirs: &HashSet<T>) -> Tally {
    let shared = ours.intersection(theirs).count();
    Tally { unit, shared, only_ours: ours.len() - shared, only_theirs: theirs.len() - shared }
}
