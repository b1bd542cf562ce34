//! From the store's rows back to hunts that can run.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use prost::Message;
use recordhunt_proto::v1;
use recordhunt_puzzles::{catalogue, prepare};
use recordhunt_results::store::{SavedHunt, Store};

use super::{Engine, Puzzles};
use crate::Error;
use crate::folder::Folder;
use crate::request::check_name;
use crate::scheduler::{Definition, Planning, Scheduler};

impl Engine {
    pub(super) fn restore(folder: Folder, store: Store, lease_time: Duration) -> Result<Engine, Error> {
        let saved = store.load()?;
        // A backup has forgotten the ids given out since, which workers may still hold. The clock has passed them all.
        let micros = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64);
        let mut engine = Engine {
            scheduler: Scheduler::new(lease_time, saved.next_id.max(micros)),
            store,
            folder,
            puzzles: Puzzles::default(),
            started: Instant::now(),
            bests: HashMap::new(),
            notes: Vec::new(),
            outlets: HashMap::new(),
            briefs: HashMap::new(),
            waiting_for_end: Vec::new(),
            events: None,
        };
        for (place, hunt) in saved.hunts.into_iter().enumerate() {
            let definition = engine.define(&hunt)?;
            let planning = plan_again(&definition, &hunt.planner);
            engine.puzzles.insert(definition.id, Arc::clone(&definition.puzzle));
            engine.scheduler.restore(Arc::new(definition), planning, hunt);
            engine.load_best(place)?;
        }
        engine.started = Instant::now();
        Ok(engine)
    }

    fn define(&self, SavedHunt { row, .. }: &SavedHunt) -> Result<Definition, Error> {
        check_name(&row.name).map_err(|cause| self.store.damaged(cause))?;
        let puzzle = catalogue::restore(&row.puzzle, row.puzzle_data.as_deref())
            .map_err(|cause| Error::failed(format!("this release cannot open the hunt {}: {cause}", row.name)))?;
        let plan = v1::Plan::decode(row.plan.as_slice()).map_err(|cause| self.store.damaged(cause))?.into();
        Ok(Definition::new(row, puzzle, plan))
    }
}

/// A hunt that this build cannot run is still opened, so that its solutions stay within reach.
fn plan_again(definition: &Definition, saved: &[u8]) -> Planning {
    let opened = prepare(&*definition.puzzle, &definition.plan)
        .and_then(|prepared| Ok((prepared.search.planner(Some(saved))?, prepared.search.signature())));
    let remedy = "use the release that began it, or give --name to start another";
    match opened {
        Ok((planner, signature)) => Planning {
            planner: Some(planner),
            obstacle: (signature != definition.signature)
                .then(|| format!("this release orders its search tree differently; {remedy}")),
        },
        Err(cause) => Planning { planner: None, obstacle: Some(format!("{cause}; {remedy}")) },
    }
}
