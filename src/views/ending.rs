//! The result of a hunt.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use recordhunt_coordinator::{Admin, HuntStatus, Page};
use recordhunt_puzzles::Puzzle;
use recordhunt_results::{EndedBy, FORMAT, Loaded, Room, SolutionFile, TextPicture, score_in_words, standing};

use super::words;
use crate::commands::export;
use crate::exit::{Exit, Failure, Outcome};
use crate::options::pick;
use crate::output::{errln, outln};
use crate::picture;
use crate::text::{grouped, plural, rounded, safe, seconds, shell_word, table};

/// A larger solution is sketched, and `replay` shows it in full.
const MOST_ROOM: Room = Room { columns: 160, rows: 100 };

pub(crate) struct Ending {
    pub(crate) status: HuntStatus,
    pub(crate) best: Option<(Arc<dyn Puzzle>, SolutionFile)>,
    /// The hunt's `best.json`, if it is on this machine.
    pub(crate) path: Option<PathBuf>,
}

/// A hunt's best solutions, which this process has refereed again.
pub(crate) async fn best_of(admin: &Admin, hunt: &str, count: usize) -> Result<Vec<Loaded>, Failure> {
    admin.top(Some(hunt), count).await?.iter().map(|json| refereed_again(hunt, json)).collect()
}

/// A solution file that a coordinator gave.
pub(crate) fn refereed_again(hunt: &str, json: &str) -> Result<Loaded, Failure> {
    let entries = recordhunt_results::parse(hunt, json.as_bytes(), None)?;
    Ok(entries.first().expect("a file with no solution is an error").referee()?)
}

impl Ending {
    pub(crate) async fn fetch(admin: &Admin, status: HuntStatus) -> Result<Self, Failure> {
        let best = best_of(admin, &status.name, 1).await?.pop().map(|best| (best.puzzle, best.file));
        Ok(Ending { status, best, path: None })
    }

    /// A hunt as it stands now, ended or not.
    pub(crate) async fn so_far(admin: &Admin, hunt: Option<&str>) -> Result<Self, Failure> {
        Ending::fetch(admin, pick(&admin.status(Page::NONE).await?, hunt)?.clone()).await
    }

    pub(crate) fn is_interrupt(&self) -> bool {
        self.status.ended_by == Some(EndedBy::Interrupt)
    }

    /// Prints the result, writes it to `out`, and gives the exit status that it calls for.
    pub(crate) fn conclude(&self, json: bool, out: Option<&Path>) -> Outcome {
        let saved = self.best.as_ref().zip(out).map(|((puzzle, file), out)| export::save(out, &**puzzle, file));
        let out = out.filter(|_| matches!(saved, Some(Ok(()))));
        let files: Vec<String> = self.path.as_deref().into_iter().chain(out).map(shell_word).collect();
        let mut summary = summary(&self.status, self.best.as_ref().map(|(puzzle, _)| &**puzzle));
        if self.best.is_some() && !files.is_empty() {
            summary.push(format!("Saved in {}", files.join(" and ")));
        }

        if json {
            self.print_json();
            summary.iter().for_each(|line| errln!("{}", safe(line)));
        } else {
            self.print_text();
            summary.iter().for_each(|line| outln!("{}", safe(line)));
        }
        saved.transpose()?;
        Ok(exit(&self.status))
    }

    fn print_json(&self) {
        let hunt = &self.status;
        match &self.best {
            Some((_, file)) => outln!("{}", file.to_json()),
            // A count of none is an answer, though there is no solution to carry it.
            None if hunt.count.is_some() || hunt.counts_by_depth.is_some() => {
                let mut answer = serde_json::json!({
                    "format": FORMAT, "puzzle": hunt.puzzle, "score": null, "proved": hunt.proved,
                    "ended_by": hunt.ended_by,
                });
                match hunt.count {
                    Some(count) => answer["count"] = count.into(),
                    None => answer["counts_by_depth"] = hunt.counts_by_depth.clone().into(),
                }
                outln!("{answer}");
            }
            None => {}
        }
    }

