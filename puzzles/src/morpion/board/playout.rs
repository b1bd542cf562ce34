//! A playout in which a [`Player`] chooses among the legal moves.

use recordhunt_search::Rng;

use super::Board;
use super::grid::{Move, Shape, Windows};
use crate::morpion::kernel::{Lanes, SLOTS, Slots};

pub(super) trait Player {
    /// Chooses among more legal moves than there are slots.
    fn choose_listed(&mut self, legal: &[Move]) -> usize;

    /// Chooses one of the `alive` slots.
    fn choose(&mut self, slots: &Slots, alive: u32) -> u32;

    fn played(&mut self, mv: Move);
}

#[inline(always)]
pub(super) fn play_out(lanes: impl Lanes, shape: &Shape, board: &mut Board, player: &mut impl Player) {
    while !board.legal.is_empty() {
        if board.legal.len() > SLOTS {
            let mv = board.legal[player.choose_listed(&board.legal)];
            player.played(mv);
            board.play(shape, mv);
        } else {
            play_in_slots(lanes, shape, board, player);
        }
    }
}

/// Plays until the game ends or the legal moves outgrow the slots.
#[inline(always)]
fn play_in_slots(lanes: impl Lanes, shape: &Shape, board: &mut Board, player: &mut impl Player) {
    let (mut slots, mut windows) = (Slots::new(), Windows::default());
    (0..).zip(&board.legal).for_each(|(slot, &mv)| slots.set(slot, mv));
    let mut alive = u32::MAX >> (SLOTS - board.legal.len());
    board.legal.clear();
    let mut played = 0;
    while alive != 0 {
        let mv = slots.get(player.choose(&slots, alive));
        let died = lanes.conflicts(&slots, shape, mv) & alive;
        let (mut births, _) = board.grid.play(shape, mv, &mut windows);
        played += 1;
        player.played(mv);
        alive ^= died;
        while let Some(born) = births.next() {
            if alive == u32::MAX {
                board.legal.extend((0..SLOTS as u32).map(|slot| slots.get(slot)).chain([born]).chain(births));
                alive = 0;
                break;
            }
            slots.set(alive.trailing_ones(), born);
            alive |= alive + 1;
        }
    }
    board.score += played;
}

/// Small draws, several from each random word.
pub(super) struct Dice<'a> {
    rng: &'a mut Rng,
    word: u64,
    throws: u32,
}

impl<'a> Dice<'a> {
    /// A throw of up to 32 sides uses five bits, so the last of these still has 29 to itself.
    const THROWS_PER_WORD: u32 = 8;

    #[inline(always)]
    pub(super) fn new(rng: &'a mut Rng) -> Self {
        Dice { rng, word: 0, throws: 0 }
    }

    #[inline(always)]
    fn throw(&mut self, sides: u32) -> u32 {
        if self.throws.is_multiple_of(Self::THROWS_PER_WORD) {
            self.word = self.rng.bits();
        }
        let product = u128::from(self.word) * u128::from(sides);
        (self.word, self.throws) = (product as u64, self.throws + 1);
        (product >> 64) as u32
    }
}

pub(super) struct Uniform<'a, L> {
    pub(super) lanes: L,
    pub(super) dice: Dice<'a>,
    pub(super) moves: &'a mut Vec<Move>,
}

impl<L: Lanes> Player for Uniform<'_, L> {
    #[inline(always)]
    fn choose_listed(&mut self, legal: &[Move]) -> usize {
        self.dice.rng.below(legal.len())
    }

    #[inline(always)]
    fn choose(&mut self, _slots: &Slots, alive: u32) -> u32 {
        self.lanes.nth_bit(alive, self.dice.throw(alive.count_ones()))
    }

    #[inline(always)]
    fn played(&mut self, mv: Move) {
        self.moves.push(mv);
    }
}
