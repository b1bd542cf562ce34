//! Runs a coordinator in this process, with or without a worker beside it: `hunt`, `serve` and `resume`.

mod hooks;
mod local;
mod saved;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use recordhunt_coordinator::{BEST_FILE, Coordinator, Event, HuntState, HuntStatus, Page, WORKER_JOIN};
use recordhunt_puzzles::catalogue;

pub(crate) use self::hooks::HookOptions;
use self::hooks::Hooks;
use self::local::LocalWorker;
use self::saved::Saved;
use crate::exit::{Exit, Failure, Outcome};
use crate::options::{Listening, Searching, Wish};
use crate::output::errln;
use crate::text::{plural, safe, shell_word};
use crate::views::ending::Ending;
use crate::views::progress::{self, Progress};
use crate::views::words;
use crate::{folder, runtime};

/// What hooks get after Ctrl-C, before they are left to finish by themselves.
const HOOK_GRACE: Duration = Duration::from_millis(200);

pub(crate) enum Purpose {
    /// One hunt, with a worker in this process.
    Hunt(Wish),
    /// One hunt, or else whatever is added until the coordinator is shut down.
    Serve(Option<Wish>),
    /// Whichever of those the folder was last used for.
    Resume,
}

pub(crate) struct Hosting {
    pub(crate) purpose: Purpose,
    pub(crate) dir: Option<PathBuf>,
    pub(crate) listening: Listening,
    pub(crate) searching: Searching,
    pub(crate) hooks: HookOptions,
    pub(crate) json: bool,
}

impl Hosting {
    pub(crate) fn run(self) -> Outcome {
        let wish = match &self.purpose {
            Purpose::Hunt(wish) | Purpose::Serve(Some(wish)) => Some(wish),
            Purpose::Serve(None) | Purpose::Resume => None,
        };
        // A mistake must leave no new folder behind, and one that exists as it was.
        if let Some(Wish { request, .. }) = wish {
            self.dir.as_ref().map_or_else(|| request.check(), |dir| request.check_in(dir))?;
        }
        let (dir, is_ours) = match (&self.purpose, &self.dir) {
            (Purpose::Resume, dir) => (folder::existing(dir.as_deref())?, false),
            (_, Some(dir)) => (dir.clone(), false),
            (_, None) => (folder::create(wish.map_or("fleet", |wish| &wish.request.puzzle))?, true),
        };
        let resumes_hunts = wish.is_none();
        runtime::block_on(self.host(dir, is_ours, resumes_hunts))
    }

    async fn host(self, dir: PathBuf, is_ours: bool, resumes_hunts: bool) -> Outcome {
        let Hosting { purpose, listening, searching, hooks, json, .. } = self;
        let mut interrupted = pin!(runtime::interrupted()?);
        let coordinator = Coordinator::start(&dir, listening.options(resumes_hunts)).await.inspect_err(|_| {
            // Made a moment ago and empty of hunts, it would pass for the latest folder.
            let _ = is_ours.then(|| std::fs::remove_dir_all(&dir));
        })?;
        let mut host = Host { coordinator, dir, saved: Saved::default(), awaited: None, worker: None };
        let mut follower = Follower { hooks: Hooks::default(), endings: Vec::new() };

        let end = tokio::select! {
            biased;
            () = &mut interrupted => Ok(End::Interrupted),
            end = async {
                host.begin(purpose, searching, hooks).await?;
                follower.hooks = Hooks::new(&host.saved.hooks);
                host.follow(&mut follower, json).await
            } => end,
        };

        let Host { coordinator, dir, saved, awaited, worker } = host;
        if let Some(worker) = worker {
            worker.stop().await;
        }
        let last_events = coordinator.shutdown(matches!(end, Ok(End::HuntsOver))).await;
        let failure = last_events.map(|events| events.into_iter().for_each(|event| follower.take(event))).err();
        let exit = follower.conclude(&saved, awaited.as_deref().unwrap_or_default(), json);
        if awaited.is_some() && matches!(end, Ok(End::Interrupted | End::ShutDown)) && failure.is_none() {
            errln!("`recordhunt resume {}` carries on.", shell_word(&dir));
        }

        let impatience = async {
            if !matches!(end, Ok(End::Interrupted)) {
                interrupted.await;
            }
        };
        follower.hooks.finish(impatience, HOOK_GRACE).await;
        failure.map_or(end.and(exit), |error| Err(error.into()))
    }
}

enum End {
    HuntsOver,
    Interrupted,
    /// By the `shutdown` command, or by a failure that [`Coordinator::shutdown`] will name.
    ShutDown,
}

struct Host {
    coordinator: Coordinator,
    dir: PathBuf,
    saved: Saved,
    /// The hunts whose end is the end of this process. With `None` it serves until it is shut down.
    awaited: Option<Vec<String>>,
    worker: Option<LocalWorker>,
}

impl Host {
    async fn begin(&mut self, purpose: Purpose, searching: Searching, hooks: HookOptions) -> Result<(), Failure> {
        let admin = self.coordinator.admin();
        let has_worker = matches!(purpose, Purpose::Hunt(_));
        let hunts = match purpose {
            Purpose::Hunt(wish) | Purpose::Serve(Some(wish)) => {
                if has_worker {
                    self.worker = Some(LocalWorker::start(&self.dir, searching).await?);
                }
                let hunt = admin.add(wish.request).await?;
                let out = wish.out.map(|out| std::path::absolute(&out).unwrap_or(out));
                self.saved =
                    Saved { hunt: Some(hunt.name.clone()), has_worker, threads: searching.threads, hooks, out };
                vec![hunt]
            }
            purpose => {
                self.saved = match purpose {
                    Purpose::Resume => Saved::read(&self.coordinator).await?.changed_by(searching.threads, hooks),
                    _ => Saved { hooks, ..Saved::default() },
                };
                let hunts = admin.status(Page::NONE).await?.hunts;
                hunts.into_iter().filter(|hunt| hunt.state != HuntState::Ended).collect()
            }
        };
        self.awaited = self.saved.hunt.is_some().then(|| hunts.iter().map(|hunt| hunt.name.clone()).collect());
        if self.awaited.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        if self.saved.has_worker && self.worker.is_none() {
            self.worker =
                Some(LocalWorker::start(&self.dir, Searching { threads: self.saved.threads, ..searching }).await?);
        }
        self.saved.write(&self.coordinator).await?;
        self.introduce(&hunts);
        Ok(())
    }

