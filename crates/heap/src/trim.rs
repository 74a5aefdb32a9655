//! Giving memory back to the system: free blocks, and the empty pages of blocks that have few cells.

use crate::block::{ALL_PAGES, BLOCK_SIZE, PAGE_SIZE};
use crate::space::Space;

/// Sparse blocks are left alone while the gaps in all blocks come to less than this plus a quarter of the old cells.
const GAP_ALLOWANCE: usize = 24 << 20;
/// A size class keeps the sparse blocks that it would fill in this many collections, at its latest rate.
const KEPT_PERIODS: usize = 16;
/// A call of the system costs about as much as freeing this many bytes.
const BYTES_PER_CALL: usize = 16 << 10;
/// The most that a short pause gives back, in bytes and calls. The rest waits for the next.
pub(crate) const SHORT_PAUSE_BUDGET: usize = 64 << 20;

impl Space {
    /// Gives back what will not be needed soon, which is all but `keep` bytes of the free blocks, within a budget.
    pub(crate) fn trim(&mut self, keep: usize, mut budget: usize) {
        if self.has_surplus {
            self.has_surplus = !self.trim_free_blocks(keep, &mut budget);
        }
        let gaps = (self.used_blocks * BLOCK_SIZE).saturating_sub(self.old_bytes);
        let is_wasteful = gaps > GAP_ALLOWANCE + self.old_bytes / 4;
        for class in 0..self.classes.len() {
            let blocks = &mut self.classes[class];
            let spare = blocks.recyclable.len().saturating_sub(KEPT_PERIODS * std::mem::take(&mut blocks.taken));
            while is_wasteful && budget > 0 && self.classes[class].trimmed < spare {
                let blocks = &mut self.classes[class];
                let index = blocks.recyclable[blocks.trimmed];
                blocks.trimmed += 1;
                self.trim_sparse_block(index, &mut budget);
            }
        }
    }

    /// The free bytes that share a page with a cell, in the blocks that were trimmed and have not been used since.
    pub(crate) fn stranded_bytes(&self) -> usize {
        let stranded = |&index: &u32| {
            let block = self.region.block(index);
            let resident = block.resident.get().count_ones() as usize * PAGE_SIZE;
            resident.saturating_sub(usize::from(block.survivors.get()) * block.cell_size.get() as usize)
        };
        self.classes.iter().flat_map(|class| &class.recyclable[..class.trimmed]).map(stranded).sum()
    }

    /// Passes over the `keep` bytes that will be used first. Tells whether the budget sufficed.
    fn trim_free_blocks(&self, keep: usize, budget: &mut usize) -> bool {
        let mut keep = (keep / BLOCK_SIZE) as u32;
        for run in self.free.free_runs() {
            let kept = keep.min(run.len() as u32);
            keep -= kept;
            let start = run.start + kept;
            let mut end = start;
            let mut is_resident = false;
            while end < run.end && *budget > 0 {
                if self.region.block(end).resident.take() != 0 {
                    is_resident = true;
                    *budget = budget.saturating_sub(BLOCK_SIZE);
                }
                end += 1;
            }
            if is_resident {
                *budget = budget.saturating_sub(BYTES_PER_CALL);
                // SAFETY: the blocks are free.
                unsafe { self.region.mapping.discard(self.region.address_of(start)..self.region.address_of(end)) };
            }
            if *budget == 0 {
                return false;
            }
        }
        true
    }

    /// Gives back the pages that no cell touches, in a block that is waiting to be allocated in.
    fn trim_sparse_block(&mut self, index: u32, budget: &mut usize) {
        let start = self.region.address_of(index);
        let block = self.region.block(index);
        let mut has_trimmed = false;
        for run in block.free_runs(self.region.old_marks(index)) {
            let is_last = run.end + block.cell_size.get() as usize > BLOCK_SIZE;
            let pages = run.start.div_ceil(PAGE_SIZE)..if is_last { BLOCK_SIZE } else { run.end } / PAGE_SIZE;
            let mask = pages.clone().fold(0, |mask, page| mask | 1 << page) & ALL_PAGES;
            if block.resident.get() & mask == 0 {
                continue;
            }
            block.resident.update(|resident| resident & !mask);
            *budget = budget.saturating_sub(BYTES_PER_CALL + pages.len() * PAGE_SIZE);
            has_trimmed = true;
            // SAFETY: the pages hold no marked cell, and nothing was allocated in the block since it was swept.
            unsafe { self.region.mapping.discard(start + pages.start * PAGE_SIZE..start + pages.end * PAGE_SIZE) };
        }
        if has_trimmed {
            self.region.keep_pages_small(start);
        }
    }
}
