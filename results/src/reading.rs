//! From any file that a user brings to the solutions in it.

use std::path::Path;
use std::sync::Arc;

use recordhunt_puzzles::{Claim, Error, Illegal, Puzzle, Refereed, catalogue, input, referee};
use recordhunt_search::Score;
use serde_json::value::RawValue;

use crate::solution_file::Notes;
use crate::{SolutionFile, embedded};

/// One solution as a file presents it, before any referee has seen it.
#[derive(Clone)]
pub struct Entry {
    /// The file's path, and `#3` after it for the third of several.
    pub origin: String,
    pub claim: Claim,
    notes: Notes,
}

/// A legal solution from a file.
#[derive(Clone)]
pub struct Loaded {
    pub origin: String,
    pub puzzle: Arc<dyn Puzzle>,
    /// It has the true score, whatever the file claimed.
    pub file: SolutionFile,
}

impl Loaded {
    /// Its origin with no folders, which mean nothing on another machine and may be private.
    pub fn name(&self) -> String {
        Path::new(&self.origin).file_name().map_or(self.origin.clone(), |name| name.display().to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Unreadable(#[from] Error),
    #[error("{origin}: illegal in {puzzle}: {cause}")]
    Illegal { origin: String, puzzle: String, cause: Illegal },
}

/// Reads and referees every solution in a file, of which there is at least one. They are held to the rules of `puzzle`
/// if one is given, and otherwise to those that the file names.
pub fn load(path: &Path, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Vec<Loaded>, LoadError> {
    read(path, puzzle)?.iter().map(Entry::referee).collect()
}

/// Like [`load`], for the best solution alone: the first of those that tie.
pub fn load_best(path: &Path, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Loaded, LoadError> {
    let better = |best: Loaded, next: Loaded| {
        let comparable = next.puzzle.name() == best.puzzle.name();
        let beats = next.puzzle.better().beats(next.file.solution().score, best.file.solution().score);
        if comparable && beats { next } else { best }
    };
    Ok(load(path, puzzle)?.into_iter().reduce(better).expect("a file with no solution is an error"))
}

/// Like [`load`], but referees nothing.
pub fn read(path: &Path, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Vec<Entry>, Error> {
    parse(&path.display().to_string(), &input::read_bytes(path)?, puzzle)
}

/// Like [`read`], for a file that is already in memory.
pub fn parse(name: &str, bytes: &[u8], puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Vec<Entry>, Error> {
    let claims = embedded::text_of(bytes).and_then(|text| read_text(&text, puzzle));
    let claims = claims.map_err(|cause| Error(format!("{name}: {cause}")))?;
    let several = claims.len() > 1;
    let entries = (1..).zip(claims).map(|(number, (mut claim, mut notes))| {
        if let Some(named) = puzzle {
            if !claim.puzzles.iter().any(|own| own.name() == named.name() && own.data() == named.data()) {
                // A score or a proof under other rules says nothing under these.
                claim.score = None;
                notes = notes.without_results();
            }
            claim.puzzles = vec![Arc::clone(named)];
        }
        Entry { origin: if several { format!("{name}#{number}") } else { name.to_owned() }, claim, notes }
    });
    Ok(entries.collect())
}

impl Entry {
    /// Referees it by the strictest of its puzzles that allows it, or else says why the most lenient does not.
    pub fn referee(&self) -> Result<Loaded, LoadError> {
        let mut refusal = Error(format!("{}: it names no puzzle; give one with --puzzle", self.origin)).into();
        for puzzle in &self.claim.puzzles {
            let (origin, name) = (self.origin.clone(), puzzle.name());
            refusal = match referee(&**puzzle, &self.claim.solution, None) {
                Ok(solution) => return Ok(self.loaded(puzzle, solution)),
                Err(Illegal::Malformed(cause)) => Error(format!("{origin}: not a solution to {name}: {cause}")).into(),
                Err(cause) => LoadError::Illegal { origin, puzzle: name, cause },
            };
        }
        Err(refusal)
    }

    /// The score that the file claims, if that is not the true one.
    pub fn false_score(&self, solution: &Refereed) -> Option<Score> {
        self.claim.score.filter(|&claimed| claimed != solution.score)
    }

    fn loaded(&self, puzzle: &Arc<dyn Puzzle>, solution: Refereed) -> Loaded {
        let notes = self.notes.clone();
        let notes = if self.false_score(&solution).is_some() { notes.without_results() } else { notes };
        let file = SolutionFile::new(&**puzzle, solution).with_notes(notes, self.claim.credit.clone());
        Loaded { origin: self.origin.clone(), puzzle: Arc::clone(puzzle), file }
    }
}

fn read_text(text: &str, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Vec<(Claim, Notes)>, Error> {
    let claims = match text.trim_start().chars().next() {
        None => return Err(Error("it is empty".to_owned())),
        Some('{') => read_json(text, puzzle)?,
        Some(_) => read_foreign(text, puzzle).transpose()?.unwrap_or_default(),
    };
    if claims.is_empty() {
        let (number, line) = (1..).zip(text.lines()).find(|(_, line)| !line.trim().is_empty()).unwrap_or((1, ""));
        let start: String = line.trim().chars().take(30).collect();
        let hint = if puzzle.is_none() { "; if the file does not name its puzzle, give --puzzle" } else { "" };
        return Err(Error(format!("line {number}: {start:?} begins no solution in a format that we read{hint}")));
    }
    Ok(claims)
}

fn read_foreign(text: &str, puzzle: Option<&Arc<dyn Puzzle>>) -> Option<Result<Vec<(Claim, Notes)>, Error>> {
    let with_notes = |claims: Vec<Claim>| claims.into_iter().map(|claim| (claim, Notes::default())).collect();
    catalogue::read(text, puzzle).map(|claims| claims.map(with_notes))
}

/// Reads one object or several in a row, as `--json` prints them.
fn read_json(text: &str, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Vec<(Claim, Notes)>, Error> {
    let mut claims = Vec::new();
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let (mut line, mut counted) = (1, 0);
    while let Some(object) = objects.next() {
        let object = object.map_err(|cause| {
            let fault = if cause.is_eof() { "cut off" } else { "damaged" };
            Error(format!("the JSON is {fault}: {cause}"))
        })?;
        let start = objects.byte_offset() - object.get().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        if claims.len() >= input::MOST_SOLUTIONS {
            return Err(input::too_many_solutions(line));
        }
        // A lone object is read with the lines above it, so that errors within it give the file's line numbers.
        let alone = claims.is_empty() && text[objects.byte_offset()..].trim().is_empty();
        let json = if alone { text } else { object.get() };
        let read = match Notes::read(json, puzzle) {
            Ok(Some(own)) => Ok(vec![own]),
            Ok(None) => read_foreign(json, puzzle).unwrap_or_else(|| Notes::read_bare(json, line, puzzle)),
            Err(error) => Err(error),
        };
        claims.extend(read.map_err(|cause| if alone { cause } else { Error(format!("from line {line}: {cause}")) })?);
    }
    Ok(claims)
}
