//! `bench strength`: the score after a time, or the time to a score, over many seeds.

use std::path::PathBuf;
use std::time::Duration;

use recordhunt_search::Merit;
use serde::Serialize;
use tokio::task::JoinSet;

use super::ledger::Ledger;
use super::sample::Sample;
use super::trial::{self, Layout, Trial};
use super::{print, repeats};
use crate::exit::Failure;
use crate::options::values;
use crate::output::errln;
use crate::text::{duration, safe};

/// Sets the seeds of independent hunts apart from those of the next trial.
const SEED_STRIDE: u64 = 1 << 32;

/// Measure the score after a time, or the time to a score, as a median over seeds
///
/// Each set of options gets the same seeds, one after another, so that a noisy machine treats them alike.
#[derive(clap::Parser)]
#[command(after_help = "\
Examples:
  recordhunt bench strength morpion:5T --time 60s
  recordhunt bench strength morpion:5D --time 2m --target record
  recordhunt bench strength morpion:5T --with '' --with '--algo nrpa --level 4' --csv runs.csv
  recordhunt bench strength morpion:5T --threads 8 --independent")]
pub(crate) struct Args {
    #[arg(default_value = "morpion:5T")]
    puzzle: String,

    /// How long each hunt may last
    #[arg(long, default_value = "5s", value_parser = values::time)]
    time: Duration,

    /// End each hunt at this score, and measure the time to it
    #[arg(long, value_name = "N|record|beat-record")]
    target: Option<String>,

    /// How many seeds
    #[arg(long, value_name = "N", default_value = "9", value_parser = repeats)]
    seeds: u64,

    /// The first seed
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::seed)]
    seed: u64,

    /// Threads in each hunt
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::threads)]
    threads: usize,

    /// Also run each hunt's threads as separate hunts that share nothing, and count the best of them
    #[arg(long)]
    independent: bool,

    /// More options for `recordhunt hunt`; repeat it to compare them
    #[arg(long, value_name = "OPTIONS", default_value = "", allow_hyphen_values = true, hide_default_value = true)]
    with: Vec<String>,

    /// Write a row for each hunt to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write each hunt's best solution into this folder, as options-N-seed-S.json for the Nth --with
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print a line of JSON for each set of options
    #[arg(long)]
    json: bool,
}

/// One row of the comparison.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Contender<'a> {
    /// Which `--with` it is, from 1.
    #[serde(skip)]
    pub(super) number: usize,
    pub(super) options: &'a str,
    pub(super) independent: bool,
}

#[derive(Serialize)]
struct Figures<'a> {
    #[serde(flatten)]
    contender: Contender<'a>,
    scores: Vec<i64>,
    median_score: f64,
    /// Of the median, at 95%. It takes six seeds.
    score_interval: Option<[f64; 2]>,
    /// With a target. A time is null where it lies beyond `--time`.
    reached_target: Option<usize>,
    median_time_s: Option<f64>,
    time_interval_s: Option<[f64; 2]>,
}

pub(super) async fn measure(args: &Args) -> Result<(), Failure> {
    if args.independent && args.threads < 2 {
        return Err(Failure::bad_input(
            "--independent needs --threads 2 or more: one thread has nobody to cooperate with",
        ));
    }
    let ways: &[bool] = if args.independent { &[false, true] } else { &[false] };
    let contenders = (1..)
        .zip(&args.with)
        .flat_map(|(number, options)| ways.iter().map(move |&independent| Contender { number, options, independent }));
    let seeds = (0..args.seeds).map(|index| args.seed.wrapping_add(index));
    let hunts = seeds.clone().flat_map(|seed| contenders.clone().map(move |contender| (contender, seed)));
    let mut ledger = Ledger::new(args.csv.as_deref(), args.out.as_deref(), hunts)?;
    let mut rows: Vec<(Contender, Vec<Trial>)> = contenders.map(|contender| (contender, Vec::new())).collect();
    for seed in seeds {
        for (contender, trials) in &mut rows {
            let trial = contender.run(args, seed).await?;
            errln!("{}, seed {seed}: {} at {}", safe(&contender.label()), trial.score, seconds(trial.best_at_s));
            ledger.enter(*contender, seed, &trial)?;
            trials.push(trial);
        }
    }
    report(args, &rows);
    Ok(())
}

impl Contender<'_> {
    async fn run(self, args: &Args, seed: u64) -> Result<Trial, Failure> {
        let (hunts, threads) = if self.independent { (args.threads as u64, 1) } else { (1, args.threads) };
        let mut running = JoinSet::new();
        for seed in (0..hunts).map(|index| seed.wrapping_add(index * SEED_STRIDE)) {
            let mut options = trial::options(&args.puzzle, args.time, seed, trial::words(self.options)?);
            options.extend(args.target.iter().map(|target| format!("--target={target}")));
            running.spawn(async move { trial::run(&options, Layout::Threads(threads)).await });
        }
        let trials: Vec<Trial> = running.join_all().await.into_iter().collect::<Result<_, _>>()?;
        let playouts_per_s = trials.iter().map(|trial| trial.playouts_per_s).sum();
        let standing =
            |trial: &Trial| if trial.reached_target() { Merit::MAX } else { trial.better.merit(trial.score) };
        let best =
            trials.into_iter().max_by(|a, b| standing(a).cmp(&standing(b)).then(b.best_at_s.total_cmp(&a.best_at_s)));
        Ok(Trial { playouts_per_s, ..best.expect("there is at least one thread") })
    }

    fn label(self) -> String {
        let options = if self.options.trim().is_empty() { "defaults" } else { self.options };
        if self.independent { format!("{options}, independent") } else { options.to_owned() }
    }
}

fn report(args: &Args, rows: &[(Contender, Vec<Trial>)]) {
    let figures = rows.iter().map(|&(contender, ref trials)| {
        let scores = Sample::new(trials.iter().map(|trial| trial.score as f64));
        let time = |trial: &Trial| if trial.reached_target() { trial.best_at_s } else { f64::INFINITY };
        let times = args.target.as_ref().map(|_| Sample::new(trials.iter().map(time)));
        Figures {
            contender,
            scores: trials.iter().map(|trial| trial.score).collect(),
            median_score: scores.median(),
            score_interval: scores.interval(),
            reached_target: times.as_ref().map(|_| trials.iter().filter(|trial| trial.reached_target()).count()),
            median_time_s: times.as_ref().map(Sample::median),
            time_interval_s: times.and_then(|times| times.interval()),
        }
    });
    let time = |time: f64| if time.is_finite() { seconds(time) } else { format!("over {}", duration(args.time)) };
    let timed = if args.target.is_some() { ["Reached", "Median time", "95% interval"] } else { [""; 3] };
    let heading = ["Options", "Median score", "95% interval", "Range", timed[0], timed[1], timed[2]];
    print(args.json, &figures.collect::<Vec<_>>(), heading, |figures| {
        let between = |[low, high]: [f64; 2]| format!("{low} to {high}");
        [
            figures.contender.label(),
            figures.median_score.to_string(),
            figures.score_interval.map_or("too few seeds".into(), between),
            between(Sample::new(figures.scores.iter().map(|&score| score as f64)).range()),
            figures.reached_target.map(|reached| format!("{reached} of {}", args.seeds)).unwrap_or_default(),
            figures.median_time_s.map(time).unwrap_or_default(),
            figures.time_interval_s.map(|[low, high]| format!("{} to {}", time(low), time(high))).unwrap_or_default(),
        ]
    });
}

fn seconds(time_s: f64) -> String {
    duration(Duration::try_from_secs_f64(time_s).unwrap_or_default())
}
