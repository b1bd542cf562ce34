//! `bench speed`: playouts a second on one thread.

use std::process::Stdio;
use std::time::Duration;

use serde::Serialize;
use tokio::process::Command;

use super::sample::Sample;
use super::trial::{self, Layout};
use super::{print, repeats};
use crate::exit::Failure;
use crate::options::values;
use crate::output::errln;
use crate::text::{rounded, safe};

/// Measure playouts a second on one thread, through the whole program
///
/// Machines are noisy, so only a ratio in one run counts: --against runs another program after each of our hunts.
#[derive(clap::Parser)]
#[command(after_help = "\
Examples:
  recordhunt bench speed
  recordhunt bench speed --against './other 5T {algo} {seconds} {seed}'")]
pub(crate) struct Args {
    #[arg(default_value = "morpion:5T")]
    puzzle: String,

    /// The algorithms to measure
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', default_value = "mc,nrpa,anneal")]
    algo: Vec<String>,

    /// How long each hunt lasts
    #[arg(long, default_value = "2s", value_parser = values::time)]
    time: Duration,

    /// How many seeds, from 1, to take the median of
    #[arg(long, value_name = "N", default_value = "3", value_parser = repeats)]
    seeds: u64,

    /// A program, with arguments, that prints a JSON object with playouts_per_s
    ///
    /// {algo}, {seconds} and {seed} are filled in. Quotation marks keep words together, but no shell reads it.
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,

    /// Print a line of JSON for each algorithm
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Figures<'a> {
    algo: &'a str,
    playouts_per_s: f64,
    moves_per_s: f64,
    against_playouts_per_s: Option<f64>,
    /// The median of ours over theirs, seed by seed.
    ratio: Option<f64>,
}

pub(super) async fn measure(args: &Args) -> Result<(), Failure> {
    let mut all = Vec::new();
    for algo in &args.algo {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for seed in 1..=args.seeds {
            let options = trial::options(&args.puzzle, args.time, seed, vec![format!("--algo={algo}")]);
            let trial = trial::run(&options, Layout::Threads(1)).await?;
            errln!("{}, seed {seed}: {} playouts/s", safe(algo), rounded(trial.playouts_per_s));
            ours.push(trial);
            if let Some(command) = &args.against {
                theirs.push(
                    speed_of(command, algo, args.time, seed).await.map_err(|failure| failure.about("--against"))?,
                );
            }
        }
        let ratios = ours.iter().zip(&theirs).map(|(ours, theirs)| ours.playouts_per_s / theirs);
        all.push(Figures {
            algo,
            playouts_per_s: Sample::new(ours.iter().map(|trial| trial.playouts_per_s)).median(),
            moves_per_s: Sample::new(ours.iter().map(|trial| trial.moves_per_s)).median(),
            ratio: args.against.as_ref().map(|_| Sample::new(ratios).median()),
            against_playouts_per_s: args.against.as_ref().map(|_| Sample::new(theirs).median()),
        });
    }
    let compared = if args.against.is_some() { ["The other's", "Ratio"] } else { [""; 2] };
    print(args.json, &all, ["Algorithm", "Playouts/s", "Moves/s", compared[0], compared[1]], |figures| {
        [
            figures.algo.to_owned(),
            rounded(figures.playouts_per_s),
            rounded(figures.moves_per_s),
            figures.against_playouts_per_s.map(rounded).unwrap_or_default(),
            figures.ratio.map(|ratio| format!("{ratio:.2}")).unwrap_or_default(),
        ]
    });
    Ok(())
}

async fn speed_of(command: &str, algo: &str, time: Duration, seed: u64) -> Result<f64, Failure> {
    let (seconds, seed) = (time.as_secs_f64().to_string(), seed.to_string());
    let fill = |word: String| word.replace("{algo}", algo).replace("{seconds}", &seconds).replace("{seed}", &seed);
    let mut words = trial::words(command)?.into_iter().map(fill);
    let program = words.next().ok_or_else(|| Failure::bad_input("name a program"))?;
    let output = Command::new(&program).args(words).stdin(Stdio::null()).kill_on_drop(true).output().await;
    let output = output.map_err(|cause| Failure::bad_input(cause).about(&program))?;
    let printed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let speed = printed["playouts_per_s"].as_f64().filter(|&speed| speed > 0.0);
    speed.ok_or_else(|| Failure::failed(format!("{program} printed no JSON object with playouts_per_s")))
}
