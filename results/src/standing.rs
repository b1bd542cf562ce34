//! How a score stands against the record, in the same words wherever it is shown.

use recordhunt_puzzles::Puzzle;
use recordhunt_search::{Better, Score};

/// `178 lines`, `1 press`.
pub fn score_in_words(puzzle: &dyn Puzzle, score: Score) -> String {
    let unit = puzzle.unit();
    let singular = unit.strip_suffix("es").filter(|stem| stem.ends_with("ss")).or_else(|| unit.strip_suffix('s'));
    match singular {
        Some(singular) if score == 1 => format!("1 {singular}"),
        Some(_) => format!("{score} {unit}"),
        // A toll or a length is not counted.
        None => format!("{unit} {score}"),
    }
}

/// `4 short of the record of 178 (Rosin, 2011)`. `record` replaces the published one.
pub fn standing(puzzle: &dyn Puzzle, score: Score, record: Option<Score>) -> Option<String> {
    let published = puzzle.known_record().filter(|published| record.is_none_or(|record| record == published.score));
    let record = record.or(published.as_ref().map(|published| published.score))?;
    let kind = if published.as_ref().is_some_and(|published| published.optimal) { "optimum" } else { "record" };
    let is_published = published.is_some();
    let holder = published.and_then(|published| published.holder).map(|holder| format!(" ({holder})"));
    let figure = format!("{record}{}", holder.unwrap_or_default());
    let (mark, is_beaten) = (format!("the {kind} of {figure}"), puzzle.better().beats(score, record));
    let gap = score.abs_diff(record);
    Some(match gap {
        0 => format!("equals {mark}"),
        // Someone may have done better since, and only a record keeper can say.
        _ if is_beaten && is_published => format!("beats the best published figure that we know, {figure}, by {gap}"),
        _ if is_beaten => format!("beats {mark} by {gap}"),
        _ if puzzle.better() == Better::Lower => format!("{gap} over {mark}"),
        _ => format!("{gap} short of {mark}"),
    })
}
