//! A best-fit allocator of runs of consecutive units, which serves both heap blocks and machine code.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Runs {
    /// Units that were never handed out.
    untouched: Range<u32>,
    /// The length of each free run, by its start. Neighbours are always merged.
    by_start: BTreeMap<u32, u32>,
    by_length: BTreeSet<(u32, u32)>,
}

impl Runs {
    pub fn new(units: Range<u32>) -> Self {
        Self { untouched: units, by_start: BTreeMap::new(), by_length: BTreeSet::new() }
    }

    /// The first unit that was never handed out.
    pub fn frontier(&self) -> u32 {
        self.untouched.start
    }

    pub fn longest(&self) -> u32 {
        self.by_length.last().map_or(0, |&(length, _)| length).max(self.untouched.len() as u32)
    }

    /// The free runs, in the order in which single units are taken from them.
    pub fn free_runs(&self) -> impl Iterator<Item = Range<u32>> {
        self.by_length.iter().map(|&(length, start)| start..start + length)
    }

    pub fn take(&mut self, length: u32) -> Option<u32> {
        if let Some(&(found, start)) = self.by_length.range((length, 0)..).next() {
            self.remove(start, found);
            if found > length {
                self.insert(start + length, found - length);
            }
            return Some(start);
        }
        let last = self.by_start.last_key_value().map(|(&start, &length)| (start, length));
        let (start, reused) =
            last.filter(|(start, length)| start + length == self.frontier()).unwrap_or((self.frontier(), 0));
        if length > self.untouched.end - start {
            return None;
        }
        self.remove(start, reused);
        self.untouched.start = start + length;
        Some(start)
    }

    /// Frees a run, and returns it merged with its free neighbours.
    pub fn give_back(&mut self, mut run: Range<u32>) -> Range<u32> {
        if let Some((&start, &length)) = self.by_start.range(..run.start).next_back()
            && start + length == run.start
        {
            self.remove(start, length);
            run.start = start;
        }
        if let Some(&length) = self.by_start.get(&run.end) {
            self.remove(run.end, length);
            run.end += length;
        }
        self.insert(run.start, run.len() as u32);
        run
    }

    fn insert(&mut self, start: u32, length: u32) {
        self.by_start.insert(start, length);
        self.by_length.insert((length, start));
    }

    fn remove(&mut self, start: u32, length: u32) {
        self.by_start.remove(&start);
        self.by_length.remove(&(length, start));
    }
}
