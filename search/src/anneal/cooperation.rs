//! A fleet that anneals together. Most tasks race fresh attempts, and the others start from the [`Elite`].

use std::sync::Arc;

use prost::Message;
use serde::de::DeserializeOwned;

use super::elite::{Elite, Member};
use super::kinship::Kinship;
use super::restart::Restart;
use super::{Anneal, CutBack};
use crate::seeded::{Attempts, Seeded, Stream, make_attempts};
use crate::{Control, Ended, Error, Found, Plan, Planner, Progress, Report, Run, Score, Search, Solution, Task};

pub(super) fn search<N: CutBack>(
    anneal: Anneal<N>,
    kinship: Arc<Kinship<N::Solution>>,
    plan: &Plan,
) -> Result<Box<dyn Search>, Error> {
    let (restart_share, cut) = (plan.number("restart-share", 0.0..=1.0)?, plan.number("cut", 0.0..=1.0)?);
    Ok(Box::new(Cooperation { fresh: Seeded { attempts: anneal, seed: plan.seed }, kinship, restart_share, cut }))
}

struct Cooperation<N: CutBack> {
    fresh: Seeded<Anneal<N>>,
    kinship: Arc<Kinship<N::Solution>>,
    restart_share: f64,
    cut: f64,
}

/// What a task has after its [`Stream`].
#[derive(Clone, PartialEq, Message)]
struct Origin {
    #[prost(message, optional, tag = "8")]
    family: Option<Member>,
}

/// What the planner saves after its [`Stream`].
#[derive(Clone, PartialEq, Message)]
struct Saved {
    #[prost(message, repeated, tag = "9")]
    families: Vec<Member>,
    #[prost(uint64, tag = "10")]
    founded: u64,
    #[prost(double, tag = "11")]
    restarts_due: f64,
}

fn read<M: Message + Default>(what: &'static str, bytes: &[u8]) -> Result<(Stream, M), Error> {
    Stream::decode(bytes)
        .and_then(|stream| Ok((stream, M::decode(bytes)?)))
        .map_err(|cause| Error::malformed(what, cause))
}

impl<N: CutBack> Search for Cooperation<N> {
    fn run(&self, task: &[u8], checkpoint: Option<&[u8]>, control: &mut dyn Control) -> Result<Ended, Error> {
        let (stream, Origin { family }) = read("task", task)?;
        let Some(family) = family else { return self.fresh.run(task, checkpoint, control) };
        let anneal = &self.fresh.attempts;
        let champion = anneal.neighbourhood.adopt(&Solution::from_json(family.champion).decode()?);
        let champion = champion.ok_or_else(|| Error::malformed("task", "its champion is not legal"))?;
        let restart = Restart { anneal, champion, from: family.from, tries: family.tries, cut: self.cut };
        // It races by itself: a head start would spoil the standings of fresh attempts.
        let mut run = Run::new(control, anneal.better());
        let made = make_attempts(&restart, &mut run, (self.fresh.seed, stream.index), checkpoint);
        Ok(run.end(made.map(|()| Vec::new())))
    }

    fn planner(&self, saved: Option<&[u8]>) -> Result<Box<dyn Planner>, Error> {
        let (stream, Saved { families, founded, restarts_due }) = read("planner", saved.unwrap_or_default())?;
        let elite = Elite::new(Arc::clone(&self.kinship), self.fresh.attempts.better(), families, founded)?;
        Ok(Box::new(Director { stream, elite, restart_share: self.restart_share, restarts_due }))
    }
}

struct Director<S> {
    stream: Stream,
    elite: Elite<S>,
    restart_share: f64,
    /// Grows by `restart_share` with each task, and a restart takes 1.
    restarts_due: f64,
}

impl<S: DeserializeOwned + Send + Sync> Planner for Director<S> {
    fn next_task(&mut self, best: Option<Score>) -> Option<Task> {
        let mut task = self.stream.next_task(best)?;
        self.restarts_due += self.restart_share;
        let family = (self.restarts_due >= 1.0).then(|| self.elite.restart()).flatten();
        self.restarts_due = (self.restarts_due - f64::from(family.is_some())).min(1.0);
        task.spec.extend(Origin { family }.encode_to_vec());
        Some(task)
    }

    fn absorb(&mut self, task: &[u8], report: &Report) -> Result<(), Error> {
        let (_, Origin { family }) = read("task", task)?;
        let mut stream = self.stream.clone();
        stream.absorb(task, report)?;
        if let Some(best) = &report.best {
            self.elite.admit(best, &report.worker, family.as_ref())?;
        }
        self.stream = stream;
        Ok(())
    }

    fn progress(&self, _best: Option<Score>) -> Progress {
        Progress { families: self.elite.families(), ..Progress::default() }
    }

    fn champions(&self) -> Vec<(Found, String)> {
        self.elite.champions()
    }

    fn save(&self) -> Vec<u8> {
        let saved =
            Saved { families: self.elite.members(), founded: self.elite.founded, restarts_due: self.restarts_due };
        [self.stream.save(), saved.encode_to_vec()].concat()
    }
}
