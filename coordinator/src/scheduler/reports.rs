//! What workers bring back: solutions, finished tasks and unfinished ones.

use std::time::Duration;

use recordhunt_results::store::{Change, SolutionRow};
use recordhunt_results::{EndedBy, Pedigree};
use recordhunt_search::{Found, Report};

use super::hunt::Proof;
use super::tasks::Custody;
use super::{Finding, Held, HuntId, Judged, Notice, Receipt, Scheduler, Standing, TaskId, WorkerId};

/// Who found a solution, and from what.
pub(super) struct Finder {
    pub(super) worker: String,
    pub(super) version: String,
    pub(super) from_names: Vec<String>,
    pub(super) pedigree: Pedigree,
}

impl Scheduler {
    pub(super) fn found(&mut self, worker: WorkerId, sequence: u64, hunt: HuntId, finding: Judged) {
        let receipt = match (self.place_of(hunt), finding) {
            (None, _) => Receipt::UnknownHunt,
            (_, Err(reason)) => Receipt::Refused(reason),
            (Some(place), Ok(finding)) => {
                self.worker(worker).latest = Some((hunt, finding.solution.score));
                self.keep_from(worker, place, finding);
                Receipt::Accepted { score_to_beat: self.hunts[place].top.score_to_beat() }
            }
        };
        self.acknowledge(worker, sequence, receipt);
    }

    pub(super) fn report(
        &mut self,
        worker: WorkerId,
        sequence: u64,
        hunt: HuntId,
        held: Held,
        summary: Vec<u8>,
        best: Option<Judged>,
    ) {
        let given_back = self.take_back(worker, held);
        let Some(place) = self.place_of(hunt) else { return self.acknowledge(worker, sequence, Receipt::UnknownHunt) };
        let receipt = match best.transpose().and_then(|best| self.absorb(worker, place, held.task, summary, best)) {
            Ok(()) => Receipt::Accepted { score_to_beat: None },
            Err(reason) => {
                if let Some(task) = given_back {
                    self.fail_task(task, self.workers[&worker].name.clone(), reason.clone());
                }
                Receipt::Refused(reason)
            }
        };
        self.acknowledge(worker, sequence, receipt);
    }

    /// A report counts only while its task is open, which is what makes each subrange count exactly once.
    fn absorb(
        &mut self,
        worker: WorkerId,
        place: usize,
        id: TaskId,
        summary: Vec<u8>,
        best: Option<Finding>,
    ) -> Result<(), String> {
        let best = best.map(|best| self.keep_from(worker, place, best));
        let Some(task) = self.tasks.get(&id) else { return Ok(()) };
        if task.hunt != place {
            return Err("the task belongs to another hunt".into());
        }
        let hunt = &mut self.hunts[place];
        let Some(planner) = hunt.planning.planner.as_mut().filter(|_| hunt.planning.obstacle.is_none()) else {
            return Ok(());
        };
        let report = Report { worker: self.workers[&worker].name.clone(), summary, best };
        planner.absorb(&task.row.spec, &report).map_err(|error| error.to_string())?;
        (hunt.planner_changed, hunt.state_changed, hunt.dry, hunt.set_aside_in_a_row) = (true, true, false, 0);
        hunt.state.tasks_done += 1;
        // A late report for a task that was set aside brings new work, or the proof, to a hunt that had run out.
        if hunt.state.ended_by == Some(EndedBy::Exhausted) {
            (hunt.state.ended_by, hunt.draining_until) = (self.closing.map(|_| EndedBy::Interrupt), None);
        }
        if let Some(best) = report.best {
            hunt.note_score(best.score);
        }
        self.fleet.reports_accepted += 1;
        let worker = self.worker(worker);
        (worker.tasks_done, worker.latest) = (worker.tasks_done + 1, None);
        self.close_task(id);
        Ok(())
    }

    pub(super) fn release(
        &mut self,
        worker: WorkerId,
        sequence: u64,
        held: Held,
        checkpoint: Option<Vec<u8>>,
        failure: Option<String>,
    ) {
        if let Some(data) = checkpoint {
            self.checkpoint(worker, held.lease, data);
        }
        if let (Some(task), Some(failure)) = (self.take_back(worker, held), failure) {
            self.fail_task(task, self.workers[&worker].name.clone(), failure);
        }
        self.acknowledge(worker, sequence, Receipt::Accepted { score_to_beat: None });
    }

    /// Ends a lease at its holder's word, and gives its task if that now waits again.
    fn take_back(&mut self, worker: WorkerId, held: Held) -> Option<TaskId> {
        if !self.holds(worker, held.lease) {
            return None;
        }
        self.book(held.lease, held.effort);
        self.end_lease(held.lease, Custody::Waiting)
    }

    /// Offers a worker's solution to its hunt, and gives it back in the form that a planner takes.
    fn keep_from(&mut self, worker: WorkerId, place: usize, mut finding: Finding) -> Found {
        let (worker, definition) = (&self.workers[&worker], &self.hunts[place].definition);
        finding.from.retain(|&index| (index as usize) < definition.from_names.len());
        finding.from.sort_unstable();
        finding.from.dedup();
        let finder = Finder {
            worker: worker.name.clone(),
            version: worker.profile.version.clone(),
            from_names: definition.ancestors(&finding.from),
            pedigree: Pedigree::default(),
        };
        self.keep(place, &finding, finder);
        Found { score: finding.solution.score, solution: finding.solution.solution.clone(), from: finding.from }
    }

    /// Stores a solution if it is among the hunt's best. Any legal one is welcome, whatever state the hunt is in.
    pub(super) fn keep(&mut self, place: usize, finding: &Finding, finder: Finder) -> Standing {
        let solution = &finding.solution;
        let standing = self.hunts[place].top.standing(solution);
        if matches!(standing, Standing::Known | Standing::Outclassed) {
            return standing;
        }
        let (id, hunt) = (self.new_id(), &mut self.hunts[place]);
        let row = SolutionRow {
            id,
            hunt: hunt.definition.id,
            score: solution.score,
            identity: solution.identity,
            bytes: solution.solution.as_json().len(),
            improvement: standing == Standing::Best,
            // As the store keeps it, so that it reads the same after a restart.
            hunt_time: Duration::from_micros(hunt.state.time_used.as_micros() as u64),
            found_at: finding.at.clone(),
            worker: finder.worker,
            version: finder.version,
            from_names: finder.from_names,
            pedigree: Box::new(finder.pedigree),
        };
        if row.improvement {
            hunt.state.refuted |= hunt.open == 0 && hunt.proof(&hunt.progress()) == Proof::Whole;
            (hunt.state_changed, hunt.dry, self.stirred) = (true, false, true);
            self.effects.notices.push(Notice::Improved(Box::new(row.clone()), solution.clone()));
        }
        self.effects.changes.push(Change::Keep(row.clone(), solution.clone()));
        let outclassed = hunt.top.insert(row).into_iter();
        self.effects.changes.extend(outclassed.map(|row| Change::Outclass { hunt: row.hunt, solution: row.id }));
        standing
    }
}
