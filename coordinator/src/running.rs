//! A coordinator as a whole: how it starts, what it holds while it runs, and how it stops.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use recordhunt_proto::Join;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::engine::{Engine, Handle, Jobs, Puzzles};
use crate::folder::{ADMIN_JOIN, WORKER_JOIN};
use crate::network::{Advertised, DASHBOARD, GRPC, from_inside, raise_open_file_limit};
use crate::scheduler::LEASE_TIME;
use crate::secrets::Secrets;
use crate::{Admin, CoordinatorStatus, Error, Event, VERSION, View, grpc};

const LEASE_TIMES: std::ops::RangeInclusive<Duration> = Duration::from_millis(100)..=Duration::from_secs(24 * 3600);
/// One thread carries 10,000 sessions. More only shorten a rush of handshakes.
const MAX_NETWORK_THREADS: usize = 4;
/// How long the last messages have to leave. Then every connection is cut, so no client can hold up the end.
const FAREWELL_TIME: Duration = Duration::from_millis(300);
const ADVERTISE: &str = "advertise";

/// Addresses are as the user typed them. One that is left out is as the folder had it, or else on loopback.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub listen: Option<String>,
    pub advertise: Option<String>,
    pub dashboard: Option<String>,
    /// How long a silent worker keeps its tasks: 30 s by default.
    pub lease_time: Option<Duration>,
    /// Carry on with the hunts that were interrupted. Those cut short by a crash carry on in any case.
    pub resume: bool,
}

/// What the services of a running coordinator share.
pub(crate) struct Shared {
    pub(crate) engine: Handle,
    pub(crate) puzzles: Puzzles,
    pub(crate) lease_time: Duration,
    secrets: RwLock<Secrets>,
    shutdown_listener: Mutex<Option<oneshot::Sender<()>>>,
    address: String,
    tls: bool,
    dashboard: String,
    dashboard_needs_secret: bool,
    started: Instant,
}

impl Shared {
    pub(crate) fn secrets(&self) -> RwLockReadGuard<'_, Secrets> {
        self.secrets.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_secrets(&self, secrets: Secrets) {
        *self.secrets.write().unwrap_or_else(PoisonError::into_inner) = secrets;
    }

    /// Whether the coordinator's own process has taken it upon itself to shut down.
    pub(crate) fn pass_on_shutdown(&self) -> bool {
        let listener = self.shutdown_listener.lock().unwrap_or_else(PoisonError::into_inner).take();
        listener.is_some_and(|listener| listener.send(()).is_ok())
    }

    pub(crate) fn uses_tls(&self) -> bool {
        self.tls
    }

    pub(crate) fn dashboard_link(&self) -> String {
        match self.dashboard_needs_secret {
            true => format!("http://{}/?secret={}", self.dashboard, self.secrets().reader.reveal()),
            false => format!("http://{}/", self.dashboard),
        }
    }

    /// Without the dashboard's link.
    pub(crate) fn status(&self) -> CoordinatorStatus {
        let (address, uptime_s) = (self.address.clone(), self.started.elapsed().as_secs_f64());
        CoordinatorStatus { version: VERSION.into(), address, tls: self.tls, dashboard: None, uptime_s }
    }
}

/// A running coordinator. It has threads of its own, and begins to shut down when it is dropped.
pub struct Coordinator {
    shared: Arc<Shared>,
    dashboard_link: String,
    events: mpsc::Receiver<Event>,
    outcome: oneshot::Receiver<Result<(), Error>>,
    _dropped: DropGuard,
}

impl Coordinator {
    /// Takes a folder, or makes it, and serves it. The join files are written by the time that this returns.
    pub async fn start(dir: &Path, options: Options) -> Result<Coordinator, Error> {
        let (dir, (ready, started)) = (dir.to_owned(), oneshot::channel());
        let thread = std::thread::Builder::new().name("scheduler".into());
        thread.spawn(move || live(&dir, &options, ready)).map_err(cannot_start)?;
        started.await.map_err(|_| Error::stopped())?
    }

    pub fn admin(&self) -> Admin {
        Admin::live(Arc::clone(&self.shared))
    }

