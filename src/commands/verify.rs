use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use recordhunt_puzzles::{Illegal, Puzzle, catalogue, referee};
use recordhunt_results::{Entry, FORMAT, LoadError, Loaded, score_in_words, standing};
use recordhunt_search::Score;
use serde_json::{Value, json};

use crate::exit::{Exit, Failure, Outcome};
use crate::output::{errln, outln};
use crate::text::{plural, safe};
use crate::{claim, folder};

/// Referee solutions, in any format that we read
///
/// For each solution: whether it is legal, its true score, the variants that allow it, whether moves remain, and how
/// it stands against the record. Solutions that are the same but for a turn, a mirror, a shift or the order of play are
/// named as such. Formats are told apart by content: our JSON, MSR, Pentasol, packs, TSPLIB tours, boards typed as
/// tables of numbers, and SVG, PNG or HTML that carries a solution.
///
/// Exits with 1 if a solution is illegal or claims a false score, and with 2 if a file cannot be read.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of solutions, or the folders of hunts or claims. `-` reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Judge by this puzzle's rules, whatever the files say
    #[arg(long)]
    puzzle: Option<String>,

    /// The record to compare with, in place of the published one
    #[arg(long, value_name = "N")]
    record: Option<Score>,

    /// Print one JSON object for each solution
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let puzzle = args.puzzle.as_deref().map(catalogue::open).transpose()?;
    let mut verifier = Verifier { args: &args, seen: HashMap::new(), all_legal: true };
    let mut all_read = true;
    for path in &args.files {
        let entries = || -> Result<_, Failure> {
            let file = match claim::solution_in(path) {
                Some(claimed) => claimed,
                None if path.is_dir() => folder::best_file(path)?,
                None => path.clone(),
            };
            Ok(recordhunt_results::read(&file, puzzle.as_ref())?)
        };
        let failures = match entries() {
            Ok(entries) => entries.iter().filter_map(|entry| verifier.verify(entry).err()).collect(),
            Err(failure) => vec![failure],
        };
        for failure in failures {
            errln!("error: {}", safe(&failure.to_string()));
            all_read = false;
        }
    }
    Ok(match (all_read, verifier.all_legal) {
        (false, _) => Exit::BadInput,
        (true, false) => Exit::No,
        (true, true) => Exit::Done,
    })
}

struct Verifier<'a> {
    args: &'a Args,
    /// Where each solution was first met, by its puzzle and its identity.
    seen: HashMap<(String, [u8; 32]), String>,
    all_legal: bool,
}

/// What the other variants of a puzzle make of a solution.
#[derive(Default)]
struct Variants {
    legal_in: Vec<String>,
    /// A sentence for each.
    verdicts: Vec<String>,
}

impl Verifier<'_> {
    fn verify(&mut self, entry: &Entry) -> Result<(), Failure> {
        match entry.referee() {
            Ok(loaded) => self.report_legal(entry, loaded),
            Err(LoadError::Illegal { puzzle, cause, .. }) => self.report_illegal(entry, &puzzle, &cause),
            Err(unreadable) => return Err(unreadable.into()),
        }
        Ok(())
    }

    fn report_legal(&mut self, entry: &Entry, Loaded { origin, puzzle, mut file }: Loaded) {
        let solution = file.solution().clone();
        let variants = Variants::of(entry, &puzzle.name());
        let false_score = entry.false_score(&solution);
        self.all_legal &= false_score.is_none();
        // One grid may come labelled with different variants.
        let kin = puzzle.variants().first().map_or_else(|| puzzle.name(), |strictest| strictest.name());
        let same_as = self.seen.get(&(kin.clone(), solution.identity)).cloned();
        self.seen.entry((kin, solution.identity)).or_insert_with(|| origin.clone());

        // Replaying a solution confirms neither a proof nor a record that its file speaks of.
        file.proved = puzzle.ceiling() == Some(solution.score);
        file.proved_for_prefix = false;
        file.known_record = self.args.record.or(puzzle.known_record().map(|record| record.score));

        if self.args.json {
            let verdict = json!({
                "file": origin, "legal": true, "legal_in": variants.legal_in, "moves_left": solution.moves_left,
                "claimed_score": false_score, "same_as": same_as,
            });
            outln!("{},{}", verdict.to_string().trim_end_matches('}'), &file.to_json()[1..]);
            return;
        }
        let score = score_in_words(&*puzzle, solution.score);
        let headline = match false_score {
            None => format!("{origin}: legal in {}, {score}", puzzle.name()),
            Some(claimed) => {
                format!("{origin}: FALSE SCORE: it claims {claimed}, but has {score} in {}", puzzle.name())
            }
        };
        let details = [
            standing(&*puzzle, solution.score, file.known_record),
            solution.moves_left.map(moves_left),
            same_as.map(|first| format!("the same as {first}, but for a turn, a mirror, a shift or the order of play")),
        ];
        print(&headline, details.into_iter().flatten().chain(variants.verdicts));
    }

    fn report_illegal(&mut self, entry: &Entry, puzzle: &str, cause: &Illegal) {
        self.all_legal = false;
        let variants = Variants::of(entry, puzzle);
        if self.args.json {
            let number = if let Illegal::Move { number, .. } = cause { json!(number) } else { Value::Null };
            let verdict = json!({
                "format": FORMAT, "file": entry.origin, "puzzle": puzzle, "legal": false,
                "legal_in": variants.legal_in, "move": number, "error": cause.to_string(),
            });
            outln!("{verdict}");
        } else {
            print(&format!("{}: ILLEGAL in {puzzle}: {cause}", entry.origin), variants.verdicts);
        }
    }
}

impl Variants {
    /// `judged` is the puzzle whose verdict is told already.
    fn of(entry: &Entry, judged: &str) -> Self {
        let mut puzzles: Vec<Arc<dyn Puzzle>> =
            entry.claim.puzzles.iter().flat_map(|puzzle| puzzle.variants()).collect();
        puzzles.extend(entry.claim.puzzles.iter().cloned());
        let mut variants = Variants::default();
        let mut names = Vec::new();
        for puzzle in puzzles {
            let name = puzzle.name();
            if names.contains(&name) {
                continue;
            }
            let verdict = referee(&*puzzle, &entry.claim.solution, None);
            variants.legal_in.extend(verdict.is_ok().then(|| name.clone()));
            variants.verdicts.extend((name != judged).then(|| match verdict {
                Ok(solution) => {
                    let left = solution.moves_left.map(|left| format!(", {}", moves_left(left))).unwrap_or_default();
                    format!("legal in {name}: {}{left}", score_in_words(&*puzzle, solution.score))
                }
                Err(cause) => format!("not legal in {name}: {cause}"),
            }));
            names.push(name);
        }
        variants
    }
}

fn moves_left(count: usize) -> String {
    if count == 0 { "no move left".to_owned() } else { format!("{} left", plural(count as u64, "move")) }
}

fn print(headline: &str, details: impl IntoIterator<Item = String>) {
    outln!("{}", safe(headline));
    details.into_iter().for_each(|detail| outln!("  {}", safe(&detail)));
}
