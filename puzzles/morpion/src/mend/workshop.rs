//! Gathers parents, and hands the children of their brood to the search one by one.

use std::cmp::Reverse;

use recordhunt_search::anneal::{Neighbourhood, Proposal};
use recordhunt_search::{Merit, Outcome, Rng};

use super::Mend;
use super::brood::{Brood, CHILDREN, Child};
use super::parent::{Parent, State};
use super::peel::Peeler;
use super::repair::Patience;

/// Lines that a brood looks at in the time of one move of a playout.
const WORK_PER_MOVE: usize = 3;
/// Bounds on a child's novelty, so that a long run of new or lost lines does not outweigh every score.
const NOVELTY_COUNTED: (f32, f32) = (-1.0, 2.0);

pub(super) struct Workshop {
    pub(super) brood: Brood,
    pub(super) peeler: Peeler,
    /// Whether the parents come from the archive, and not from a walk.
    pub(super) visiting: bool,
    /// The children yet to be proposed, the next one last. Those of no use are `None`.
    pub(super) waiting: Vec<Option<(Child, Merit)>>,
    /// Whether the parents have had a brood, so that the next visit replaces them.
    pub(super) bred: bool,
    pub(super) latest: Option<Child>,
}

impl Workshop {
    /// The one that was entered last.
    pub(super) fn parent(&self) -> &Parent {
        self.brood.parents.last().expect("a state has been entered")
    }
}

impl Mend {
    /// Merit and novelty together, in thousandths of a line.
    fn appeal(&self, child: Child, merit: Merit) -> i64 {
        let novelty = f64::from(child.novelty.clamp(NOVELTY_COUNTED.0, NOVELTY_COUNTED.1));
        ((merit as f64 / self.unit() + self.novelty * novelty) * 1000.0) as i64
    }

    pub(super) fn add_parent(&self, workshop: &mut Workshop, state: &State) -> Proposal {
        let parent = self.with_room(state);
        let (merit, moves) = (self.merit_of(&parent), parent.moves.len());
        workshop.brood.parents.push(parent);
        workshop.waiting.clear();
        workshop.bred = false;
        workshop.latest = None;
        Proposal { outcome: Outcome { merit, score: Some(moves as Merit) }, moves }
    }

    /// Makes a brood, and lines its children up to be proposed. Gives the moves that would take as long.
    pub(super) fn line_up(&self, workshop: &mut Workshop, floor: Merit, rng: &mut Rng) -> usize {
        let Workshop { brood, waiting, .. } = workshop;
        let needed = |parent: &Parent| {
            let lines_to_spare = self.merit_of(parent).saturating_sub(floor).div_euclid(self.bonus.merit_per_line());
            (parent.cells().count() as i64).saturating_sub(lines_to_spare)
        };
        let patience =
            Patience { choices: self.choices, dots: brood.parents.iter().map(needed).min().unwrap_or_default() };
        let (children, work) = self.breed(brood, Some(self.damage), patience, rng);
        let rated = |child: Child| (child, self.merit(child.score, child.digest, brood.parent_of(child.number).origin));
        let children = children.into_iter().map(rated);
        if workshop.visiting {
            // The archive keeps one child of each key, and visits the newest first. So the most appealing come last.
            let mut ranked: Vec<_> =
                children.map(|(child, merit)| (Reverse(self.appeal(child, merit)), child, merit)).collect();
            ranked.sort_unstable_by_key(|&(rank, child, _)| (child.digest.key, rank, child.number));
            ranked.dedup_by_key(|(_, child, _)| child.digest.key);
            ranked.sort_by_key(|&(rank, ..)| rank);
            waiting.resize(CHILDREN - ranked.len(), None);
            waiting.extend(ranked.into_iter().map(|(_, child, merit)| Some((child, merit))));
        } else {
            waiting.resize(CHILDREN, None);
            children.for_each(|(child, merit)| waiting[child.number] = Some((child, merit)));
        }
        workshop.bred = true;
        work / WORK_PER_MOVE
    }
}