    pub fn view(&self) -> View {
        View::new(Arc::clone(&self.shared))
    }

    /// The address in the join files.
    pub fn address(&self) -> &str {
        &self.shared.address
    }

    /// As it was at the start. Beyond loopback it holds the read-only secret.
    pub fn dashboard_link(&self) -> &str {
        &self.dashboard_link
    }

    /// `None` once the coordinator has stopped, at an admin's word or after a failure. [`Coordinator::shutdown`] then
    /// tells which. It is safe to cancel.
    pub async fn next_event(&mut self) -> Option<Event> {
        self.events.recv().await
    }

    /// Completes when an admin asks for a shutdown that releases no worker. The caller must then call
    /// [`Coordinator::shutdown`], and can first have a worker of its own hand in its checkpoints.
    pub fn shutdown_asked(&self) -> impl Future<Output = ()> + use<> {
        let (listener, asked) = oneshot::channel();
        *self.shared.shutdown_listener.lock().unwrap_or_else(PoisonError::into_inner) = Some(listener);
        async { drop(asked.await) }
    }

    /// Something that the caller has kept in the folder, such as its own options.
    pub async fn note(&self, key: &str) -> Result<Option<String>, Error> {
        let key = format!("caller.{key}");
        self.shared.engine.ask(|_| Ok(()), move |engine, ()| Ok(engine.store.note(&key)?)).await
    }

    pub async fn set_note(&self, key: &str, value: &str) -> Result<(), Error> {
        let (key, value) = (format!("caller.{key}"), value.to_owned());
        let set = move |engine: &mut Engine| {
            engine.set_note(&key, value);
            Ok(())
        };
        self.shared.engine.ask(set, |_, ()| Ok(())).await
    }

    /// Interrupts the hunts, saves, lets go of the folder, and gives the events that were not taken yet.
    ///
    /// Released workers hand in their checkpoints and exit. Others search on until a coordinator is back.
    pub async fn shutdown(mut self, release_workers: bool) -> Result<Vec<Event>, Error> {
        // If it has stopped already, its outcome says why.
        let _ = self.shared.engine.tell(move |engine| engine.scheduler.close(release_workers)).await;
        let mut events = Vec::new();
        while let Some(event) = self.events.recv().await {
            events.push(event);
        }
        self.outcome.await.map_err(|_| Error::failed("the coordinator's scheduler has crashed"))?.map(|()| events)
    }
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error::failed(format!("cannot start the coordinator: {cause}"))
}

/// The whole life of the scheduler's thread. It owns the runtime, so that its end is the end of every connection.
fn live(dir: &Path, options: &Options, ready: oneshot::Sender<Result<Coordinator, Error>>) {
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_NETWORK_THREADS));
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(threads).thread_name("network").enable_all().build();
    let runtime = match runtime {
        Ok(runtime) => runtime,
        Err(cause) => return drop(ready.send(Err(cannot_start(cause)))),
    };
    let (report, outcome) = oneshot::channel();
    let ended = runtime.block_on(async {
        let mut parts = match Parts::open(dir, options) {
            Ok(parts) => parts,
            Err(error) => return ready.send(Err(error)).map_err(|_| Error::stopped()),
        };
        let dropped = CancellationToken::new();
        let _ = ready.send(Ok(Coordinator {
            shared: Arc::clone(&parts.shared),
            dashboard_link: parts.shared.dashboard_link(),
            events: parts.engine.listen(),
            outcome,
            _dropped: dropped.clone().drop_guard(),
        }));
        parts.run(dropped).await
    });
    // Dropping the tasks closes the ports. A referee that is still at work is not waited for.
    runtime.shutdown_timeout(FAREWELL_TIME / 3);
    let _ = report.send(ended);
}

struct Parts {
    engine: Engine,
    jobs: Jobs,
    shared: Arc<Shared>,
    server: grpc::Server,
    dashboard: TcpListener,
    local_address: SocketAddr,
}

