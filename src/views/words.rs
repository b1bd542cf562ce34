//! Phrases that several views share. They may hold other people's text, so pass them through `safe`.

use recordhunt_coordinator::{HuntState, HuntStatus};
use recordhunt_results::{EndedBy, SolutionFile};

use crate::text::{rounded, seconds};

/// `Hunting morpion:5D with nrpa, seed 7, for 2m00s, until 82`
pub(crate) fn introduction(hunt: &HuntStatus) -> String {
    let limits = [
        hunt.time_left_s.map(|left| format!(", for {}", seconds((left * 10.0).round() / 10.0))),
        hunt.playouts_left.map(|left| format!(", for {} playouts", rounded(left as f64))),
        hunt.target.map(|target| format!(", until {target}")),
    ];
    let limits: String = limits.into_iter().flatten().collect();
    let so_far = hunt.best.map(|best| format!("; the best so far is {best}")).unwrap_or_default();
    format!("Hunting {} with {}, seed {}{limits}{so_far}", hunt.puzzle, hunt.algo, hunt.seed)
}

/// `a.json, b.json, c.json and 5 more`, if the hunt avoids any.
pub(crate) fn avoided(hunt: &HuntStatus) -> Option<String> {
    // One file of packs may hold thousands.
    const MOST_NAMES: usize = 3;
    let (named, rest) = hunt.avoid.split_at(hunt.avoid.len().min(MOST_NAMES));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| named.join(", ") + &more)
}

pub(crate) fn beats_record(file: &SolutionFile) -> bool {
    file.known_record.is_some_and(|record| file.better().beats(file.solution().score, record))
}

pub(crate) fn state(hunt: &HuntStatus) -> &'static str {
    match (hunt.state, hunt.ended_by) {
        (HuntState::Paused, _) => "paused",
        (HuntState::Running, _) => "running",
        (HuntState::Ended, Some(EndedBy::Target)) => "target reached",
        (HuntState::Ended, Some(EndedBy::Time)) => "out of time",
        (HuntState::Ended, Some(EndedBy::Playouts)) => "out of playouts",
        (HuntState::Ended, Some(EndedBy::Proof)) => "proved",
        (HuntState::Ended, Some(EndedBy::Exhausted)) => "searched through",
        (HuntState::Ended, Some(EndedBy::Stop)) => "stopped",
        (HuntState::Ended, Some(EndedBy::Interrupt) | None) => "interrupted",
    }
}

/// `12.5% done, about 3m10s to go`, while a tree is being searched.
pub(crate) fn share_done(hunt: &HuntStatus) -> Option<String> {
    let share = hunt.share_done.filter(|&share| share < 1.0)?;
    let eta = hunt.eta_s.filter(|_| hunt.state == HuntState::Running);
    let to_go = eta.map(|eta| format!(", about {} to go", seconds(eta))).unwrap_or_default();
    // Rounded down, so that only the end is 100%.
    Some(format!("{:.1}% done{to_go}", (share * 1000.0).floor() / 10.0))
}

/// What a hunt's speed counts.
pub(crate) fn work_unit(hunt: &HuntStatus) -> &'static str {
    if hunt.nodes.is_some() { "node" } else { "playout" }
}
