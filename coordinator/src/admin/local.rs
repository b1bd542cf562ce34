//! The admin's calls, on an engine in this process.

use std::path::Path;
use std::sync::Arc;

use super::{Champion, Imported};
use crate::engine::Engine;
use crate::folder::{ADMIN_JOIN, WORKER_JOIN};
use crate::judge::aside;
use crate::running::Shared;
use crate::scheduler::Message;
use crate::secrets::Secrets;
use crate::{CoordinatorStatus, Error, HuntRequest, HuntStatus, Outside, Page, Status, Steer};

/// Every status lists them all.
const MAX_HUNTS: usize = 1000;

#[derive(Clone)]
pub(crate) enum Local {
    Live(Arc<Shared>),
    /// Each call opens the folder, and lets go of it again.
    AtRest(Arc<Path>),
}

fn find(hunt: Option<&str>) -> impl Fn(&Engine) -> Result<usize, Error> + Send + 'static {
    let hunt = hunt.map(str::to_owned);
    move |engine| engine.scheduler.find(hunt.as_deref())
}

fn status_of(engine: &Engine, place: usize) -> Result<HuntStatus, Error> {
    Ok(engine.scheduler.hunt_status(place))
}

impl Local {
    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Engine) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        match self.clone() {
            Local::Live(shared) => shared.engine.ask(|_| Ok(()), |engine, ()| read(engine)).await,
            Local::AtRest(dir) => aside(move || read(&Engine::open_at_rest(&dir, false)?)).await,
        }
    }

    /// Runs `act`, commits, and gives the answer of `then`.
    async fn change<A: 'static, T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Engine) -> Result<A, Error> + Send + 'static,
        then: impl FnOnce(&Engine, A) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        match self.clone() {
            Local::Live(shared) => shared.engine.ask(act, then).await,
            Local::AtRest(dir) => {
                aside(move || {
                    let mut engine = Engine::open_at_rest(&dir, true)?;
                    let acted = act(&mut engine)?;
                    engine.flush()?;
                    then(&engine, acted)
                })
                .await
            }
        }
    }

    fn running(&self) -> Result<&Shared, Error> {
        match self {
            Local::Live(shared) => Ok(shared),
            Local::AtRest(dir) => {
                let remedy = "`recordhunt resume` or `recordhunt serve --dir` starts one";
                Err(Error::failed(format!("no coordinator is running on {}; {remedy}", dir.display())))
            }
        }
    }

    pub(crate) async fn add(&self, request: HuntRequest) -> Result<HuntStatus, Error> {
        self.running()?;
        let (request, puzzle, name) = aside(|| request.open().map(|(puzzle, name)| (request, puzzle, name))).await?;
        let by_name = find(Some(&name));
        let earlier = self.read(move |engine| {
            let hunt = by_name(engine).ok().map(|place| (place, &engine.scheduler.hunts()[place]));
            Ok(hunt.map(|(place, hunt)| (place, Arc::clone(&hunt.definition), hunt.state.record)))
        });
        if let Some((place, definition, record)) = earlier.await? {
            let terms = request.terms(&*puzzle, record)?;
            aside(move || request.check_against(&*puzzle, &definition)).await?;
            return self.change(move |engine| engine.scheduler.carry_on(place, terms).map(|()| place), status_of).await;
        }
        let terms = request.terms(&*puzzle, None)?;
        let hunt = aside(move || request.build(puzzle, name)).await?;
        let add = move |engine: &mut Engine| {
            if engine.scheduler.find(Some(&hunt.definition.name)).is_ok() {
                return Err(Error::failed(format!("another command has just added a hunt {}", hunt.definition.name)));
            }
            if engine.scheduler.hunts().len() >= MAX_HUNTS {
                return Err(Error::bad_input(format!("a folder holds at most {MAX_HUNTS} hunts; use another --dir")));
            }
            let place = engine.add(hunt);
            engine.scheduler.carry_on(place, terms).map(|()| place)
        };
        self.change(add, status_of).await
    }

    pub(crate) async fn status(&self, page: Page) -> Result<Status, Error> {
        let status = self.read(move |engine| Ok(engine.scheduler.status(page))).await?;
        let coordinator = self.running().ok();
        let with_link =
            |shared: &Shared| CoordinatorStatus { dashboard: Some(shared.dashboard_link()), ..shared.status() };
        Ok(Status { coordinator: coordinator.map(with_link), ..status })
    }

    pub(crate) async fn steer(&self, hunt: Option<&str>, steer: Steer) -> Result<HuntStatus, Error> {
        let find = find(hunt);
        let act = move |engine: &mut Engine| {
            let place = find(engine)?;
            engine.scheduler.steer(place, steer).map(|()| place)
        };
        let status = self.change(act, status_of).await?;
        if steer == Steer::Stop { self.wait(Some(&status.name)).await } else { Ok(status) }
    }

    pub(crate) async fn wait(&self, hunt: Option<&str>) -> Result<HuntStatus, Error> {
        let find = find(hunt);
        let Local::Live(shared) = self else { return self.read(move |engine| status_of(engine, find(engine)?)).await };
        let register = move |engine: &mut Engine| find(engine).map(|place| engine.wait_for_end(place));
        shared.engine.ask(register, |_, ended| Ok(ended)).await?.await.map_err(|_| Error::stopped())
    }

    pub(crate) async fn top(&self, hunt: Option<&str>, limit: usize) -> Result<Vec<String>, Error> {
        let find = find(hunt);
        let stored = self.read(move |engine| {
            let place = find(engine)?;
            engine.solutions(place, engine.scheduler.hunts()[place].top.rows().iter().take(limit).map(|row| row.id))
        });
        let stored = stored.await?;
        aside(|| stored.into_iter().map(|stored| Ok(stored.into_file()?.to_json())).collect()).await
    }

    pub(crate) async fn champions(&self, hunt: Option<&str>) -> Result<Vec<Champion>, Error> {
        let find = find(hunt);
        let stored = self.read(move |engine| Ok(engine.champions(find(engine)?))).await?;
        aside(|| stored.into_files()).await
    }

    pub(crate) async fn import(&self, hunt: Option<&str>, outside: Outside) -> Result<Imported, Error> {
        let find = find(hunt);
        let hunt = self.read(move |engine| {
            find(engine).map(|place| (place, Arc::clone(&engine.scheduler.hunts()[place].definition.puzzle)))
        });
        let (place, puzzle) = hunt.await?;
        let import = aside(move || outside.refereed(&*puzzle)).await?;
        let score = import.solution.score;
        let standing =
            self.change(move |engine| Ok(engine.scheduler.import(place, import)), |_, standing| Ok(standing));
        Ok(Imported { score, standing: standing.await? })
    }

    pub(crate) async fn replace_secrets(&self) -> Result<(), Error> {
        let this = self.clone();
        let replace = move |engine: &mut Engine| {
            let secrets = Secrets::replace(&engine.folder)?;
            if let Local::Live(shared) = this {
                shared.set_secrets(secrets.clone());
            }
            // The messages wait for the commit, so a worker that shares the folder finds its new secret in place.
            engine.scheduler.end_all_sessions(&Message::Close("the secrets were replaced"));
            engine.folder.amend_join(ADMIN_JOIN, |join| join.secret = secrets.admin)?;
            engine.folder.amend_join(WORKER_JOIN, |join| join.secret = secrets.worker)
        };
        self.change(replace, |_, ()| Ok(())).await
    }

    pub(crate) async fn shutdown(&self, release_workers: bool) -> Result<(), Error> {
        let shared = self.running()?;
        // Workers that are released hand in their checkpoints anyway.
        if !release_workers && shared.pass_on_shutdown() {
            return Ok(());
        }
        shared.engine.tell(move |engine| engine.scheduler.close(release_workers)).await
    }
}
