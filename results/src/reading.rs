//! From any file that a user brings to the solutions in it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use recordhunt_rules::{Catalogue, Error, Illegal, Puzzle, Refereed, Unrefereed, input, referee};
use recordhunt_search::{Score, Solution};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::embedded;
use crate::error::LoadError;
use crate::solution_file::{FORMAT, SolutionFile};

/// One solution as a file presents it, before any referee has seen it.
#[derive(Clone)]
pub struct Entry {
    /// The file's path, and `#3` after it for the third of several.
    pub origin: String,
    pub given: Unrefereed,
    /// What our own format says besides.
    said: SolutionFile<()>,
    /// It carries its puzzle's file as an earlier release kept it, and that release may have misread it.
    pub(crate) is_reread: bool,
}

/// A legal solution from a file.
#[derive(Clone)]
pub struct Loaded {
    pub origin: String,
    pub puzzle: Arc<dyn Puzzle>,
    /// It has the true score, whatever the file claimed.
    pub file: SolutionFile,
    pub caveat: Option<Caveat>,
}

/// What a file said that is not passed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    FalseScore(Score),
    /// The score that it had while its puzzle's file was misread.
    Rescored(Score),
    UnconfirmedProof,
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Caveat::FalseScore(claimed) => write!(f, "its score is not the {claimed} that it claims"),
            Caveat::Rescored(was) => write!(
                f,
                "its puzzle's file was misread when it scored {was}, so it is scored again, and any proof is dropped"
            ),
            Caveat::UnconfirmedProof => f.write_str("a replay cannot confirm its proof, so that is not repeated"),
        }
    }
}

impl Loaded {
    /// Its origin with no folders, which mean nothing on another machine and may be private.
    pub fn name(&self) -> String {
        Path::new(&self.origin).file_name().map_or(self.origin.clone(), |name| name.display().to_string())
    }

    pub fn is_of_same_puzzle(&self, other: &Loaded) -> bool {
        is_same_puzzle(&*self.puzzle, &*other.puzzle)
    }

    /// Whether the two differ only by a symmetry, or by an order of moves that does not matter.
    pub fn is_same(&self, other: &Loaded) -> bool {
        self.is_of_same_puzzle(other) && self.file.solution().identity == other.file.solution().identity
    }

    /// Credits the solution to `author`, or else says whose work it is.
    pub fn credit_to(&mut self, author: String) -> Result<(), String> {
        let credit = &mut self.file.credit;
        // A hunt's own find was credited by the same option, so that name may be put right.
        let other = credit.author.as_ref().filter(|&other| *other != author && credit.found.is_none());
        match (credit.taken_from(), other) {
            _ if credit.author.as_ref() == Some(&author) => {}
            (Some(file), _) => return Err(format!("the hunt did not find this solution, but took it from {file}")),
            (_, Some(other)) => return Err(format!("its file credits {other}")),
            (None, None) => credit.author = Some(author),
        }
        Ok(())
    }
}

pub(crate) fn is_same_puzzle(one: &dyn Puzzle, other: &dyn Puzzle) -> bool {
    one.name() == other.name() && one.data() == other.data()
}