    fn print_text(&self) {
        if let Some((puzzle, file)) = &self.best {
            let scene = puzzle.scene(file.solution());
            outln!("{}\n", picture::rows(&TextPicture::new(&scene, scene.last_step, room())).join("\n"));
        }
        if let Some(counts) = &self.status.counts_by_depth {
            let width = counts.iter().max().map_or(0, |&most| grouped(most).len());
            let row = |(depth, &count)| vec![format!("{depth:>5}"), format!("{:>width$}", grouped(count))];
            let head = vec!["Moves".to_owned(), "Positions".to_owned()];
            outln!("{}\n", table(&[head].into_iter().chain((0usize..).zip(counts).map(row)).collect::<Vec<_>>()));
        }
    }
}

fn room() -> Room {
    let terminal = crossterm::terminal::size().ok().filter(|&(columns, _)| columns > 0 && io::stdout().is_terminal());
    Room { columns: terminal.map_or(MOST_ROOM.columns, |(columns, _)| columns.into()), ..MOST_ROOM }
}

fn summary(hunt: &HuntStatus, puzzle: Option<&dyn Puzzle>) -> Vec<String> {
    let mut lines = vec![match puzzle.zip(hunt.best) {
        Some((puzzle, best)) => {
            let standing = standing(puzzle, best, hunt.known_record).map(|standing| format!(", {standing}"));
            format!("{}: {}{}", hunt.puzzle, score_in_words(puzzle, best), standing.unwrap_or_default())
        }
        None => format!("{}: no solution found", hunt.puzzle),
    }];
    lines.extend(findings(hunt));
    let found_at = hunt.best_at_s.map(|at| format!(", best at {}", seconds(at))).unwrap_or_default();
    let state = words::state(hunt);
    lines.push(format!(
        "{}{} after {}{found_at}; {} at {}/s; {}, seed {}",
        state[..1].to_uppercase(),
        &state[1..],
        seconds(hunt.time_used_s),
        plural(hunt.nodes.unwrap_or(hunt.playouts), words::work_unit(hunt)),
        rounded(hunt.playouts_per_s as f64),
        hunt.algo,
        hunt.seed,
    ));
    lines
}

/// What a hunt has established besides its best solution, in sentences.
pub(super) fn findings(hunt: &HuntStatus) -> Vec<String> {
    let proof = match (hunt.proved, hunt.proved_for_prefix, hunt.best) {
        (true, _, Some(_)) => Some("Proved: nothing better exists.".to_owned()),
        (false, true, Some(_)) => Some("Proved for this prefix only: nothing better begins with it.".to_owned()),
        (false, true, None) => Some("Proved for this prefix only: no solution begins with it.".to_owned()),
        (true, _, None) => None,
        (false, false, None) => hunt.bound.map(|bound| format!("Nothing can score better than {bound}.")),
        (false, false, Some(best)) => hunt.bound.filter(|&bound| bound != best).map(|bound| {
            let gap = best.abs_diff(bound);
            let percent = 100.0 * gap as f64 / bound.unsigned_abs().max(1) as f64;
            format!("Nothing can score better than {bound}, a gap of {gap} ({percent:.2}%).")
        }),
    };
    let findings = [
        hunt.impossibility.as_ref().map(|reason| format!("The puzzle has no solution: {reason}.")),
        proof,
        hunt.count.map(|count| format!("Solutions: {}", grouped(count))),
    ];
    findings.into_iter().flatten().chain(hunt.warnings.iter().map(|warning| format!("Warning: {warning}"))).collect()
}

fn exit(hunt: &HuntStatus) -> Exit {
    let is_counted = hunt.count.is_some() || hunt.counts_by_depth.is_some();
    let falls_short = match (hunt.best, hunt.target) {
        (Some(best), Some(target)) => !hunt.better.reaches(best, target),
        (Some(_), None) => false,
        (None, target) => target.is_some() || !is_counted,
    };
    match hunt.ended_by {
        _ if hunt.impossibility.is_some() => Exit::No,
        Some(EndedBy::Proof) if falls_short => Exit::No,
        Some(EndedBy::Time | EndedBy::Playouts | EndedBy::Exhausted) if falls_short => Exit::OutOfBudget,
        _ => Exit::Done,
    }
}