impl Parts {
    fn open(dir: &Path, options: &Options) -> Result<Parts, Error> {
        let lease_time = options.lease_time.unwrap_or(LEASE_TIME);
        if !LEASE_TIMES.contains(&lease_time) {
            return Err(Error::bad_input("the lease time must be from 100 ms to a day"));
        }
        raise_open_file_limit();
        let mut engine = Engine::open(dir, lease_time)?;
        let saved = |key| engine.store.note(key);
        let (listener, listening) = GRPC.open(options.listen.as_deref(), saved(GRPC.name)?.as_deref())?;
        let (dashboard, showing) = DASHBOARD.open(options.dashboard.as_deref(), saved(DASHBOARD.name)?.as_deref())?;
        // A name for other machines is not kept once the user has called the coordinator back to loopback.
        let is_recalled = options.listen.is_some() && listening.ip().is_loopback();
        let advertise = options.advertise.clone().or(saved(ADVERTISE)?.filter(|host| !host.is_empty() && !is_recalled));
        let told = advertise.as_deref().map(Advertised::parse).transpose()?;
        let dashboard_host = match &told {
            Some(told) if showing.ip().is_unspecified() => told.at_port(showing.port()),
            _ => Advertised::of(showing).address(showing),
        };
        let advertised = told.unwrap_or_else(|| Advertised::of(listening));
        if listening.ip().is_loopback() && !advertised.is_loopback() {
            tracing::warn!(
                "the coordinator listens on loopback alone; other machines need --listen 0.0.0.0 or a tunnel"
            );
        }

        let (handle, jobs) = Handle::new();
        let shared = Arc::new(Shared {
            engine: handle,
            puzzles: engine.puzzles.clone(),
            lease_time,
            secrets: RwLock::new(Secrets::of(&engine.folder)?),
            shutdown_listener: Mutex::new(None),
            address: advertised.address(listening),
            tls: !listening.ip().is_loopback() || !advertised.is_loopback(),
            dashboard: dashboard_host,
            dashboard_needs_secret: !showing.ip().is_loopback(),
            started: Instant::now(),
        });
        let server = grpc::Server::new(listener, &shared)?;
        engine.set_note(GRPC.name, listening.to_string());
        engine.set_note(DASHBOARD.name, showing.to_string());
        engine.set_note(ADVERTISE, advertise.unwrap_or_default());
        if options.resume {
            engine.scheduler.resume();
        }
        let mut parts = Parts { engine, jobs, shared, server, dashboard, local_address: from_inside(listening) };
        parts.write_files()?;
        Ok(parts)
    }

    fn write_files(&mut self) -> Result<(), Error> {
        let engine = &mut self.engine;
        (0..engine.scheduler.hunts().len()).try_for_each(|place| engine.write_best(place))?;
        let (address, secrets) = (&self.shared.address, self.shared.secrets());
        let worker = Join {
            address: address.clone(),
            local_address: Some(self.local_address.to_string()).filter(|local| local != address),
            secret: secrets.worker.clone(),
            certificate: self.shared.tls.then(|| secrets.certificate.clone()),
            finished: false,
        };
        let admin = Join { secret: secrets.admin.clone(), ..worker.clone() };
        engine.folder.write_join(ADMIN_JOIN, &admin)?;
        engine.folder.write_join(WORKER_JOIN, &worker)
    }

    async fn run(self, dropped: CancellationToken) -> Result<(), Error> {
        let Parts { mut engine, jobs, shared, server, dashboard, .. } = self;
        let stop = CancellationToken::new();
        let serving = tokio::spawn(server.serve(stop.clone()));
        tokio::spawn(crate::dashboard::serve(dashboard, View::new(Arc::clone(&shared)), stop.clone()));
        tokio::spawn(async move {
            dropped.cancelled().await;
            shared.engine.tell(|engine| engine.scheduler.close(false)).await
        });
        let ended = engine.run(jobs).await.and_then(|released| match released {
            true => engine.folder.amend_join(WORKER_JOIN, |join| join.finished = true),
            false => Ok(()),
        });
        drop(engine);
        stop.cancel();
        let _ = tokio::time::timeout(FAREWELL_TIME, serving).await;
        ended
    }
}
