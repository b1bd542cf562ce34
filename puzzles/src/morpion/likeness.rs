//! How alike two games are: the share of their dots that coincide, under the best symmetry.

use super::rules::{Dot, Game, Variant};

/// Dots further from a game's middle than half of this are not compared. No game that hangs together has any.
const SIDE: i32 = 64;
/// Free games are laid middle on middle, and then shifted by up to this much. Alike games have their middles close.
const MOST_SHIFT: i32 = 2;

type Rows = [u64; SIDE as usize];

/// The shared dots over those of the larger game. A cross does not count, as all games from it would share that.
pub(super) fn likeness(variant: Variant, a: &Game, b: &Game) -> f64 {
    let dots = |game: &Game| -> Vec<Dot> {
        let starts = if variant.free { game.starting_dots(variant) } else { Vec::new() };
        starts.into_iter().chain(game.moves.iter().map(|mv| mv.dot())).collect()
    };
    let (a, b, reach) = (dots(a), dots(b), if variant.free { MOST_SHIFT } else { 0 });
    let below = lay(variant, &a);
    let shared = (0..8).flat_map(|symmetry| {
        let above = lay(variant, &b.iter().map(|&dot| variant.images(dot)[symmetry]).collect::<Vec<_>>());
        let shifts = (-reach..=reach).flat_map(move |dx| (-reach..=reach).map(move |dy| (dx, dy)));
        shifts.map(move |shift| overlap(&below, &above, shift))
    });
    f64::from(shared.max().unwrap_or(0)) / a.len().max(b.len()).max(1) as f64
}

fn lay(variant: Variant, dots: &[Dot]) -> Rows {
    // The median, because a spare starting dot may lie anywhere.
    let middle = |mut along: Vec<i32>| {
        let half = along.len() / 2;
        if variant.free { *along.select_nth_unstable(half).1 } else { variant.extent() / 2 }
    };
    let (xs, ys) = dots.iter().copied().unzip();
    let (left, top, mut rows) = (middle(xs) - SIDE / 2, middle(ys) - SIDE / 2, [0; SIDE as usize]);
    for (x, y) in dots.iter().map(|&(x, y)| (x - left, y - top)) {
        if (0..SIDE).contains(&x) && (0..SIDE).contains(&y) {
            rows[y as usize] |= 1 << x;
        }
    }
    rows
}

fn overlap(below: &Rows, above: &Rows, (dx, dy): Dot) -> u32 {
    let pairs = below[dy.max(0) as usize..].iter().zip(&above[(-dy).max(0) as usize..]);
    pairs.map(|(below, above)| (below >> dx.max(0) & above >> (-dx).max(0)).count_ones()).sum()
}

#[cfg(test)]
mod tests {
    use recordhunt_search::{Game as _, Kernel, Rng};

    use super::*;
    use crate::morpion::board::Solitaire;
    use crate::morpion::rules::Move;

    fn random_game(seed: u64) -> Game {
        let (game, mut moves) = (Solitaire::new(Variant::FIVE_T, Kernel::Auto), Vec::new());
        game.random_playout(&mut game.start(), &mut Rng::new(seed), &mut moves);
        game.solution(&moves)
    }

    /// Only the dots are moved, as only they are compared.
    fn moved(game: &Game, to: impl Fn(Dot) -> Dot) -> Game {
        let start = Some(Variant::FIVE_T.cross().into_iter().map(&to).collect());
        Game {
            start,
            moves: game.moves.iter().map(|&mv| Move { x: to(mv.dot()).0, y: to(mv.dot()).1, ..mv }).collect(),
        }
    }

    #[test]
    fn a_game_is_wholly_like_its_images_and_less_like_another() {
        let (cross, free, game) = (Variant::FIVE_T, Variant::FREE[0], random_game(1));
        for symmetry in 0..8 {
            let image = |dot| cross.images(dot)[symmetry];
            assert_eq!(likeness(cross, &game, &moved(&game, image)), 1.0);
            assert_eq!(likeness(free, &game, &moved(&game, |dot| (image(dot).0 + 900, image(dot).1 - 77))), 1.0);
        }
        assert!(likeness(cross, &game, &random_game(2)) < 0.9);
    }

    #[test]
    fn half_of_a_game_is_half_like_it() {
        let game = random_game(1);
        let half = Game::from_cross(game.moves[..game.moves.len() / 2].to_vec());
        let expected = half.moves.len() as f64 / game.moves.len() as f64;
        assert_eq!([likeness(Variant::FIVE_T, &game, &half), likeness(Variant::FIVE_T, &half, &game)], [expected; 2]);
    }
}
