//! Morpion Solitaire: add a dot, draw a line through it, and go on for as long as you can.

mod board;
mod by_hand;
mod drawing;
mod evidence;
mod formats;
mod kernel;
mod likeness;
mod mend;
mod overlap;
mod records;
mod referee;
mod rules;
mod searches;
mod self_check;
mod tree;

use std::sync::Arc;

use recordhunt_search::{Algorithm, Better, Solution};

use self::rules::Variant;
pub(crate) use self::self_check::self_check;
use crate::catalogue::{Family, Files};
use crate::scene::Scene;
use crate::{Credit, Error, Evidence, Illegal, Overlap, Puzzle, Record, Refereed, Situation, Verdict};

pub(crate) const FAMILY: Family = Family {
    title: "Morpion Solitaire",
    about: "Add a dot and draw a line of 5 (or 4) through it. Lines of one direction may touch in T, but not in D.",
    syntax: "morpion:5T|5D|4T|4D, morpion:5T|5D:free",
    examples: &["morpion:5T", "morpion:5D", "morpion:4T", "morpion:4D", "morpion:5T:free", "morpion:5D:free"],
    generator: None,
    open,
    read: formats::read,
};

fn open(name: &str, _files: Files) -> Option<Result<Arc<dyn Puzzle>, Error>> {
    let (family, variant) = name.split_once(':')?;
    let variant = Variant::parse(variant).filter(|_| family.eq_ignore_ascii_case("morpion"))?;
    Some(Ok(Arc::new(Morpion(variant))))
}

struct Morpion(Variant);

impl Puzzle for Morpion {
    fn name(&self) -> String {
        format!("morpion:{}", self.0)
    }

    fn better(&self) -> Better {
        Better::Higher
    }

    fn unit(&self) -> &'static str {
        "lines"
    }

    fn records(&self) -> Vec<Record> {
        records::records(self.0)
    }

    fn judge(&self, solution: &Solution) -> Result<Verdict, Illegal> {
        referee::judge(self.0, &solution.decode()?)
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        searches::algorithms(self.0)
    }

    fn scene(&self, solution: &Refereed) -> Scene {
        drawing::scene(self.0, &solution.solution.decode().unwrap_or_default())
    }

    fn variants(&self) -> Vec<Arc<dyn Puzzle>> {
        let free = Variant::FREE.into_iter().rev().filter(|_| self.0.free);
        formats::variants(self.0.length).into_iter().chain(free.map(formats::puzzle)).collect()
    }

    fn formats(&self) -> &'static [&'static str] {
        formats::extensions(self.0)
    }

    fn unwritable(&self, format: &str) -> Option<String> {
        formats::unwritable(self.0, format)
    }

    fn write(&self, format: &str, solution: &Refereed, credit: &Credit) -> Result<String, Error> {
        formats::write(self.0, format, solution, credit)
    }

    fn evidence(&self, solution: &Refereed) -> Option<Evidence> {
        Some(evidence::evidence(self.0, &solution.solution.decode().ok()?))
    }

    fn overlap(&self, ours: &Refereed, theirs: &Refereed) -> Option<Overlap> {
        Some(overlap::overlap(self.0, &ours.solution.decode().ok()?, &theirs.solution.decode().ok()?))
    }

    fn situation(&self, opening: &Solution) -> Option<Result<Situation, Illegal>> {
        Some(opening.decode().map_err(Illegal::from).and_then(|game| by_hand::situation(self.0, &game)))
    }
}
