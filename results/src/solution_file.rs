//! Our own solution file: one JSON object on one line, as `best.json` holds it and `--json` prints it.

use std::sync::Arc;

use recordhunt_puzzles::{Claim, Credit, Error, Puzzle, Refereed, catalogue};
use recordhunt_search::{Better, Score, Settings, Solution};
use serde::{Deserialize, Serialize};

/// The version of the solution file.
pub const FORMAT: u32 = 1;

/// A refereed solution and all that is known about it. Fields that are not known are left out of the file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SolutionFile {
    format: u32,
    puzzle: String,
    score: Score,
    better: Better,
    pub known_record: Option<Score>,
    /// Nothing better can exist.
    pub proved: bool,
    /// Nothing better begins with the hunt's `--prefix`. That is no proof for the puzzle, so `proved` stays false.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub proved_for_prefix: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts_by_depth: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_at_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playouts_per_s: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves_per_s: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_by: Option<EndedBy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// Where a solution from outside was published, and what its file said of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<Provenance>,
    /// [`Puzzle::data`], so that the solution can be refereed without the puzzle's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle_data: Option<String>,
    #[serde(skip)]
    solution: Refereed,
}

/// Why a hunt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndedBy {
    Target,
    Time,
    Playouts,
    /// The best is proved, for the puzzle or for the prefix.
    Proof,
    /// No work is left, but that proves no best: a count to a depth, or a proof that was withheld.
    Exhausted,
    /// The `stop` command.
    Stop,
    /// Ctrl-C, SIGTERM or the `shutdown` command. `resume` carries on.
    Interrupt,
}

/// Who found a solution, how and when.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// RFC 3339, in UTC.
    pub at: String,
    /// A string, since JavaScript rounds a u64.
    pub seed: String,
    pub algo: String,
    pub settings: Settings,
    /// Every outside solution that this one descends from.
    pub from: Vec<String>,
    /// The solutions that its hunt kept away from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub avoid: Vec<String>,
    pub worker: String,
    pub version: String,
    /// The name of the file from which `import` took it. The other fields are then that file's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported: Option<String>,
}

/// What a file says of where its solution came from, which goes with the solution into another hunt.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pedigree {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<Provenance>,
}

impl Pedigree {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("the fields are plain data")
    }
}

impl SolutionFile {
    pub fn new(puzzle: &dyn Puzzle, solution: Refereed) -> Self {
        SolutionFile {
            format: FORMAT,
            puzzle: puzzle.name(),
            score: solution.score,
            better: puzzle.better(),
            known_record: puzzle.known_record().map(|record| record.score),
            proved: puzzle.ceiling() == Some(solution.score),
            proved_for_prefix: false,
            count: None,
            counts_by_depth: None,
            best_at_s: None,
            playouts_per_s: None,
            moves_per_s: None,
            ended_by: None,
            author: None,
            source: None,
            description: None,
            found: None,
            puzzle_data: puzzle.data().map(str::to_owned),
            solution,
        }
    }

    pub fn better(&self) -> Better {
        self.better
    }

    pub fn puzzle_data(&self) -> Option<&str> {
        self.puzzle_data.as_deref()
    }

    pub fn solution(&self) -> &Refereed {
        &self.solution
    }

    pub fn credit(&self) -> Credit {
        Credit { author: self.author.clone(), source: self.source.clone(), description: self.description.clone() }
    }

    pub fn pedigree(&self) -> Pedigree {
        let Credit { author, source, description } = self.credit();
        Pedigree { author, source, description, found: self.found.clone() }
    }

    pub fn with_pedigree(self, Pedigree { author, source, description, found }: Pedigree) -> Self {
        SolutionFile { author, source, description, found, ..self }
    }

