//! The algorithms that work on each variant, and the settings that suit it.

#[cfg(test)]
mod tests;

use recordhunt_search::{Algorithm, Opening, Plan, exhaustive, mc, nested, nrpa};

use super::board::Solitaire;
use super::mend;
use super::rules::Variant;
use super::tree::Grids;

pub(super) fn algorithms(variant: Variant) -> Vec<Algorithm> {
    let anneal = annealing(variant);
    if variant.free {
        return vec![anneal];
    }
    let game = move |plan: &Plan| Solitaire::new(variant, plan.kernel);
    let exhaustive = exhaustive::algorithm(move |plan| Opening::new(game(plan), plan).map(Grids)).taking_count();
    vec![anneal, nrpa::algorithm(game), nested::nmcs(game), nested::reflexive(game), mc::algorithm(game), exhaustive]
}

fn annealing(variant: Variant) -> Algorithm {
    let anneal = mend::algorithm(variant);
    let raced: &[_] = &[("sweep", 15_000.0), ("race", 0.4), ("patience", 6.0), ("chains", 0.5)];
    // A short game reaches its family's best within one sweep, so all that counts is how many families are tried.
    let once: &[_] = &[("patience", 0.0), ("restarts", 0.0), ("children", 8.0), ("nearby", 0.0)];
    let tunings: [&[(&str, f64)]; 3] = match variant {
        Variant { free: true, touching: true, .. } => [raced, &[("window", 8.0), ("restarts", 0.6)], &[]],
        Variant { free: true, .. } => [raced, &[("window", 4.0)], &[]],
        // A long game goes on improving for millions of children, but only in a good family.
        Variant::FIVE_T => [raced, &[("window", 10.0)], &[]],
        Variant::FIVE_D => [
            once,
            &[("sweep", 30_000.0), ("window", 4.0), ("slack", 1.5), ("choices", 8.0), ("bans", 2.0), ("chains", 0.8)],
            &[("drift", 5.0), ("spread", 16.0)],
        ],
        _ => [once, &[("sweep", 20_000.0), ("window", 3.0), ("choices", 6.0)], &[]],
    };
    tunings.concat().into_iter().fold(anneal, |anneal, (name, default)| anneal.tuned(name, default))
}
