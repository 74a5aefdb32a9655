//! Which blocks are in use: finding room for cells, and taking it back after a collection.

use std::ops::Range;

use minijs_os::Runs;

use crate::SizeClass;
use crate::block::{ALL_PAGES, BLOCK_SIZE, Block, Usage};
use crate::marks::MarkTable;
use crate::region::{REGION_MASK, Region};
use crate::size_class::CLASS_COUNT;

/// Fills freed cells when the heap is verified. As a value it is a pointer into the first page, and so faults.
pub(crate) const POISON: u64 = 0xdea0;

/// Free runs with fewer cells than this, on average, make allocation take its slow path too often.
const MIN_CELLS_PER_RUN: usize = 48;
/// A block is not worth trying if it has more than this many runs, and they average fewer cells than the next number.
const MAX_SHORT_RUNS: usize = 16;
const SHORT_RUN_CELLS: usize = 12;
/// Blocks are set aside for their short runs only while those in use take less than this plus twice the old cells.
const FRAGMENTATION_ALLOWANCE: usize = 24 << 20;

#[derive(Default)]
pub(crate) struct ClassBlocks {
    /// The block that the class's cursor is in.
    current: Option<u32>,
    /// Blocks with survivors and enough room between them. The last is used first.
    pub(crate) recyclable: Vec<u32>,
    /// How many of those, from the first, have had their empty pages given back.
    pub(crate) trimmed: usize,
    /// How many blocks were allocated in since the last collection.
    pub(crate) taken: usize,
}

pub(crate) struct Space {
    pub(crate) region: Region,
    pub(crate) free: Runs,
    pub(crate) classes: [ClassBlocks; CLASS_COUNT],
    /// Whether the last full collection may have freed blocks that are still to be given back.
    pub(crate) has_surplus: bool,
    /// The blocks that were allocated in since the last collection.
    young: Vec<u32>,
    /// The size of the marked cells.
    pub(crate) old_bytes: usize,
    pub(crate) used_blocks: usize,
    pub(crate) uses_annex: bool,
}

impl Space {
    pub(crate) fn new(region: Region) -> Self {
        let free = Runs::new(region.blocks.clone());
        let classes = std::array::from_fn(|_| ClassBlocks::default());
        Self {
            region,
            free,
            classes,
            has_surplus: false,
            young: Vec::new(),
            old_bytes: 0,
            used_blocks: 0,
            uses_annex: false,
        }
    }

    pub(crate) fn longest_free_run(&self) -> usize {
        self.free.longest() as usize * BLOCK_SIZE
    }

    fn take_blocks(&mut self, count: u32) -> Option<u32> {
        let frontier = self.free.frontier();
        let first = self.free.take(count)?;
        self.region.note_growth(frontier..self.free.frontier());
        self.used_blocks += count as usize;
        (first..first + count).for_each(|index| self.region.block(index).resident.set(ALL_PAGES));
        Some(first)
    }

