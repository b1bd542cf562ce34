//! One hunt: its planner, its limits, and what it has found and proved.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use recordhunt_puzzles::Puzzle;
use recordhunt_results::EndedBy;
use recordhunt_results::store::{HuntRow, SolutionRow, StateRow};
use recordhunt_search::{Count, Family, Found, Plan, Planner, Progress, Score};

use super::top::Top;
use super::{HuntId, TaskId};

/// Enough to show the spread of results.
pub(super) const RECENT_SCORES: usize = 200;

/// What never changes in a hunt.
pub(crate) struct Definition {
    pub(crate) id: HuntId,
    pub(crate) name: String,
    pub(crate) puzzle: Arc<dyn Puzzle>,
    pub(crate) plan: Plan,
    pub(crate) signature: u64,
    /// What to call each of the plan's solutions to improve on.
    pub(crate) from_names: Vec<String>,
    /// And each of those to avoid.
    pub(crate) avoid_names: Vec<String>,
}

impl Definition {
    pub(crate) fn new(row: &HuntRow, puzzle: Arc<dyn Puzzle>, plan: Plan) -> Self {
        let (name, from_names, avoid_names) = (row.name.clone(), row.from_names.clone(), row.avoid_names.clone());
        Definition { id: row.id, name, puzzle, plan, signature: row.signature, from_names, avoid_names }
    }

    /// The names of those of the plan's solutions to improve on that have these indices, and its prefix.
    pub(crate) fn ancestors(&self, indices: &[u32]) -> Vec<String> {
        let names = indices.iter().filter_map(|&index| self.from_names.get(index as usize).cloned());
        names.chain(self.plan.prefix.is_some().then(|| "an opening given with --prefix".to_owned())).collect()
    }
}

/// A hunt's planner, or why this build cannot run it.
pub(crate) struct Planning {
    /// Where there is an obstacle it only tells the progress made earlier, if it could be read at all.
    pub(crate) planner: Option<Box<dyn Planner>>,
    pub(crate) obstacle: Option<String>,
}

pub(crate) struct Hunt {
    pub(crate) definition: Arc<Definition>,
    pub(crate) state: StateRow,
    pub(crate) top: Top,
    pub(super) planning: Planning,
    /// While the hunt's last leases come back, the time at which it stops waiting for them.
    pub(super) draining_until: Option<Duration>,

    /// Open tasks, other than those set aside.
    pub(super) open: usize,
    /// Open tasks that nobody has. Oldest first, which is the order in which they go out.
    pub(super) waiting: BTreeSet<TaskId>,
    /// Open tasks whose workers are out of touch, and may come back for them.
    pub(super) awaited: BTreeSet<TaskId>,
    pub(super) set_aside: BTreeSet<TaskId>,
    pub(super) set_aside_in_a_row: usize,
    pub(super) leases: usize,
    /// The playouts that its leases may still spend.
    pub(super) reserved: u64,
    /// The planner has no task until the next report.
    pub(super) dry: bool,
    /// Thread-seconds that the hunt is owed by its weight, or has had too many if negative.
    pub(super) credit: f64,

    pub(super) state_changed: bool,
    pub(super) planner_changed: bool,
}

/// How far a hunt's best is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    None,
    ForPrefix,
    Whole,
}

impl Hunt {
    pub(super) fn new(
        definition: Arc<Definition>,
        planning: Planning,
        state: StateRow,
        kept: Vec<SolutionRow>,
    ) -> Self {
        Hunt {
            top: Top::new(definition.puzzle.better(), kept),
            definition,
            state,
            planning,
            draining_until: None,
            open: 0,
            waiting: BTreeSet::new(),
            awaited: BTreeSet::new(),
            set_aside: BTreeSet::new(),
            set_aside_in_a_row: 0,
            leases: 0,
            reserved: 0,
            dry: false,
            credit: 0.0,
            state_changed: false,
            planner_changed: false,
        }
    }

    pub(super) fn is_running(&self) -> bool {
        self.state.ended_by.is_none() && !self.state.paused
    }

