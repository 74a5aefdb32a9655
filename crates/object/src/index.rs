//! The hash index of a list whose entries stay in the order in which they were added, as properties and a `Map`'s do.
//!
//! It is open addressing with linear probing. An index is at most half full, so a search reads one cache line as a rule,
//! and is short enough to inline.

use std::cell::Cell;
use std::num::NonZeroU32;

/// A place in an index. All zeros is an empty one.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Link {
    /// It is kept so that neither growing nor a mismatch has to touch the keys.
    hash: Option<NonZeroU32>,
    position: u32,
}

/// A view of links. Their number is a power of two, and the high bits of a hash choose among them.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a>(pub &'a [Cell<Link>]);

impl Index<'_> {
    /// How many links an index of `count` entries takes.
    pub fn size_for(count: usize) -> usize {
        (2 * count).next_power_of_two()
    }

    #[inline(always)]
    fn home(self, hash: NonZeroU32) -> usize {
        ((u64::from(hash.get()) * self.0.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(self, place: usize) -> usize {
        (place + 1) & (self.0.len() - 1)
    }

    #[inline(always)]
    fn place_of(self, hash: NonZeroU32, is_match: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let mut place = self.home(hash);
        loop {
            let link = self.0.get(place)?.get();
            if link.hash == Some(hash) && is_match(link.position as usize) {
                return Some((place, link.position as usize));
            }
            link.hash?;
            place = self.after(place);
        }
    }

    /// The position of the entry with this hash that `is_match` accepts.
    #[inline(always)]
    pub fn find(self, hash: NonZeroU32, is_match: impl Fn(usize) -> bool) -> Option<usize> {
        self.place_of(hash, is_match).map(|(_, position)| position)
    }

    /// Adds an entry that it does not have, and has room for.
    #[inline]
    pub fn insert(self, hash: NonZeroU32, position: usize) {
        let mut place = self.home(hash);
        while self.0[place].get().hash.is_some() {
            place = self.after(place);
        }
        self.0[place].set(Link { hash: Some(hash), position: position as u32 });
    }

    /// Adds the entries of a part of another index.
    pub fn extend(self, links: &[Cell<Link>]) {
        for link in links.iter().map(Cell::get) {
            if let Some(hash) = link.hash {
                self.insert(hash, link.position as usize);
            }
        }
    }

    /// Drops an entry. Later links of its run move back, so that no search has to pass a gap.
    pub fn remove(self, hash: NonZeroU32, position: usize) {
        let Some((mut gap, _)) = self.place_of(hash, |other| other == position) else { return };
        let distance = |from: usize, to: usize| to.wrapping_sub(from) & (self.0.len() - 1);
        let mut place = self.after(gap);
        while let Some(hash) = self.0[place].get().hash {
            if distance(self.home(hash), place) >= distance(gap, place) {
                self.0[gap].set(self.0[place].get());
                gap = place;
            }
            place = self.after(place);
        }
        self.0[gap].take();
    }

    /// Follows the entries to their new positions.
    pub fn renumber(self, new_positions: &[u32]) {
        for link in self.0.iter().filter(|link| link.get().hash.is_some()) {
            link.update(|old| Link { position: new_positions[old.position as usize], ..old });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Few hashes, half of them at the very end, so that runs overlap and wrap around.
    fn crowded_hash(position: usize) -> NonZeroU32 {
        NonZeroU32::new([1, 1 << 27, 30 << 27, u32::MAX][position % 4]).unwrap()
    }

    #[test]
    fn removal_leaves_every_other_entry_within_reach() {
        for stride in [1, 3, 5, 7, 11, 15] {
            let links = vec![Cell::default(); Index::size_for(16)];
            let index = Index(&links);
            (0..16).for_each(|position| index.insert(crowded_hash(position), position));
            let mut is_present = [true; 16];
            for removed in (0..16).map(|step| step * stride % 16) {
                index.remove(crowded_hash(removed), removed);
                is_present[removed] = false;
                let is_found = |position| index.find(crowded_hash(position), |other| other == position).is_some();
                assert_eq!(std::array::from_fn(is_found), is_present);
            }
        }
    }
}
