//! Bans lines that stand in one another's way, so that one repair can rearrange them all.

use recordhunt_search::Rng;

use super::parent::{FIXED, NONE, Parent};
use super::set::Set;
use super::sheet::{cell_along, line_through};

/// Longer chains are seldom repaired.
const MOST_LINKS: usize = 3;
/// Of the 20 lines through a dot. More tries found more links, but no better games.
const TRIES_PER_LINK: usize = 6;

/// Bans a move, and the lines that keep another line from making its dot, and so on from one of those.
#[inline(always)]
pub(super) fn chain(parent: &Parent, first: u8, rng: &mut Rng) -> Set {
    let (mut banned, mut last) = (Set::of(first), first);
    for _ in 0..1 + rng.below(MOST_LINKS) {
        let mut next = NONE;
        for rival in rivals_of_substitute(parent, last, rng) {
            if rival != NONE && !banned.has(rival) {
                (banned, next) = (banned | Set::of(rival), rival);
            }
        }
        if next == NONE {
            break;
        }
        last = next;
    }
    banned
}

/// The parent's lines in the way of another that could make a move's dot from dots that do not depend on it.
#[inline(always)]
fn rivals_of_substitute(parent: &Parent, number: u8, rng: &mut Rng) -> [u8; 2] {
    let (cell, later, length) = (parent.cell(number), parent.dependents(number), parent.variant.length as usize);
    for _ in 0..TRIES_PER_LINK {
        let (direction, place) = (rng.below(4), rng.below(length));
        let line = line_through(cell, direction, place);
        let mut is_ready = true;
        for index in 0..length {
            let dot = parent.number_at(cell_along(line, index));
            is_ready &= (dot != NONE) & ((index == place) | !later.has(dot));
        }
        let [first, last] = parent.rivals(line);
        let is_parents = first == last && first != NONE;
        if is_ready && !is_parents && first != FIXED && last != FIXED {
            return [first, last];
        }
    }
    [NONE; 2]
}
