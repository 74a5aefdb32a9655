//! Which blocks are in use: finding room for cells, and taking it back after a collection.

use std::ops::Range;

use minijs_os::Runs;

use crate::block::{BLOCK_SIZE, Block, Marks, Usage};
use crate::region::{REGION_MASK, Region};
use crate::size_class::CLASS_COUNT;
use crate::{Collection, SizeClass};

/// Fills freed cells when the heap is verified. As a value it is a pointer into the first page, and so faults.
pub(crate) const POISON: u64 = 0xdea0;

/// Free runs with fewer cells than this, on average, make allocation take its slow path too often.
const MIN_CELLS_PER_RUN: usize = 12;
/// Blocks are set aside for their short runs only while those in use take less than this plus twice the old cells.
const FRAGMENTATION_ALLOWANCE: usize = 24 << 20;

#[derive(Default)]
struct ClassBlocks {
    /// The block that the class's cursor is in.
    current: Option<u32>,
    /// Blocks with survivors and enough room between them.
    recyclable: Vec<u32>,
}

/// What a full collection cleared.
pub(crate) struct ClearedMarks {
    /// In the order of [`Space::young`].
    marks: Vec<Marks>,
    old_bytes: usize,
}

pub(crate) struct Space {
    pub(crate) region: Region,
    free: Runs,
    classes: [ClassBlocks; CLASS_COUNT],
    /// The blocks that were allocated in since the last collection.
    young: Vec<u32>,
    /// The size of the marked cells.
    pub(crate) old_bytes: usize,
    pub(crate) used_blocks: usize,
}

impl Space {
    pub(crate) fn new(region: Region) -> Self {
        let free = Runs::new(region.blocks.clone());
        let classes = std::array::from_fn(|_| ClassBlocks::default());
        Self { region, free, classes, young: Vec::new(), old_bytes: 0, used_blocks: 0 }
    }

    pub(crate) fn longest_free_run(&self) -> usize {
        self.free.longest() as usize * BLOCK_SIZE
    }

    fn take_blocks(&mut self, count: u32) -> Option<u32> {
        let frontier = self.free.frontier();
        let first = self.free.take(count)?;
        self.region.note_growth(frontier..self.free.frontier());
        self.used_blocks += count as usize;
        (first..first + count).for_each(|index| self.region.block(index).resident.set(true));
        Some(first)
    }

    /// Hands out the addresses of the next run of free cells of a class, which is at most `most` bytes long.
    pub(crate) fn take_run(&mut self, class: SizeClass, most: usize) -> Option<Range<usize>> {
        loop {
            if let Some(index) = self.classes[class.index()].current {
                let block = self.region.block(index);
                if let Some(run) = block.next_free_run(block.allocated_through.get().into()) {
                    let end = run.end.min(run.start + most);
                    block.allocated_through.set(end as u16);
                    block.runs.update(|runs| runs.saturating_add(1));
                    let start = self.region.address_of(index);
                    return Some(start + run.start..start + end);
                }
            }
            let index = match self.classes[class.index()].recyclable.pop() {
                Some(index) => index,
                None => self.take_blocks(1).inspect(|&index| self.region.block(index).make_small(class))?,
            };
            self.classes[class.index()].current = Some(index);
            self.young.push(index);
        }
    }

    /// Takes back the rest of the class's current run, from `cursor` on.
    pub(crate) fn end_run(&mut self, class: SizeClass, cursor: usize) {
        if let Some(index) = self.classes[class.index()].current.take() {
            self.region.block(index).allocated_through.set((cursor - self.region.address_of(index)) as u16);
        }
    }

    /// Finds room for a cell of a whole number of blocks.
    pub(crate) fn take_large(&mut self, size: usize) -> Option<usize> {
        let count = u32::try_from(size).ok()? / BLOCK_SIZE as u32;
        let first = self.take_blocks(count)?;
        for distance in 1..count {
            let block = self.region.block(first + distance);
            block.usage.set(Usage::Continuation);
            block.cell_size.set(distance * BLOCK_SIZE as u32);
        }
        let block = self.region.block(first);
        block.usage.set(Usage::Large);
        block.cell_size.set(size as u32);
        block.allocated_through.set(1);
        self.young.push(first);
        Some(self.region.address_of(first))
    }

    /// The addresses of the cell around `address`, if that cell survived the last collection or was allocated since.
    #[inline]
    pub(crate) fn find_cell(&self, address: usize) -> Option<Range<usize>> {
        let index_of = |address: usize| ((address & REGION_MASK) / BLOCK_SIZE) as u32;
        if address & !REGION_MASK != self.region.base() || !self.touched().contains(&index_of(address)) {
            return None;
        }
        let cell = self.region.block(index_of(address)).cell_around(address);
        let block = self.region.block(index_of(cell));
        let allocated = cell % BLOCK_SIZE < block.allocated_through.get().into();
        (allocated || block.is_marked(cell)).then(|| cell..cell + block.cell_size.get() as usize)
    }

    fn touched(&self) -> Range<u32> {
        self.region.blocks.start..self.free.frontier()
    }

    /// The blocks in which cells start.
    fn blocks_with_cells(&self) -> impl DoubleEndedIterator<Item = (u32, &Block)> {
        let blocks = self.touched().map(|index| (index, self.region.block(index)));
        blocks.filter(|(_, block)| matches!(block.usage.get(), Usage::Small | Usage::Large))
    }

