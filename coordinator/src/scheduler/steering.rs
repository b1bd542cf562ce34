//! How hunts begin, pause, carry on and end.

use std::sync::Arc;
use std::time::Duration;

use recordhunt_puzzles::Refereed;
use recordhunt_results::store::{Change, HuntRow, StateRow};
use recordhunt_results::{EndedBy, Pedigree};
use recordhunt_search::Score;

use super::hunt::Proof;
use super::reports::Finder;
use super::{Definition, Dismissal, Finding, Hunt, Message, Notice, Planning, Scheduler, Standing, WorkerId};
use crate::{Error, VERSION};

/// How long an ending hunt waits for its workers' last solutions and checkpoints. Later ones are still stored.
const DRAIN_TIME: Duration = Duration::from_secs(1);
/// A hunt gives up once this many tasks are set aside with no success between them, or this many in all.
const MOST_SET_ASIDE_IN_A_ROW: usize = 16;
const MOST_SET_ASIDE: usize = 1000;

/// Stands in for the worker of a solution from outside. A real name ends in a number.
pub(crate) const IMPORTER: &str = "import";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steer {
    Pause,
    Unpause,
    Stop,
}

/// What may change when a hunt carries on. Limits count from now, and replace the earlier ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    pub(crate) time: Option<Duration>,
    pub(crate) playouts: Option<u64>,
    pub(crate) target: Option<Score>,
    pub(crate) record: Option<Score>,
    pub(crate) weight: Option<u32>,
    pub(crate) author: Option<String>,
}

/// A solution from outside the fleet.
#[derive(Clone, Debug)]
pub(crate) struct Import {
    pub(crate) name: String,
    pub(crate) solution: Refereed,
    pub(crate) pedigree: Pedigree,
    /// RFC 3339.
    pub(crate) at: String,
}

impl Scheduler {
    /// The hunt of that name, in any letter case, or else the latest.
    pub(crate) fn find(&self, name: Option<&str>) -> Result<usize, Error> {
        let Some(name) = name else {
            return self.hunts.len().checked_sub(1).ok_or_else(|| Error::bad_input("there is no hunt yet"));
        };
        let names = || self.hunts.iter().map(|hunt| hunt.definition.name.as_str());
        names().position(|other| other.to_lowercase() == name.to_lowercase()).ok_or_else(|| {
            let known = if self.hunts.is_empty() { "none".to_owned() } else { names().collect::<Vec<_>>().join(", ") };
            Error::bad_input(format!("there is no hunt {name:?}; the hunts are: {known}"))
        })
    }

    /// Adds a hunt, which starts with [`Scheduler::carry_on`].
    pub(crate) fn add(&mut self, definition: Arc<Definition>, planning: Planning, row: HuntRow) -> usize {
        let state = StateRow { ended_by: Some(EndedBy::Interrupt), weight: 1, ..StateRow::default() };
        let mut hunt = Hunt::new(definition, planning, state, Vec::new());
        (hunt.state_changed, hunt.planner_changed) = (true, true);
        self.effects.changes.push(Change::AddHunt(row));
        self.hunts.push(hunt);
        self.hunts.len() - 1
    }

    pub(crate) fn carry_on(&mut self, place: usize, terms: Terms) -> Result<(), Error> {
        self.revive(place)?;
        let state = &mut self.hunts[place].state;
        state.paused = false;
        state.time_limit = terms.time.map(|time| state.time_used.saturating_add(time));
        state.playout_limit = terms.playouts.map(|playouts| state.effort.playouts.saturating_add(playouts));
        state.target = terms.target;
        state.record = terms.record.or(state.record);
        state.weight = terms.weight.unwrap_or(state.weight);
        state.author = terms.author.or(state.author.take());
        Ok(())
    }

    /// Carries on with every interrupted hunt that this build can run, and what is left of its budgets.
    pub(crate) fn resume(&mut self) {
        for place in 0..self.hunts.len() {
            if self.hunts[place].state.ended_by == Some(EndedBy::Interrupt)
                && let Err(error) = self.revive(place)
            {
                self.warn(error.message);
            }
        }
    }

    fn revive(&mut self, place: usize) -> Result<(), Error> {
        let hunt = &mut self.hunts[place];
        if self.closing.is_some() {
            return Err(Error::failed("the coordinator is not running"));
        }
        if let Some(obstacle) = &hunt.planning.obstacle {
            return Err(Error::failed(format!("{} cannot carry on: {obstacle}", hunt.definition.name)));
        }
        (hunt.state.ended_by, hunt.draining_until, hunt.credit) = (None, None, 0.0);
        (hunt.state_changed, self.stirred) = (true, true);
        self.retry_set_aside(place);
        Ok(())
    }

