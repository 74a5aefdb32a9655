//! A set of registers, as a bit vector.

use smallvec::{SmallVec, smallvec};

use crate::Reg;

/// A set of the registers of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterSet {
    words: SmallVec<[u64; 2]>,
}

impl RegisterSet {
    /// An empty set with room for `register_count` registers.
    pub fn new(register_count: usize) -> Self {
        RegisterSet { words: smallvec![0; register_count.div_ceil(64)] }
    }

    #[inline]
    pub fn contains(&self, register: Reg) -> bool {
        self.words[register.index() / 64] & bit(register) != 0
    }

    #[inline]
    pub fn insert(&mut self, register: Reg) {
        self.words[register.index() / 64] |= bit(register);
    }

    #[inline]
    pub fn remove(&mut self, register: Reg) {
        self.words[register.index() / 64] &= !bit(register);
    }

    /// Adds every register of `other`.
    #[inline]
    pub fn union_with(&mut self, other: &RegisterSet) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// The registers in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = Reg> + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(nonzero(word), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| Reg((index * 64) as u16 + bits.trailing_zeros() as u16))
        })
    }
}

fn bit(register: Reg) -> u64 {
    1 << (register.0 % 64)
}
