//! The record to beat, and how a score stands against it, in the same words wherever it is shown.

use recordhunt_rules::{Puzzle, Record};
use recordhunt_search::{Better, Score};

/// `178 lines`, `1 press`.
pub fn score_in_words(puzzle: &dyn Puzzle, score: Score) -> String {
    let unit = puzzle.unit();
    let singular = unit.strip_suffix("es").filter(|stem| stem.ends_with("ss")).or_else(|| unit.strip_suffix('s'));
    puzzle.score_in_words(score).unwrap_or_else(|| match singular {
        Some(singular) if score == 1 => format!("1 {singular}"),
        Some(_) => format!("{score} {unit}"),
        // A toll or a length is not counted.
        None => format!("{unit} {score}"),
    })
}

/// The best figure that we know, or the one `given` by a user or a file if that is harder and could be true.
pub fn record_to_beat(puzzle: &dyn Puzzle, given: Option<Score>) -> Option<Score> {
    let known = puzzle.known_record();
    let limit = || known.as_ref().filter(|known| known.optimal).map(|known| known.score).or_else(|| puzzle.ceiling());
    let possible = given.filter(|&given| limit().is_none_or(|limit| puzzle.better().reaches(limit, given)));
    possible.into_iter().chain(known.map(|known| known.score)).max_by_key(|&record| puzzle.better().merit(record))
}

/// `4 short of the record of 178 (Rosin, 2011)`. `given` is as for [`record_to_beat`].
pub fn standing(puzzle: &dyn Puzzle, score: Score, given: Option<Score>) -> Option<String> {
    let record = record_to_beat(puzzle, given)?;
    let known = puzzle.known_record().filter(|known| known.score == record);
    let kind = if known.as_ref().is_some_and(|known| known.optimal) { "optimum" } else { "record" };
    let cite = |known: &Record| format!("{record} ({})", known.holder.unwrap_or(known.source));
    let figure = known.as_ref().map_or(record.to_string(), cite);
    let (mark, is_beaten) = (format!("the {kind} of {figure}"), puzzle.better().beats(score, record));
    let gap = score.abs_diff(record);
    Some(match gap {
        0 => format!("equals {mark}"),
        // Someone may have done better since, and only a record keeper can say.
        _ if is_beaten && known.is_some() => format!("beats the best figure that we know, {figure}, by {gap}"),
        _ if is_beaten => format!("beats {mark} by {gap}"),
        _ if puzzle.better() == Better::Lower => format!("{gap} over {mark}"),
        _ => format!("{gap} short of {mark}"),
    })
}
