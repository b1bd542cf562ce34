use std::path::PathBuf;
use std::time::Duration;

use recordhunt_coordinator::{Amendment, HuntStatus, Page, Target};
use recordhunt_rules::Catalogue;
use recordhunt_search::Score;

use crate::exit::{Exit, Failure, Outcome};
use crate::options::{Choice, Records, values};
use crate::output::{errln, outln};
use crate::runtime;
use crate::text::{rounded, safe, seconds};
use crate::views::words;

/// Change the limits, the weight or the record of some hunts, and nothing else
///
/// A hunt that had ended at a limit goes on if that limit moves: at once under a running coordinator, and otherwise
/// with `recordhunt resume`.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("change").required(true).multiple(true)), after_help = "\
Examples:
  recordhunt set morpion-5T --weight 3
  recordhunt set --all --time 10m --dir tours")]
pub(crate) struct Args {
    #[command(flatten)]
    choice: Choice,

    /// The time that each has left, such as 90s, 1h30m or 7d
    #[arg(long, value_parser = values::time, allow_hyphen_values = true, group = "change")]
    time: Option<Duration>,

    /// The playouts that each has left
    #[arg(long, value_name = "N", value_parser = values::playouts, group = "change")]
    playouts: Option<u64>,

    /// Its share of a fleet that has other hunts
    #[arg(long, value_name = "N", group = "change")]
    weight: Option<u32>,

    /// Stop at this score, at the record, or on beating the record
    #[arg(long, value_name = "N|record|beat-record", group = "change")]
    target: Option<Target>,

    /// The record to beat
    #[arg(long, value_name = "N", group = "change")]
    record: Option<Score>,

    /// Your own records to beat: a table of puzzle,score, and optionally holder and source
    #[arg(long, value_name = "FILE", conflicts_with = "record", group = "change")]
    records: Option<PathBuf>,

    /// Print each hunt's status as one line of JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, catalogue: Catalogue) -> Outcome {
    let records = args.records.as_deref().map(|path| Records::read(catalogue, path)).transpose()?.unwrap_or_default();
    runtime::block_on(async {
        let (admin, mut hunts) = args.choice.find(catalogue).await?;
        if args.choice.is_empty() && admin.status(Page::NONE).await?.hunts.len() > 1 {
            return Err(Failure::bad_input("there are several hunts; name some, or give --all"));
        }
        if args.choice.all {
            hunts.retain(|hunt| hunt.obstacle.is_none());
        }
        let amendments: Vec<_> = hunts.iter().map(|hunt| args.amendment(hunt, &records)).collect();
        let hunts = admin.set(amendments.clone()).await?;
        for (hunt, amendment) in hunts.iter().zip(amendments) {
            outln!("{}", if args.json { serde_json::json!(hunt).to_string() } else { safe(&line(hunt)).into() });
            if let Some(given) = amendment.record.filter(|&given| hunt.known_record != Some(given)) {
                let reason = "we know a better figure, or that nothing can score so well";
                errln!("{}: the record {given} is left out, since {reason}.", safe(&hunt.name));
            }
        }
        if !admin.is_live() && hunts.iter().any(HuntStatus::is_unfinished) {
            errln!("No coordinator is running. `recordhunt resume` carries on.");
        }
        Ok(Exit::Done)
    })
}

impl Args {
    fn amendment(&self, hunt: &HuntStatus, records: &Records) -> Amendment {
        let figure = records.of(&hunt.puzzle);
        Amendment {
            hunt: hunt.name.clone(),
            time: self.time,
            playouts: self.playouts,
            target: self.target,
            record: figure.map(|figure| figure.score).or(self.record),
            record_holder: figure.and_then(|figure| figure.holder.clone()),
            record_source: figure.and_then(|figure| figure.source.clone()),
            weight: self.weight,
        }
    }
}

/// `morpion-5T: running, weight 3, 10m00s left, until 170, record 178`
fn line(hunt: &HuntStatus) -> String {
    let goes_on = hunt.is_unfinished();
    let terms = [
        hunt.time_left_s.filter(|_| goes_on).map(|left| format!(", {} left", seconds(left))),
        hunt.playouts_left.filter(|_| goes_on).map(|left| format!(", {} playouts left", rounded(left as f64))),
        hunt.target.map(|target| format!(", until {target}")),
        hunt.known_record.map(|record| format!(", record {record}")),
    ];
    let terms: String = terms.into_iter().flatten().collect();
    format!("{}: {}, weight {}{terms}", hunt.name, words::state(hunt), hunt.weight)
}