    fn introduce(&self, hunts: &[HuntStatus]) {
        for hunt in hunts {
            errln!("{}", safe(&words::introduction(hunt)));
            let settings: Vec<String> = hunt.settings.iter().map(|(key, value)| format!("{key}={value}")).collect();
            if !settings.is_empty() {
                errln!("  Settings   {}", safe(&settings.join(" ")));
            }
            if let Some(names) = words::avoided(hunt) {
                errln!("  Avoiding   {}", safe(&names));
            }
            if self.saved.hooks.awaits_record() && hunt.known_record.is_none() {
                tracing::warn!("{} has no known record, so --on-record will not run without --record N", hunt.name);
            }
        }
        let here = self.worker.as_ref().map(|worker| format!("{} here; more join", plural(worker.threads(), "thread")));
        let join = shell_word(self.dir.join(WORKER_JOIN));
        errln!("  Folder     {}", shell_word(&self.dir));
        errln!("  Workers    {} with `recordhunt work --join {join}`", here.as_deref().unwrap_or("join"));
        for (option, command) in self.saved.hooks.commands() {
            errln!("  Hook       {option} {}", safe(command));
        }
        // Standard error is a log unless it is a terminal, and no secret may go into a log.
        let link = self.coordinator.dashboard_link();
        match link.split_once(['?', '#']).filter(|_| !io::stderr().is_terminal()) {
            Some((page, _)) => errln!("  Dashboard  {page} (`recordhunt status` prints the link with its secret)"),
            None => errln!("  Dashboard  {link}"),
        }
    }

    async fn follow(&mut self, follower: &mut Follower, json: bool) -> Result<End, Failure> {
        if self.awaited.as_ref().is_some_and(Vec::is_empty) {
            self.recall(follower).await?;
            return Ok(End::HuntsOver);
        }
        let mut shutdown_asked = pin!(self.coordinator.shutdown_asked());
        let _progress = Progress::start(self.coordinator.admin(), progress::Subject::EveryHunt);
        loop {
            let event = tokio::select! {
                event = self.coordinator.next_event() => event,
                () = &mut shutdown_asked => None,
                Some(failure) = async { self.worker.as_mut()?.failure().await } => return Err(failure),
            };
            let Some(event) = event else { return Ok(End::ShutDown) };
            follower.take(event);
            let Some(awaited) = &self.awaited else {
                follower.conclude(&self.saved, &[], json)?;
                continue;
            };
            let ending = |name| follower.endings.iter().find(|ending| ending.status.name == name);
            if let Some(endings) = awaited.iter().map(|name| ending(&**name)).collect::<Option<Vec<_>>>() {
                return Ok(if endings.iter().any(|it| it.is_interrupt()) { End::ShutDown } else { End::HuntsOver });
            }
        }
    }

    /// With nothing to resume, the result is that of the hunt that has ended.
    async fn recall(&mut self, follower: &mut Follower) -> Result<(), Failure> {
        let ending = Ending::so_far(&self.coordinator.admin(), self.saved.hunt.as_deref()).await?;
        let (dir, name) = (shell_word(&self.dir), &ending.status.name);
        errln!(
            "Every hunt in {dir} has ended. To hunt on, run `recordhunt hunt` again with --dir {dir} and new limits."
        );
        self.awaited = Some(vec![name.clone()]);
        follower.endings.push(Ending { path: Some(self.dir.join(name).join(BEST_FILE)), ..ending });
        Ok(())
    }
}

/// Acts on the coordinator's events.
struct Follower {
    hooks: Hooks,
    /// Not printed yet.
    endings: Vec<Ending>,
}

impl Follower {
    fn take(&mut self, event: Event) {
        match event {
            Event::Improved { hunt, solution, path } => {
                progress::announce(&hunt, &solution);
                self.hooks.improved(&hunt, *solution, &path);
            }
            Event::Ended { status, best, path } => {
                let restore = |best: &recordhunt_results::SolutionFile| {
                    catalogue::restore(&status.puzzle, best.puzzle_data())
                        .inspect_err(|error| tracing::error!("{error}"))
                };
                let best = best.and_then(|best| Some((restore(&best).ok()?, *best)));
                self.endings.push(Ending { status: *status, best, path: Some(path) });
            }
        }
    }

    /// Prints the hunts that have ended. The exit status is that of the first awaited one that went amiss.
    fn conclude(&mut self, saved: &Saved, awaited: &[String], json: bool) -> Outcome {
        let mut outcome = Ok(Exit::Done);
        for ending in self.endings.drain(..) {
            let out = saved.out.as_deref().filter(|_| saved.hunt.as_ref() == Some(&ending.status.name));
            let concluded = ending.conclude(json, out);
            if matches!(outcome, Ok(Exit::Done)) && awaited.contains(&ending.status.name) {
                outcome = concluded;
            }
        }
        outcome
    }
}