/// Reads and referees every solution in a file, of which there is at least one. They are held to the rules of `puzzle`
/// if one is given, and otherwise to those that the file names.
pub fn load(catalogue: Catalogue, path: &Path, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Vec<Loaded>, LoadError> {
    read(catalogue, path, puzzle)?.iter().map(Entry::referee).collect()
}

/// Like [`load`], for the best solution alone: the first of those that tie.
pub fn load_best(catalogue: Catalogue, path: &Path, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Loaded, LoadError> {
    let better = |best: Loaded, next: Loaded| {
        let comparable = is_same_puzzle(&*next.puzzle, &*best.puzzle);
        let beats = next.puzzle.better().beats(next.file.solution().score, best.file.solution().score);
        if comparable && beats { next } else { best }
    };
    Ok(load(catalogue, path, puzzle)?.into_iter().reduce(better).expect("a file with no solution is an error"))
}

/// Referees a solution file that a coordinator gave. That ran the search, so its word on a proof is taken.
pub fn from_coordinator(catalogue: Catalogue, hunt: &str, json: &str) -> Result<Loaded, LoadError> {
    let entry = parse(catalogue, hunt, json.as_bytes(), None)?.remove(0);
    let mut loaded = entry.referee()?;
    if loaded.caveat.take_if(|caveat| *caveat == Caveat::UnconfirmedProof).is_some() {
        loaded.file.proved |= entry.said.proved;
        loaded.file.proved_for_prefix = entry.said.proved_for_prefix;
        loaded.file.ended_by = entry.said.ended_by;
    }
    Ok(loaded)
}

/// Like [`load`], but referees nothing.
pub fn read(catalogue: Catalogue, path: &Path, puzzle: Option<&Arc<dyn Puzzle>>) -> Result<Vec<Entry>, Error> {
    parse(catalogue, &path.display().to_string(), &input::read_bytes(path)?, puzzle)
}

/// Like [`read`], for a file that is already in memory.
pub fn parse(
    catalogue: Catalogue,
    name: &str,
    bytes: &[u8],
    puzzle: Option<&Arc<dyn Puzzle>>,
) -> Result<Vec<Entry>, Error> {
    let reader = Reader { catalogue, named: puzzle };
    let text = embedded::text_of(catalogue, bytes).and_then(|text| text.ok_or_else(|| embedded::carries_none(bytes)));
    let mut entries = text.and_then(|text| reader.text(&text)).map_err(|cause| Error(format!("{name}: {cause}")))?;
    let several = entries.len() > 1;
    for (number, entry) in (1..).zip(&mut entries) {
        entry.origin = if several { format!("{name}#{number}") } else { name.to_owned() };
        let Some(named) = puzzle else { continue };
        if !entry.given.puzzles.iter().any(|own| is_same_puzzle(&**own, &**named)) {
            // A score or a proof under other rules says nothing under these.
            entry.given.score = None;
            entry.said = SolutionFile::default();
        }
        entry.given.puzzles = vec![Arc::clone(named)];
    }
    Ok(entries)
}

impl Entry {
    fn new(given: Unrefereed) -> Self {
        Entry { origin: String::new(), given, said: SolutionFile::default(), is_reread: false }
    }

    /// Referees it by the strictest of its puzzles that allows it, or else says why the most lenient does not.
    pub fn referee(&self) -> Result<Loaded, LoadError> {
        let mut refusal = Error(format!("{}: it names no puzzle; give one with --puzzle", self.origin)).into();
        for puzzle in &self.given.puzzles {
            let (origin, name) = (self.origin.clone(), puzzle.name());
            refusal = match referee(&**puzzle, &self.given.solution, None) {
                Ok(solution) => return Ok(self.loaded(puzzle, solution)),
                Err(Illegal::Malformed(cause)) => Error(format!("{origin}: not a solution to {name}: {cause}")).into(),
                Err(cause) => LoadError::Illegal { origin, puzzle: name, cause },
            };
        }
        Err(refusal)
    }

    fn loaded(&self, puzzle: &Arc<dyn Puzzle>, solution: Refereed) -> Loaded {
        let other_score = self.given.score.filter(|&claimed| claimed != solution.score);
        let mut file = match other_score {
            Some(_) => SolutionFile::new(&**puzzle, solution),
            None => self.said.about(&**puzzle, solution),
        };
        file.credit = self.given.credit.clone();
        let loses_proof = (self.said.proved && !file.proved) || self.said.proved_for_prefix;
        let caveat = match other_score {
            Some(was) if self.is_reread => Some(Caveat::Rescored(was)),
            Some(claimed) => Some(Caveat::FalseScore(claimed)),
            None => loses_proof.then_some(Caveat::UnconfirmedProof),
        };
        Loaded { origin: self.origin.clone(), puzzle: Arc::clone(puzzle), file, caveat }
    }
}

struct Reader<'a> {
    catalogue: Catalogue,
    /// The puzzle that the user named.
    named: Option<&'a Arc<dyn Puzzle>>,
}

/// The fields that say how to read the rest, which a later format may have changed.
#[derive(Deserialize)]
struct Heading {
    format: Option<u32>,
    puzzle: Option<String>,
}

impl Reader<'_> {
    fn text(&self, text: &str) -> Result<Vec<Entry>, Error> {
        let (number, line) =
            (1..).zip(text.lines()).find(|(_, line)| !line.trim().is_empty()).ok_or(Error("it is empty".to_owned()))?;
        let entries = match text.trim_start().strip_prefix('{').map(str::trim_start) {
            // Braces also stand around lists, which have no keys.
            Some(inside) if !inside.contains(':') => self.foreign(text).unwrap_or_else(|| self.objects(text))?,
            Some(_) => self.objects(text)?,
            None => self.foreign(text).transpose()?.unwrap_or_default(),
        };
        if entries.is_empty() {
            let start: String = line.trim().chars().take(30).collect();
            let hint = if self.named.is_none() { "; if the file does not name its puzzle, give --puzzle" } else { "" };
            return Err(Error(format!("line {number}: {start:?} begins no solution in a format that we read{hint}")));
        }
        Ok(entries)
    }

    fn foreign(&self, text: &str) -> Option<Result<Vec<Entry>, Error>> {
        self.catalogue.read(text, self.named).map(|all| Ok(all?.into_iter().map(Entry::new).collect()))
    }

    /// Reads one JSON object or several in a row, as `--json` prints them.
    fn objects(&self, text: &str) -> Result<Vec<Entry>, Error> {
        let mut entries = Vec::new();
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
            if entries.len() >= input::MOST_SOLUTIONS {
                return Err(input::too_many_solutions(line));
            }
            // A lone object is read with the lines above it, so that errors within it give the file's line numbers.
            let alone = entries.is_empty() && text[objects.byte_offset()..].trim().is_empty();
            let read = self.object(if alone { text } else { object.get() }, line);
            entries
                .extend(read.map_err(|cause| if alone { cause } else { Error(format!("from line {line}: {cause}")) })?);
        }
        Ok(entries)
    }

    /// Reads an object that starts on `line`: our own file, another program's, or a bare `{"moves":[…]}`.
    fn object(&self, json: &str, line: usize) -> Result<Vec<Entry>, Error> {
        let Heading { format, puzzle: name } = fields(json)?;
        if let Some(format) = format.filter(|&format| format > FORMAT) {
            let remedy = "upgrade recordhunt to read it";
            let cause = format!("it is in format {format}, and this version reads up to {FORMAT}; {remedy}");
            return Err(at_field(json, "format", cause));
        }
        if let Some(foreign) = name.is_none().then(|| self.foreign(json)).flatten() {
            return foreign;
        }
        let mut said: SolutionFile<()> = fields(json)?;
        let data = said.puzzle_data.take();
        // Restoring opens no file. A solution from someone else could otherwise have us publish any of the user's.
        let restore =
            |name: String| self.catalogue.restore(&name, data.as_deref().or(self.named.and_then(|it| it.data())));
        let own = match (name.map(restore), self.named) {
            (Some(Ok(own)), _) => Some(own),
            // The user's word for the puzzle stands in for a name that we do not know.
            (Some(Err(_)), Some(_)) => None,
            (Some(Err(cause)), None) => {
                return Err(at_field(json, "puzzle", format!("{cause}; to name its puzzle yourself, give --puzzle")));
            }
            (None, Some(named)) => Some(Arc::clone(named)),
            (None, None) => return Err(Error(format!("line {line}: the JSON names no puzzle; give --puzzle"))),
        };
        let is_reread =
            format.is_some() && data.is_some() && own.as_ref().is_some_and(|own| own.data() != data.as_deref());
        let (solution, credit) = (Solution::from_json(json), fields(json)?);
        let given = Unrefereed { puzzles: own.into_iter().collect(), solution, score: said.score, credit };
        Ok(vec![Entry { said, is_reread, ..Entry::new(given) }])
    }
}

fn fields<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|cause| Error(format!("not a solution file: {cause}")))
}

fn at_field(json: &str, field: &str, cause: impl fmt::Display) -> Error {
    let key = format!("\"{field}\"");
    Error(format!("line {}: {cause}", json.lines().position(|line| line.contains(&key)).unwrap_or(0) + 1))
}
