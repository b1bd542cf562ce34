//! One measured hunt. It is this program in processes of its own, so that it costs what it costs a user.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use recordhunt_coordinator::WORKER_JOIN;
use recordhunt_results::EndedBy;
use recordhunt_search::{Better, Score};
use serde::Deserialize;
use tokio::process::{Child, Command};

use super::usage;
use crate::exit::{Exit, Failure};

/// How often the processes' costs are read, and how often a new coordinator's join file is looked for.
const READ_USAGE_EVERY: Duration = Duration::from_millis(250);
const KNOCK_EVERY: Duration = Duration::from_millis(2);
const ANY_PORTS: [&str; 4] = ["--listen", "127.0.0.1:0", "--dashboard", "127.0.0.1:0"];

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// `hunt`, with this many threads.
    Threads(usize),
    /// `serve`, and this many workers of one thread each.
    Workers(usize),
}

#[derive(Deserialize)]
pub(super) struct Trial {
    pub(super) score: Score,
    pub(super) better: Better,
    #[serde(default)]
    pub(super) best_at_s: f64,
    #[serde(default)]
    pub(super) playouts_per_s: f64,
    #[serde(default)]
    pub(super) moves_per_s: f64,
    pub(super) ended_by: Option<EndedBy>,
    /// The solution file.
    #[serde(skip)]
    pub(super) json: Vec<u8>,
    /// The share of a core that `serve` took, after its start.
    #[serde(skip)]
    pub(super) coordinator_cores: Option<f64>,
    /// Of the searching process that took the most.
    #[serde(skip)]
    pub(super) peak_bytes: Option<u64>,
}

impl Trial {
    pub(super) fn reached_target(&self) -> bool {
        self.ended_by == Some(EndedBy::Target)
    }
}

fn start(command: &str, dir: &Path, options: &[String]) -> Result<Child, Failure> {
    let spawn = || {
        let mut program = Command::new(std::env::current_exe()?);
        program.arg(command).arg("--dir").arg(dir).args(options).env("RECORDHUNT_STATE_DIR", dir.join("state"));
        program.env("RUST_LOG", "error").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        program.kill_on_drop(true).spawn()
    };
    spawn().map_err(|cause| Failure::failed(cause).about(format!("cannot start `recordhunt {command}`")))
}

/// `hunt` is the puzzle and the options of `recordhunt hunt`.
pub(super) async fn run(hunt: &[String], layout: Layout) -> Result<Trial, Failure> {
    let dir = tempfile::tempdir().map_err(|cause| Failure::failed(cause).about("cannot make a temporary folder"))?;
    let options = [hunt, &ANY_PORTS.map(String::from), &["--json".into()]].concat();
    let (mut coordinator, workers) = match layout {
        Layout::Threads(threads) => {
            (start("hunt", dir.path(), &[options, vec![format!("--threads={threads}")]].concat())?, 0)
        }
        Layout::Workers(workers) => (start("serve", dir.path(), &options)?, workers),
    };
    while workers > 0 && !dir.path().join(WORKER_JOIN).exists() && matches!(coordinator.try_wait(), Ok(None)) {
        tokio::time::sleep(KNOCK_EVERY).await;
    }
    let workers = (0..workers).map(|_| start("work", dir.path(), &["--threads=1".into()]));
    let workers: Vec<Child> = workers.collect::<Result<_, _>>()?;
    let searching = if workers.is_empty() { vec![coordinator.id()] } else { workers.iter().map(Child::id).collect() };
    let serving = coordinator.id().filter(|_| !workers.is_empty());

    let (mut peak_bytes, mut readings) = (None, Vec::new());
    let mut ended = std::pin::pin!(coordinator.wait_with_output());
    let output = loop {
        if let Ok(output) = tokio::time::timeout(READ_USAGE_EVERY, &mut ended).await {
            break output.map_err(Failure::failed)?;
        }
        peak_bytes = searching.iter().map(|&pid| usage::peak_memory(pid?)).fold(peak_bytes, Option::max);
        readings.extend(serving.and_then(usage::cpu_time).map(|used| (Instant::now(), used)));
    };
    let trial = serde_json::from_slice(&output.stdout).map_err(|_| {
        let log = String::from_utf8_lossy(&output.stderr);
        let cause = log.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or("a hunt found no solution");
        if output.status.code() == Some(Exit::BadInput as i32) {
            Failure::bad_input(cause)
        } else {
            Failure::failed(cause)
        }
    })?;
    let coordinator_cores = match readings[..] {
        [(first, before), .., (last, after)] => Some((after - before).div_duration_f64(last - first)),
        _ => None,
    };
    Ok(Trial { json: output.stdout, coordinator_cores, peak_bytes, ..trial })
}

/// The options of one seeded hunt that lasts so long.
pub(super) fn options(puzzle: &str, time: Duration, seed: u64, more: Vec<String>) -> Vec<String> {
    let fixed = [puzzle.to_owned(), format!("--time={}ms", time.as_millis()), format!("--seed={seed}")];
    fixed.into_iter().chain(more).collect()
}

/// Splits an option's value as a shell would, but expands nothing.
pub(super) fn words(text: &str) -> Result<Vec<String>, Failure> {
    shlex::split(text).ok_or_else(|| Failure::bad_input(format!("{text:?} has a quotation mark that is not closed")))
}
