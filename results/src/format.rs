//! The files that a solution can be written as.

use std::fmt::Display;
use std::path::Path;

use recordhunt_puzzles::scene::Scene;
use recordhunt_puzzles::{Error, Puzzle};

use crate::embedded::{MSR_ID, MSR_KEYWORD, OWN_KEY};
use crate::picture::{self, Caption, Drawing, escape, shorten};
use crate::{SolutionFile, score_in_words, standing};

/// An ES module that exports `Player`, which steps through a [`Drawing`].
pub const PLAYER_JS: &str = include_str!("../web/player.js");
/// The player's looks, and the colours and controls that every page shares.
pub const PLAYER_CSS: &str = include_str!("../web/player.css");

const LONGEST_NOTE: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    /// One of [`Puzzle::formats`].
    Community(&'static str),
    Svg,
    Png,
    Gif,
    Html,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// The format has no way to hold this solution.
    #[error(transparent)]
    Unsuitable(#[from] Error),
    #[error("the picture could not be made: {0}")]
    Picture(String),
}

impl RenderError {
    pub(crate) fn new(cause: impl Display) -> Self {
        RenderError::Picture(cause.to_string())
    }
}

impl Format {
    pub fn all(puzzle: &dyn Puzzle) -> Vec<Format> {
        let community = puzzle.formats().iter().map(|extension| Format::Community(extension));
        [Format::Json]
            .into_iter()
            .chain(community)
            .chain([Format::Svg, Format::Png, Format::Gif, Format::Html])
            .collect()
    }

    pub fn for_path(path: &Path, puzzle: &dyn Puzzle) -> Result<Format, Error> {
        Format::for_extension(&path.extension().unwrap_or_default().to_string_lossy(), puzzle)
    }

    pub fn for_extension(extension: &str, puzzle: &dyn Puzzle) -> Result<Format, Error> {
        let (formats, extension) = (Format::all(puzzle), extension.to_lowercase());
        formats.iter().copied().find(|format| format.extension() == extension).ok_or_else(|| {
            let known: Vec<String> = formats.iter().map(|format| format!(".{}", format.extension())).collect();
            let fault = match puzzle.unwritable(&extension) {
                Some(reason) => reason,
                None if extension.is_empty() => "its extension must say the format".to_owned(),
                None => format!("{} cannot be written as .{extension}", puzzle.name()),
            };
            Error(format!("{fault}; use one of {}", known.join(" ")))
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Format::Json => "json",
            Format::Community(extension) => extension,
            Format::Svg => "svg",
            Format::Png => "png",
            Format::Gif => "gif",
            Format::Html => "html",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Format::Json => "application/json",
            Format::Community(_) => "text/plain; charset=utf-8",
            Format::Svg => "image/svg+xml",
            Format::Png => "image/png",
            Format::Gif => "image/gif",
            Format::Html => "text/html; charset=utf-8",
        }
    }

    pub fn render(self, puzzle: &dyn Puzzle, file: &SolutionFile) -> Result<Vec<u8>, RenderError> {
        let drawing = || Drawing::new(&puzzle.scene(file.solution()));
        let captioned = || drawing().captioned(caption(puzzle, file));
        Ok(match self {
            Format::Json => (file.to_json() + "\n").into_bytes(),
            Format::Community(extension) => puzzle.write(extension, file.solution(), &file.credit())?.into_bytes(),
            Format::Svg => captioned().svg_with(&metadata(puzzle, file)).into_bytes(),
            Format::Png => {
                let msr = msr(puzzle, file).map(|msr| (MSR_KEYWORD, msr));
                picture::png(&captioned(), Some((OWN_KEY, file.to_json())), msr)?
            }
            Format::Gif => picture::gif(&captioned())?,
            Format::Html => page(&caption(puzzle, file), &drawing().svg_with(&metadata(puzzle, file))).into_bytes(),
        })
    }

    /// A still picture of a scene as it stands after `step`. It carries no solution, and so gives none away.
    pub fn render_step(self, title: String, mut scene: Scene, step: u32) -> Result<Vec<u8>, RenderError> {
        scene.points.retain(|point| point.step <= step);
        scene.lines.retain(|line| line.step <= step);
        scene.last_step = scene.last_step.min(step);
        let notes = (step > 0).then(|| format!("After step {}", scene.last_step)).into_iter().collect();
        let drawing = Drawing::new(&scene).captioned(Caption { title, notes });
        match self {
            Format::Svg => Ok(drawing.svg().into_bytes()),
            Format::Png => picture::png(&drawing, None, None),
            _ => Err(Error("a single step can be written only as .svg or .png".to_owned()).into()),
        }
    }
}

fn caption(puzzle: &dyn Puzzle, file: &SolutionFile) -> Caption {
    let score = file.solution().score;
    let unfinished = file.solution().moves_left.filter(|&left| left > 0).map(|_| "unfinished".to_owned());
    let facts = [Some(puzzle.name()), standing(puzzle, score, file.known_record), unfinished];
    let finder = file.found.as_ref().filter(|found| !found.seed.is_empty()).map(|found| {
        let day = found.at.split('T').next().filter(|day| !day.is_empty()).map(|day| format!(" · {day}"));
        let grown = if found.from.is_empty() { "" } else { ", from a known solution" };
        format!("recordhunt, {}, seed {}{grown}{}", found.algo, found.seed, day.unwrap_or_default())
    });
    let join = |parts: &[Option<String>]| parts.iter().flatten().cloned().collect::<Vec<_>>().join(" · ");
    let notes = [join(&facts), join(&[file.author.clone(), finder])];
    Caption { title: score_in_words(puzzle, score), notes: notes.into_iter().filter(|note| !note.is_empty()).collect() }
}

/// The `morpion-solitaire` program opens pictures that carry this.
fn msr(puzzle: &dyn Puzzle, file: &SolutionFile) -> Option<String> {
    puzzle.write("msr", file.solution(), &file.credit()).ok().map(|msr| msr.trim_end().to_owned())
}

fn metadata(puzzle: &dyn Puzzle, file: &SolutionFile) -> String {
    // XML has no way to write these two, but JSON has.
    let json = file.to_json().replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff");
    let msr = msr(puzzle, file).map(|msr| format!("<metadata id=\"{MSR_ID}\">{msr}</metadata>\n"));
    format!("<metadata id=\"{OWN_KEY}\">{}</metadata>\n{}", escape(&json), msr.unwrap_or_default())
}

fn page(Caption { title, notes }: &Caption, svg: &str) -> String {
    let notes: String = notes.iter().map(|note| format!("<p>{}</p>", escape(&shorten(note, LONGEST_NOTE)))).collect();
    format!(
        include_str!("../web/replay.html"),
        title = escape(title),
        notes = notes,
        svg = svg,
        style = PLAYER_CSS,
        script = PLAYER_JS
    )
}
