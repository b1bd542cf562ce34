//! The attempts of a task that starts from a family's champion.

use super::{Anneal, CutBack, Schedule};
use crate::seeded::Attempts;
use crate::{Better, Interrupted, Rng, Run};

/// One restart in this many takes the champion whole, the first among them. That finds what lies a few hard steps
/// away. The others cut it back, which finds other shapes for its outer part.
const RESTARTS_PER_WHOLE: u32 = 3;
/// A whole champion has had its short sweeps already, so it gets a few that are this many times as long.
const WHOLE_SWEEP_FACTOR: u64 = 32;
const WHOLE_PATIENCE: u64 = 4;
/// Attempts from a cut one race as fresh ones do, but have further to grow in their first sweep.
const CUT_SWEEP_FACTOR: u64 = 4;
/// Of the greatest cut. A smaller one only grows back as it was.
const LEAST_CUT: f64 = 0.3;

pub(super) struct Restart<'a, N: CutBack> {
    pub(super) anneal: &'a Anneal<N>,
    pub(super) champion: N::State,
    /// The champion's ancestors.
    pub(super) from: Vec<u32>,
    /// The family's earlier restarts since it last rose.
    pub(super) tries: u32,
    pub(super) cut: f64,
}

impl<N: CutBack> Attempts for Restart<'_, N> {
    type Solution = N::Solution;
    type Memory = N::Workshop;

    fn better(&self) -> Better {
        self.anneal.better()
    }

    fn memory(&self) -> N::Workshop {
        self.anneal.memory()
    }

    fn attempt(
        &self,
        workshop: &mut N::Workshop,
        run: &mut Run<N::Solution>,
        rng: &mut Rng,
        trail: Option<N::Solution>,
    ) -> Result<(), Interrupted> {
        let (neighbourhood, usual) = (&self.anneal.neighbourhood, self.anneal.schedule);
        let longer = |factor| Schedule { sweep_playouts: usual.sweep_playouts * factor, ..usual };
        let (first, schedule) = if self.cut == 0.0 || self.tries.is_multiple_of(RESTARTS_PER_WHOLE) {
            (self.champion.clone(), Schedule { patience: WHOLE_PATIENCE, race: 0.0, ..longer(WHOLE_SWEEP_FACTOR) })
        } else {
            let share = self.cut * (LEAST_CUT + (1.0 - LEAST_CUT) * rng.unit());
            (neighbourhood.cut_back(&self.champion, share, rng), longer(CUT_SWEEP_FACTOR))
        };
        let first = trail.and_then(|trail| neighbourhood.adopt(&trail)).unwrap_or(first);
        run.descend_from(&self.from);
        self.anneal.anneal(first, schedule, workshop, run, rng)
    }
}
