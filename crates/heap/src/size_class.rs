//! The sizes that cells come in.

use crate::block::BLOCK_SIZE;

/// The largest cell that shares a block with others.
pub const MAX_SMALL_SIZE: usize = BLOCK_SIZE / 2;
pub(crate) const MIN_CELL_SIZE: usize = 16;

/// Up to this size there is a class for every multiple of 8, and its index is the size in words.
const MAX_EXACT_SIZE: usize = 256;
const EXACT_CLASSES: usize = MAX_EXACT_SIZE / 8 + 1;
/// The larger classes, each of which nearly divides a block.
const COARSE_SIZES: [u16; 21] = [
    288, 320, 368, 416, 480, 544, 624, 704, 816, 960, 1088, 1256, 1488, 1816, 2048, 2336, 2728, 3272, 4096, 5456, 8192,
];
pub(crate) const CLASS_COUNT: usize = EXACT_CLASSES + COARSE_SIZES.len();

const CLASS_BY_WORDS: [u8; MAX_SMALL_SIZE / 8 + 1] = {
    let mut table = [0; MAX_SMALL_SIZE / 8 + 1];
    let (mut words, mut class) = (0, MIN_CELL_SIZE / 8);
    while words < table.len() {
        if SizeClass(class as u8).size() < words * 8 {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

/// One of the sizes of small cells. Each has its own blocks and allocation cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass(pub(crate) u8);

impl SizeClass {
    /// The smallest class that holds `size` bytes, if any does.
    #[inline(always)]
    pub const fn of(size: usize) -> Option<Self> {
        // An allocation has to wait for its class, and most are found sooner by arithmetic than in the table.
        if MIN_CELL_SIZE <= size && size <= (EXACT_CLASSES - 1) * 8 {
            Some(Self(((size + 7) >> 3) as u8))
        } else if size <= MAX_SMALL_SIZE {
            Some(Self(CLASS_BY_WORDS[size.div_ceil(8)]))
        } else {
            None
        }
    }

    #[inline(always)]
    pub const fn size(self) -> usize {
        let index = self.index();
        if index < EXACT_CLASSES { index * 8 } else { COARSE_SIZES[index - EXACT_CLASSES] as usize }
    }

    /// The offset in a [`Heap`](crate::Heap) of this class's `{cursor, limit}` pair. Machine code adds
    /// [`size`](Self::size) to the cursor, and may keep the cell if the sum is not above the limit.
    pub const fn cursor_offset(self) -> usize {
        crate::heap::cursor_offset(self)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// How many bytes a request for `size` really gets. A growable store may use them all.
#[inline]
pub const fn allocation_size(size: usize) -> usize {
    match SizeClass::of(size) {
        Some(class) => class.size(),
        None => size.next_multiple_of(BLOCK_SIZE),
    }
}