    pub(crate) fn with_notes(self, notes: Notes, credit: Credit) -> Self {
        let is_beaten = self.known_record.is_some_and(|record| self.better.beats(record, self.score));
        SolutionFile {
            proved: self.proved || (notes.proved && !is_beaten),
            proved_for_prefix: notes.proved_for_prefix,
            // Either may be stale, ours or the one that its hunt was told, so the harder stands.
            known_record: self
                .known_record
                .into_iter()
                .chain(notes.known_record)
                .max_by_key(|&record| self.better.merit(record)),
            count: notes.count,
            counts_by_depth: notes.counts_by_depth,
            best_at_s: notes.best_at_s,
            playouts_per_s: notes.playouts_per_s,
            moves_per_s: notes.moves_per_s,
            ended_by: notes.ended_by,
            found: notes.found,
            author: credit.author,
            source: credit.source,
            description: credit.description,
            ..self
        }
    }

    /// One line, with no line break.
    pub fn to_json(&self) -> String {
        let head = serde_json::to_string(self).expect("the fields are plain data");
        // Both are objects with fields. Joining their text spares parsing a solution of megabytes.
        format!("{},{}", &head[..head.len() - 1], &self.solution.solution.as_json()[1..])
    }
}

/// What a solution file says that no referee can check.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Notes {
    known_record: Option<Score>,
    proved: bool,
    proved_for_prefix: bool,
    count: Option<u64>,
    counts_by_depth: Option<Vec<u64>>,
    best_at_s: Option<f64>,
    playouts_per_s: Option<u64>,
    moves_per_s: Option<u64>,
    ended_by: Option<EndedBy>,
    found: Option<Provenance>,
}

/// The fields that say how to read the rest, which a later format may have changed.
#[derive(Deserialize)]
struct Heading {
    format: Option<u32>,
    puzzle: Option<String>,
}

#[derive(Deserialize)]
struct Body {
    score: Option<Score>,
    puzzle_data: Option<String>,
    author: Option<String>,
    source: Option<String>,
    description: Option<String>,
}

impl Notes {
    /// Reads a solution file, or gives `None` if the JSON names no puzzle and so is someone else's.
    pub(crate) fn read(json: &str, named: Option<&Arc<dyn Puzzle>>) -> Result<Option<(Claim, Notes)>, Error> {
        let Heading { format, puzzle } = fields(json)?;
        if let Some(format) = format.filter(|&format| format > FORMAT) {
            let remedy = "upgrade recordhunt to read it";
            let cause = format!("it is in format {format}, and this version reads up to {FORMAT}; {remedy}");
            return Err(at_field(json, "format", cause));
        }
        let Some(name) = puzzle else { return Ok(None) };
        let Body { score, puzzle_data, author, source, description } = fields(json)?;
        let own = match (&puzzle_data, named) {
            (Some(data), _) => catalogue::restore(&name, Some(data)),
            (None, Some(named)) => catalogue::restore(&name, named.data()),
            (None, None) => catalogue::open(&name),
        };
        let own = own.map_err(|cause| at_field(json, "puzzle", cause));
        let claim = Claim {
            // The user's word for the puzzle stands in for a name that we do not know.
            puzzles: if named.is_some() { own.into_iter().collect() } else { vec![own?] },
            solution: Solution::from_json(json),
            score,
            credit: Credit { author, source, description },
        };
        Ok(Some((claim, fields(json)?)))
    }

    /// Reads an object that starts on `line` and names no puzzle, such as `{"moves":[…]}`.
    pub(crate) fn read_bare(
        json: &str,
        line: usize,
        named: Option<&Arc<dyn Puzzle>>,
    ) -> Result<Vec<(Claim, Notes)>, Error> {
        let named = named.ok_or_else(|| Error(format!("line {line}: the JSON names no puzzle; give --puzzle")))?;
        let Body { score, .. } = fields(json)?;
        let solution = Solution::from_json(json);
        let claim = Claim { puzzles: vec![Arc::clone(named)], solution, score, credit: Credit::default() };
        Ok(vec![(claim, Notes::default())])
    }

    /// Keeps only where the solution came from.
    pub(crate) fn without_results(self) -> Self {
        Notes { found: self.found, ..Notes::default() }
    }
}

fn fields<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|cause| Error(format!("not a solution file: {cause}")))
}

fn at_field(json: &str, field: &str, cause: impl std::fmt::Display) -> Error {
    let key = format!("\"{field}\"");
    Error(format!("line {}: {cause}", json.lines().position(|line| line.contains(&key)).unwrap_or(0) + 1))
}