    /// Whether it is over, with its last leases back or given up.
    pub(crate) fn has_ended(&self) -> bool {
        self.state.ended_by.is_some() && self.draining_until.is_none()
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.state.time_limit.map(|limit| limit.saturating_sub(self.state.time_used))
    }

    pub(super) fn playouts_left(&self) -> Option<u64> {
        self.state.playout_limit.map(|limit| limit.saturating_sub(self.state.effort.playouts))
    }

    pub(super) fn unreserved_playouts(&self) -> Option<u64> {
        self.playouts_left().map(|left| left.saturating_sub(self.reserved))
    }

    /// Whether a free thread might find something to do here.
    pub(super) fn may_have_work(&self) -> bool {
        let has_tasks = !self.dry || !self.waiting.is_empty() || !self.awaited.is_empty();
        self.is_running() && has_tasks && self.unreserved_playouts() != Some(0)
    }

    pub(super) fn note_score(&mut self, score: Score) {
        let scores = &mut self.state.recent_scores;
        scores.push(score);
        scores.drain(..scores.len().saturating_sub(RECENT_SCORES));
    }

    pub(super) fn progress(&self) -> Progress {
        let planner = self.planning.planner.as_ref();
        planner.map(|planner| planner.progress(self.top.best_score())).unwrap_or_default()
    }

    /// Each family, with its best solution and the worker that found that.
    pub(crate) fn champions(&self) -> impl Iterator<Item = (Family, (Found, String))> {
        self.progress().families.into_iter().zip(self.planning.planner.iter().flat_map(|planner| planner.champions()))
    }

    /// Why the puzzle as posed has no solution, where that is known.
    pub(super) fn impossibility(&self, progress: &Progress) -> Option<String> {
        let Definition { puzzle, plan, .. } = &*self.definition;
        let counted_all = plan.prefix.is_none() && plan.depth.is_none() && !self.state.refuted;
        let counted_none = counted_all && progress.count == Some(Count::Solutions(0));
        let proved_best = (self.proof(progress) == Proof::Whole).then(|| self.top.best_score());
        puzzle.impossibility(proved_best).or_else(|| counted_none.then(|| "an exhaustive count found none".to_owned()))
    }

    fn is_at_ceiling(&self) -> bool {
        self.top.best_score().is_some_and(|best| self.definition.puzzle.ceiling() == Some(best))
    }

    /// An impossible puzzle that has a ceiling still has partial solutions to hunt.
    fn is_hopeless(&self) -> bool {
        self.definition.puzzle.ceiling().is_none() && self.definition.puzzle.impossibility(None).is_some()
    }

    pub(super) fn proof(&self, progress: &Progress) -> Proof {
        let plan = &self.definition.plan;
        // A tree that counts may skip whatever does not count, so a count of none says nothing about the best.
        let counted_none = progress.count == Some(Count::Solutions(0));
        let searched_all = progress.proved && self.set_aside.is_empty() && plan.depth.is_none() && !counted_none;
        if self.is_at_ceiling() {
            Proof::Whole
        } else if !searched_all || self.state.refuted {
            Proof::None
        } else if plan.prefix.is_some() {
            Proof::ForPrefix
        } else {
            Proof::Whole
        }
    }

    /// What the best so far has achieved, if that ends the hunt.
    pub(super) fn goal_reached(&self) -> Option<EndedBy> {
        let Some(best) = self.top.best_score() else {
            return (!self.definition.plan.count && self.is_hopeless()).then_some(EndedBy::Proof);
        };
        let better = self.definition.puzzle.better();
        if self.state.target.is_some_and(|target| better.reaches(best, target)) {
            return Some(EndedBy::Target);
        }
        (self.is_at_ceiling() && !self.definition.plan.count).then_some(EndedBy::Proof)
    }

    pub(super) fn budget_spent(&self) -> Option<EndedBy> {
        let playouts = (self.playouts_left() == Some(0)).then_some(EndedBy::Playouts);
        playouts.or((self.time_left() == Some(Duration::ZERO)).then_some(EndedBy::Time))
    }
}
