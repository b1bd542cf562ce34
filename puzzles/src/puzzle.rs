//! What the rest of the program knows about any puzzle.

use std::sync::Arc;

use recordhunt_search::{Algorithm, Better, Plan, Prepared, Score, Solution};

use crate::scene::Scene;
use crate::{Error, Evidence, Illegal, Overlap, Situation};

pub trait Puzzle: Send + Sync {
    /// The canonical name, such as `morpion:5T`.
    fn name(&self) -> String;

    /// For a puzzle from a file, text that [`catalogue::restore`](crate::catalogue::restore) takes in its place.
    fn data(&self) -> Option<&str> {
        None
    }

    fn better(&self) -> Better;

    /// What the score counts, in the plural: `lines`, `cells`.
    fn unit(&self) -> &'static str;

    /// The published records, earliest first.
    fn records(&self) -> Vec<Record> {
        Vec::new()
    }

    /// The published record that stands.
    fn known_record(&self) -> Option<Record> {
        self.records().pop()
    }

    /// A score that plainly nothing can beat, such as a full board. To reach it is a proof.
    fn ceiling(&self) -> Option<Score> {
        None
    }

    /// Why the puzzle as posed has no solution, where that is known: by argument, or because `proved_best` (the
    /// result of a proof, which may have found nothing) falls short of one.
    ///
    /// It is asked often, so it must be quick. An argument ends a hunt at once, unless there is a ceiling to aim for.
    fn impossibility(&self, proved_best: Option<Option<Score>>) -> Option<String> {
        (proved_best == Some(None)).then(|| "an exhaustive search found no solution".to_owned())
    }

    /// Replays a solution by the plain rules, with no code from any fast board. Call it through [`referee`].
    fn judge(&self, solution: &Solution) -> Result<Verdict, Illegal>;

    /// The algorithms that work on this puzzle, strongest first.
    fn algorithms(&self) -> Vec<Algorithm>;

    fn scene(&self, solution: &Refereed) -> Scene;

    /// Replays an opening, which need not be a solution yet and may have no moves, by the plain rules.
    ///
    /// `None` if the puzzle cannot be played by hand.
    fn situation(&self, _opening: &Solution) -> Option<Result<Situation, Illegal>> {
        None
    }

    /// The puzzles that take the same moves under other rules, strictest first and this one among them.
    fn variants(&self) -> Vec<Arc<dyn Puzzle>> {
        Vec::new()
    }

    /// The file extensions of the formats that this puzzle's own community uses.
    fn formats(&self) -> &'static [&'static str] {
        &[]
    }

    /// Why a format that its relatives have is not among [`Puzzle::formats`].
    fn unwritable(&self, _format: &str) -> Option<String> {
        None
    }

    /// Writes a solution in one of [`Puzzle::formats`].
    fn write(&self, format: &str, _solution: &Refereed, _credit: &Credit) -> Result<String, Error> {
        Err(Error(format!("{} cannot be written as .{format}", self.name())))
    }

    /// `None` if the puzzle has no checker that runs without us.
    fn evidence(&self, _solution: &Refereed) -> Option<Evidence> {
        None
    }

    /// `None` if the puzzle can tell only whether two solutions are the same, by [`Verdict::identity`].
    fn overlap(&self, _ours: &Refereed, _theirs: &Refereed) -> Option<Overlap> {
        None
    }
}

/// A published best score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub score: Score,
    /// Who reached it and when, where the source says.
    pub holder: Option<&'static str>,
    pub source: &'static str,
    /// Whether the source proves that nothing beats it.
    pub optimal: bool,
}

/// What a referee finds in a legal solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub score: Score,
    /// The solution as the puzzle itself writes it, with no stray fields or spaces.
    pub solution: Solution,
    /// Equal for solutions that differ only by a symmetry or by an order of moves that does not matter.
    pub identity: [u8; 32],
    /// How many moves could still be played, where that means something.
    pub moves_left: Option<usize>,
}

/// A solution that its puzzle's referee has replayed. Only [`referee`] makes one, and only these are stored or shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refereed(Verdict);

impl std::ops::Deref for Refereed {
    type Target = Verdict;

    fn deref(&self) -> &Verdict {
        &self.0
    }
}

/// Replays a solution, and holds it to the score claimed for it.
pub fn referee(puzzle: &dyn Puzzle, solution: &Solution, claimed: Option<Score>) -> Result<Refereed, Illegal> {
    let verdict = puzzle.judge(solution)?;
    match claimed {
        Some(claimed) if claimed != verdict.score => Err(Illegal::FalseScore { claimed, actual: verdict.score }),
        _ => Ok(Refereed(verdict)),
    }
}

/// Builds the search that a plan asks of a puzzle.
pub fn prepare(puzzle: &dyn Puzzle, plan: &Plan) -> Result<Prepared, recordhunt_search::Error> {
    recordhunt_search::prepare(&puzzle.algorithms(), plan)
}

/// Who and what made a solution, for the formats that have room to say so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credit {
    pub author: Option<String>,
    pub source: Option<String>,
    pub description: Option<String>,
}

/// A solution as a file presents it, before any referee has seen it.
#[derive(Clone)]
pub struct Claim {
    /// The puzzles that the file may mean, strictest first. Most formats name exactly one.
    pub puzzles: Vec<Arc<dyn Puzzle>>,
    pub solution: Solution,
    pub score: Option<Score>,
    pub credit: Credit,
}