    pub(crate) fn steer(&mut self, place: usize, steer: Steer) -> Result<(), Error> {
        let hunt = &mut self.hunts[place];
        let is_interrupted = hunt.state.ended_by == Some(EndedBy::Interrupt);
        let is_over = hunt.state.ended_by.is_some() && !is_interrupted;
        hunt.state_changed = true;
        match steer {
            Steer::Stop if is_over => {}
            Steer::Stop => self.end(place, EndedBy::Stop),
            _ if is_over => {
                let name = &hunt.definition.name;
                return Err(Error::bad_input(format!("{name} has ended; `add` or `hunt` carries on with it")));
            }
            Steer::Pause => {
                hunt.state.paused = true;
                self.revoke_all(place);
            }
            Steer::Unpause => {
                (hunt.state.paused, hunt.credit, self.stirred) = (false, 0.0, true);
                if is_interrupted && self.closing.is_none() {
                    self.revive(place)?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn import(&mut self, place: usize, import: Import) -> Standing {
        let Import { name, solution, pedigree, at } = import;
        let finder = Finder { worker: IMPORTER.into(), version: VERSION.into(), from_names: vec![name], pedigree };
        self.keep(place, &Finding { solution, from: Vec::new(), at }, finder)
    }

    /// Interrupts every hunt. Released workers hand in their checkpoints first; others keep their leases and search on.
    pub(crate) fn close(&mut self, release_workers: bool) {
        let release_workers = *self.closing.get_or_insert(release_workers);
        for place in 0..self.hunts.len() {
            let hunt = &mut self.hunts[place];
            match hunt.state.ended_by {
                Some(_) => {}
                None if release_workers => self.end(place, EndedBy::Interrupt),
                None => (hunt.state.ended_by, hunt.draining_until) = (Some(EndedBy::Interrupt), Some(self.now)),
            }
        }
    }

    /// For a folder that no coordinator holds: nothing runs, and nothing has just ended.
    pub(crate) fn rest(&mut self) {
        self.closing = Some(false);
        self.hunts.iter_mut().for_each(|hunt| _ = hunt.state.ended_by.get_or_insert(EndedBy::Interrupt));
    }

    /// Once it has closed and every hunt has ended, whether the workers were released.
    pub(crate) fn closed(&self) -> Option<bool> {
        self.closing.filter(|_| self.hunts.iter().all(Hunt::has_ended))
    }

    /// Makes every worker connect again, and so show its secret again.
    pub(crate) fn end_all_sessions(&mut self, last: &Message) {
        let workers: Vec<WorkerId> = self.sessions.values().copied().collect();
        workers.into_iter().for_each(|worker| self.end_session(worker, last.clone()));
    }

    fn end(&mut self, place: usize, by: EndedBy) {
        let hunt = &mut self.hunts[place];
        (hunt.state.ended_by, hunt.draining_until, hunt.state_changed) = (Some(by), Some(self.now + DRAIN_TIME), true);
        self.revoke_all(place);
    }

    pub(super) fn end_hunts_that_are_over(&mut self) {
        for place in 0..self.hunts.len() {
            if self.hunts[place].state.ended_by.is_none()
                && let Some(by) = self.reason_to_end(place)
            {
                self.end(place, by);
            }
        }
    }

    fn reason_to_end(&mut self, place: usize) -> Option<EndedBy> {
        let hunt = &self.hunts[place];
        if let Some(goal) = hunt.goal_reached() {
            return Some(goal);
        }
        let keeps_failing =
            hunt.set_aside_in_a_row >= MOST_SET_ASIDE_IN_A_ROW || hunt.set_aside.len() >= MOST_SET_ASIDE;
        if keeps_failing || (hunt.open == 0 && self.open_task(place).is_none()) {
            let hunt = &self.hunts[place];
            return Some(if hunt.proof(&hunt.progress()) == Proof::None { EndedBy::Exhausted } else { EndedBy::Proof });
        }
        self.hunts[place].budget_spent()
    }

    pub(super) fn finish_drained_hunts(&mut self) {
        for place in 0..self.hunts.len() {
            let hunt = &mut self.hunts[place];
            if hunt.draining_until.is_none_or(|until| hunt.leases > 0 && self.now < until) {
                continue;
            }
            (hunt.draining_until, hunt.state_changed) = (None, true);
            // The last solutions may have reached the goal just as the budget ran out.
            if matches!(hunt.state.ended_by, Some(EndedBy::Time | EndedBy::Playouts)) {
                hunt.state.ended_by = hunt.goal_reached().or(hunt.state.ended_by);
            }
            let id = hunt.definition.id;
            self.effects.notices.push(Notice::Ended(id));
            for worker in self.workers.values_mut().filter(|_| self.closing.is_none()) {
                if let (true, Some(session)) = (worker.hunts.remove(&id), worker.session) {
                    self.effects.messages.push((session, Message::Forget(id)));
                }
            }
        }
        if self.closed() == Some(true) {
            self.end_all_sessions(&Message::Dismiss(Dismissal::Finished));
        }
    }
}
