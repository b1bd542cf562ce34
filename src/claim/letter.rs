//! A claim's README: what is claimed, how to check it, where it came from and how it differs from what is known.

use recordhunt_puzzles::{Overlap, Tally};
use recordhunt_results::{Loaded, Provenance, score_in_words};
use recordhunt_search::Better;

use super::{CHECKER, Enclosure, SOLUTION, is_same};
use crate::text::{safe, seconds, table};

/// How every letter begins.
pub(super) const TITLE: &str = "A solution to ";

pub(super) fn compose(claimed: &Loaded, known: &[Loaded], files: &[Enclosure]) -> String {
    let Loaded { puzzle, file, .. } = claimed;
    let title = format!("{TITLE}{}: {}", puzzle.name(), score_in_words(&**puzzle, file.solution().score));
    let list: Vec<_> = files.iter().map(|file| vec![file.name.clone(), file.about.to_owned()]).collect();
    let comparisons: Vec<String> = known.iter().map(|other| comparison(claimed, other)).collect();
    let comparisons = if known.is_empty() { "It was compared with none.".to_owned() } else { comparisons.join("\n\n") };
    let parts = [
        safe(&title).into_owned(),
        standing(claimed),
        section("Files", &table(&list)),
        section("Checking it", &checking(files)),
        section("Where it came from", &origin(claimed)),
        section("Known solutions", &comparisons),
    ];
    format!("{}\n\nRefereed and written by recordhunt {}.\n", parts.join("\n\n"), env!("CARGO_PKG_VERSION"))
}

fn section(heading: &str, body: &str) -> String {
    format!("{heading}\n{}\n{body}", "-".repeat(heading.len()))
}

/// Only a record keeper can say what is a record, so this says no more than we know.
fn standing(Loaded { puzzle, file, .. }: &Loaded) -> String {
    let score = file.solution().score;
    let Some(record) = file.known_record else {
        return "We know no published figure for this puzzle.".to_owned();
    };
    let gap = score.abs_diff(record);
    let relation = match puzzle.better() {
        _ if gap == 0 => "equal to".to_owned(),
        Better::Higher if score > record => format!("{gap} above"),
        Better::Higher => format!("{gap} short of"),
        Better::Lower if score < record => format!("{gap} below, and so better than,"),
        Better::Lower => format!("{gap} worse than"),
    };
    let Some(record) = puzzle.known_record().filter(|published| published.score == record) else {
        return format!("That is {relation} the record that its hunt was given: {record}.");
    };
    let holder = record.holder.map(|holder| format!(" ({holder})")).unwrap_or_default();
    let optimal = if record.optimal { ", which is proved optimal" } else { "" };
    let figure = format!("{}{holder}{optimal}", record.score);
    format!("That is {relation} the best published figure that we know: {figure}.\nSource: {}", record.source)
}

fn checking(files: &[Enclosure]) -> String {
    if files.iter().any(|file| file.name == CHECKER) {
        format!(
            "The checker needs only Python 3, and shares no code with the search:\n\n    python3 {CHECKER} {SOLUTION}.txt"
        )
    } else {
        format!(
            "There is no stand-alone checker for this puzzle. With recordhunt:\n\n    recordhunt verify {SOLUTION}.json"
        )
    }
}

fn origin(Loaded { file, .. }: &Loaded) -> String {
    let credit = file.credit();
    let Provenance { at, seed, algo, settings, from, avoid, worker, version, imported } =
        file.found.clone().unwrap_or_default();
    let settings: Vec<String> = settings.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let ancestors =
        if from.is_empty() && !seed.is_empty() { vec!["nothing: no --from and no --prefix".to_owned()] } else { from };
    let facts = [
        ("Author", credit.author.unwrap_or_default()),
        ("Source", credit.source.unwrap_or_default()),
        ("Description", credit.description.unwrap_or_default()),
        ("Imported from", imported.clone().unwrap_or_default()),
    ];
    let search = [
        ("Found", at),
        ("Time into the hunt", file.best_at_s.filter(|_| imported.is_none()).map(seconds).unwrap_or_default()),
        ("Version of recordhunt", version),
        ("Algorithm", algo),
        ("Settings", settings.join(" ")),
        ("Seed", seed.clone()),
        ("Worker", worker),
    ];
    // With no seed it was not found by a hunt of ours, and the rest tells only how it was brought into one.
    let facts = facts.into_iter().chain(search.into_iter().filter(|_| !seed.is_empty()));
    let facts = facts.chain(ancestors.into_iter().map(|ancestor| ("Descends from", ancestor)));
    let facts = facts.chain(avoid.into_iter().map(|avoided| ("Kept away from", avoided)));
    let rows: Vec<_> = facts.filter(|(_, fact)| !fact.is_empty()).map(|(name, fact)| vec![name.into(), fact]).collect();
    let unknown = seed.is_empty().then(|| "Its file does not say how it was found.".to_owned());
    (!rows.is_empty()).then(|| table(&rows)).into_iter().chain(unknown).collect::<Vec<_>>().join("\n")
}

fn comparison(claimed: &Loaded, other: &Loaded) -> String {
    let (ours, theirs) = (claimed.file.solution(), other.file.solution());
    let author = other.file.author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
    let verdict = if is_same(claimed, other) { "THE SAME" } else { "not the same" };
    let score = score_in_words(&*other.puzzle, theirs.score);
    let mut text =
        safe(&format!("{} ({score}{author}): {verdict}, symmetries allowed for.", other.name())).into_owned();
    if let Some(Overlap { placement, tallies }) = claimed.puzzle.overlap(ours, theirs) {
        let row = |Tally { unit, shared, only_ours, only_theirs }| {
            [unit.to_owned(), shared.to_string(), only_ours.to_string(), only_theirs.to_string()].to_vec()
        };
        let head = ["", "shared", "only ours", "only theirs"].map(str::to_owned).to_vec();
        let rows: Vec<_> = [head].into_iter().chain(tallies.into_iter().map(row)).collect();
        text += &format!("\nIt shares most when it is {placement}:\n\n    {}", table(&rows).replace('\n', "\n    "));
    }
    text
}