    pub(crate) fn marked_cells(&self) -> impl Iterator<Item = usize> {
        self.blocks_with_cells().flat_map(move |(index, block)| {
            block.marked_cells().map(move |offset| self.region.address_of(index) + offset)
        })
    }

    /// Makes every cell young again, at the start of a full collection.
    pub(crate) fn clear_marks(&mut self) -> ClearedMarks {
        self.young = self.blocks_with_cells().rev().map(|(index, _)| index).collect();
        let clear = |&index: &u32| {
            let block = self.region.block(index);
            block.survivors.set(0);
            block.replace_marks(Marks::default())
        };
        let marks = self.young.iter().map(clear).collect();
        self.classes.iter_mut().for_each(|class| class.recyclable.clear());
        ClearedMarks { marks, old_bytes: std::mem::take(&mut self.old_bytes) }
    }

    /// Puts back what tells cells from free memory. Only empty blocks are allocated in until the next full collection.
    pub(crate) fn restore_marks(&mut self, cleared: ClearedMarks) {
        for (&index, marks) in self.young.iter().zip(cleared.marks) {
            self.region.block(index).replace_marks(marks);
        }
        self.old_bytes = cleared.old_bytes;
    }

    /// Sorts the young blocks by what survived in them. Their free runs are only looked for on allocation.
    pub(crate) fn sweep(&mut self, collection: Collection, poison: bool) {
        let mut young = std::mem::take(&mut self.young);
        young.sort_unstable_by(|a, b| b.cmp(a));
        let old_blocks = self.used_blocks.saturating_sub(young.len());
        let is_roomy = old_blocks * BLOCK_SIZE < 2 * self.old_bytes + FRAGMENTATION_ALLOWANCE;
        let favours_speed = collection == Collection::Young && is_roomy;
        let mut freed = 0..0;
        for index in young.drain(..) {
            if poison {
                self.poison(index, collection);
            }
            let Some(run) = self.sweep_block(index, favours_speed) else { continue };
            if run.end == freed.start {
                freed.start = run.start;
            } else {
                self.free_blocks(std::mem::replace(&mut freed, run));
            }
        }
        self.free_blocks(freed);
        self.young = young;
    }

    /// Returns the blocks to free, if nothing survived.
    fn sweep_block(&mut self, index: u32, favours_speed: bool) -> Option<Range<u32>> {
        let block = self.region.block(index);
        let (survivors, size) = (block.count_marks(), block.cell_size.get() as usize);
        let (earlier, runs) = (usize::from(block.survivors.replace(survivors as u16)), usize::from(block.runs.take()));
        self.old_bytes += (survivors - earlier) * size;
        block.allocated_through.set(0);
        if survivors == 0 {
            return Some(index..index + size.div_ceil(BLOCK_SIZE) as u32);
        }
        if block.usage.get() == Usage::Small {
            let (capacity, room) = (block.capacity(), block.capacity() - earlier);
            // Short-lived cells would crawl through the same small gaps in every cycle, and never fill them.
            let is_futile = runs > 4 && runs * MIN_CELLS_PER_RUN > room && (survivors - earlier) * 16 < room;
            if survivors * 4 <= capacity * 3 && !(favours_speed && is_futile) {
                self.classes[block.class.get().index()].recyclable.push(index);
            }
        }
        None
    }

    fn free_blocks(&mut self, run: Range<u32>) {
        if !run.is_empty() {
            run.clone().for_each(|index| self.region.block(index).usage.set(Usage::Free));
            self.used_blocks -= run.len();
            self.free.give_back(run);
        }
    }

    fn poison(&self, index: u32, collection: Collection) {
        let (block, start) = (self.region.block(index), self.region.address_of(index));
        let fill = |offsets: Range<usize>| {
            // SAFETY: the offsets cover only dead cells, whose destructors have run.
            unsafe { std::slice::from_raw_parts_mut((start + offsets.start) as *mut u64, offsets.len() / 8) }
                .fill(POISON);
        };
        if block.usage.get() == Usage::Large {
            if !block.is_marked(0) {
                fill(0..block.cell_size.get() as usize);
            }
            return;
        }
        let end = if collection == Collection::Full { BLOCK_SIZE } else { block.allocated_through.get().into() };
        std::iter::successors(block.next_free_run(0), |run| block.next_free_run(run.end))
            .take_while(|run| run.start < end)
            .for_each(|run| fill(run.start..run.end.min(end)));
    }

    /// Gives free blocks back to the system, but for the `keep` bytes that will be used first.
    pub(crate) fn release_memory(&self, keep: usize) {
        let mut keep = (keep / BLOCK_SIZE) as u32;
        for run in self.free.free_runs() {
            let kept = keep.min(run.len() as u32);
            keep -= kept;
            let surplus = run.start + kept..run.end;
            if surplus.clone().filter(|&index| self.region.block(index).resident.replace(false)).count() > 0 {
                let addresses = self.region.address_of(surplus.start)..self.region.address_of(surplus.end);
                // SAFETY: the blocks are free.
                unsafe { self.region.mapping.discard(addresses) };
            }
        }
    }
}