    /// Hands out the addresses of the next run of free cells of a class, which is at most `most` bytes long.
    pub(crate) fn take_run(&mut self, class: SizeClass, most: usize) -> Option<Range<usize>> {
        loop {
            if let Some(index) = self.classes[class.index()].current {
                let block = self.region.block(index);
                if let Some(run) = block.next_unused_run(self.region.old_marks(index)) {
                    let end = run.end.min(run.start + most);
                    block.allocated_through.set(end as u16);
                    block.runs.update(|runs| runs.saturating_add(1));
                    let start = self.region.address_of(index);
                    return Some(start + run.start..start + end);
                }
            }
            let index = match self.classes[class.index()].recyclable.pop() {
                Some(index) => index,
                None => {
                    let index = self.take_blocks(1)?;
                    self.region.block(index).make_small(class);
                    index
                }
            };
            self.region.block(index).resident.set(ALL_PAGES);
            let blocks = &mut self.classes[class.index()];
            blocks.current = Some(index);
            blocks.trimmed = blocks.trimmed.min(blocks.recyclable.len());
            blocks.taken += 1;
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
        let Some(first) = self.take_blocks(count) else { return self.take_annex(size) };
        for distance in 1..count {
            let block = self.region.block(first + distance);
            block.usage.set(Usage::Continuation);
            block.cell_size.set(distance * BLOCK_SIZE as u32);
        }
        Some(self.start_large(first, size))
    }

    /// Only the first block of a cell in the annex has a record, so a pointer to the rest does not keep it alive.
    #[cold]
    fn take_annex(&mut self, size: usize) -> Option<usize> {
        let first = self.region.annex_block();
        let fits = size <= self.region.annex_size() && !self.uses_annex;
        fits.then(|| {
            self.region.prepare(self.region.address_of(first)..self.region.address_of(first) + size);
            self.start_large(first, size)
        })
    }

    fn start_large(&mut self, first: u32, size: usize) -> usize {
        self.uses_annex |= first == self.region.annex_block();
        let block = self.region.block(first);
        block.usage.set(Usage::Large);
        block.cell_size.set(size as u32);
        block.allocated_through.set(1);
        self.young.push(first);
        self.region.address_of(first)
    }

    /// The addresses of the cell around `address`, if that cell survived the last collection or was allocated since.
    #[inline]
    pub(crate) fn find_cell(&self, address: usize) -> Option<Range<usize>> {
        if !self.contains(address) {
            return None;
        }
        let cell = self.region.block(index_of(address)).cell_around(address);
        let block = self.region.block(index_of(cell));
        let allocated = cell % BLOCK_SIZE < block.allocated_through.get().into();
        let is_old = || self.region.old_marks(index_of(cell)).contains(cell);
        (allocated || is_old()).then(|| cell..cell + block.cell_size.get() as usize)
    }

    /// Whether any word is an address in a block that has been used.
    #[inline(always)]
    pub(crate) fn contains(&self, address: usize) -> bool {
        address & !REGION_MASK == self.region.base() && self.is_touched(index_of(address))
    }

    fn touched(&self) -> Range<u32> {
        self.region.blocks.start..self.free.frontier()
    }

    #[inline]
    fn is_touched(&self, index: u32) -> bool {
        self.touched().contains(&index) || (self.uses_annex && index == self.region.annex_block())
    }

    /// The blocks in which cells start.
    fn blocks_with_cells(&self) -> impl DoubleEndedIterator<Item = (u32, &Block)> {
        let indices = self.touched().chain(self.uses_annex.then(|| self.region.annex_block()));
        let blocks = indices.map(|index| (index, self.region.block(index)));
        blocks.filter(|(_, block)| matches!(block.usage.get(), Usage::Small | Usage::Large))
    }

    pub(crate) fn cells_marked_in(&self, table: MarkTable) -> impl Iterator<Item = usize> {
        self.blocks_with_cells().flat_map(move |(index, block)| {
            let offsets = block.marked_cells(self.region.marks(table, index));
            offsets.map(move |offset| self.region.address_of(index) + offset)
        })
    }

    pub(crate) fn clear_reached(&self) {
        self.blocks_with_cells().for_each(|(index, _)| self.region.marks(self.region.reached, index).clear());
    }

    /// Makes the cells that a full collection reached the old ones, and has every block swept.
    fn adopt_reached(&mut self) {
        self.young = self.blocks_with_cells().rev().map(|(index, _)| index).collect();
        for &index in &self.young {
            self.region.block(index).survivors.set(0);
            self.region.old_marks(index).take_from(self.region.marks(self.region.reached, index));
        }
        for class in &mut self.classes {
            class.recyclable.clear();
            class.trimmed = 0;
        }
        self.old_bytes = 0;
        self.has_surplus = true;
    }

    /// Sorts the young blocks by what survived in them. Their free runs are only looked for on allocation.
    pub(crate) fn sweep(&mut self, is_full: bool, poison: bool) {
        if is_full {
            self.adopt_reached();
        }
        let mut young = std::mem::take(&mut self.young);
        young.sort_unstable_by(|a, b| b.cmp(a));
        let old_blocks = self.used_blocks.saturating_sub(young.len());
        let is_roomy = old_blocks * BLOCK_SIZE < 2 * self.old_bytes + FRAGMENTATION_ALLOWANCE;
        let favours_speed = !is_full && is_roomy;
        let mut freed = 0..0;
        for index in young.drain(..) {
            if poison {
                self.poison(index, is_full);
            }
            let Some(run) = self.sweep_block(index, favours_speed) else { continue };
            if index == self.region.annex_block() {
                self.free_annex();
            } else if run.end == freed.start {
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
        let (survivors, size) = (self.region.old_marks(index).count(), block.cell_size.get() as usize);
        let (earlier, runs) = (usize::from(block.survivors.replace(survivors as u16)), usize::from(block.runs.take()));
        self.old_bytes += (survivors - earlier) * size;
        block.allocated_through.set(0);
        if survivors == 0 {
            return Some(index..index + size.div_ceil(BLOCK_SIZE) as u32);
        }
        if block.usage.get() == Usage::Small {
            let (capacity, room) = (block.capacity(), block.capacity() - earlier);
            // Short-lived cells would crawl through the same small gaps in every cycle, and never fill them.
            let is_futile = runs > 2 && runs * MIN_CELLS_PER_RUN > room && (survivors - earlier) * 16 < room;
            let is_riddled = || {
                let gaps = self.region.old_marks(index).runs(size);
                gaps > MAX_SHORT_RUNS && gaps * SHORT_RUN_CELLS > capacity - survivors
            };
            if survivors * 4 <= capacity * 3 && !(favours_speed && (is_futile || is_riddled())) {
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

    #[cold]
    fn free_annex(&mut self) {
        let index = self.region.annex_block();
        let start = self.region.address_of(index);
        self.region.block(index).usage.set(Usage::Free);
        self.uses_annex = false;
        // SAFETY: the one cell there is dead.
        unsafe { self.region.mapping.discard(start..start + self.region.annex_size()) };
    }

    fn poison(&self, index: u32, is_full: bool) {
        let block = self.region.block(index);
        let start = self.region.address_of(index);
        let marks = self.region.old_marks(index);
        let fill = |offsets: Range<usize>| {
            // SAFETY: the offsets cover only dead cells, whose destructors have run.
            unsafe { std::slice::from_raw_parts_mut((start + offsets.start) as *mut u64, offsets.len() / 8) }
                .fill(POISON);
        };
        if block.usage.get() == Usage::Large {
            if !marks.contains(0) {
                fill(0..block.cell_size.get() as usize);
            }
            return;
        }
        let end = if is_full { BLOCK_SIZE } else { block.allocated_through.get().into() };
        block.free_runs(marks).take_while(|run| run.start < end).for_each(|run| fill(run.start..run.end.min(end)));
    }
}

/// The block in which an address of the region lies.
#[inline(always)]
fn index_of(address: usize) -> u32 {
    ((address & REGION_MASK) / BLOCK_SIZE) as u32
}
