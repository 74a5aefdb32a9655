//! Where machine code finds things. All offsets are in bytes, from the start of a cell.
//!
//! An instance is one cell, whose address running code has in its first pinned register. The collector traces its
//! first part: a few fixed words, the objects that it uses, and its globals of reference type. Then come its other
//! globals, its data segments, and a [`Record`] for each function.

use std::cell::Cell;
use std::mem::offset_of;

use minijs_object::layout::{FRAME_SIZE, INSTANCE_DATA, NATIVE_CAPTURED, OPAQUE_DATA};

use crate::module::Module;
use crate::store::table::Table;
use crate::types::DefinedType;

/// The length of an array, or the number of an instance's traced words. It is a whole word.
pub const LENGTH: i32 = OPAQUE_DATA;
pub const ELEMENTS: i32 = LENGTH + 8;

/// The first byte of an instance's first memory, which running code has in its second pinned register.
pub const FIRST_MEMORY_BASE: i32 = ELEMENTS;
pub const PROGRAM: i32 = ELEMENTS + 8;
pub const REALM: i32 = ELEMENTS + 16;

/// From the first byte of a memory, which never moves, to its length in bytes.
pub const MEMORY_LENGTH: i32 = -8;

pub const TABLE_BASE: i32 = INSTANCE_DATA + offset_of!(Table, base) as i32;
pub const TABLE_LENGTH: i32 = INSTANCE_DATA + offset_of!(Table, length) as i32;

/// A function's object captures its instance, and as an int32 the offset there of its record.
pub const FUNCTION_INSTANCE: i32 = NATIVE_CAPTURED;
pub const FUNCTION_RECORD: i32 = NATIVE_CAPTURED + 8;

pub const TYPE_IS_ARRAY: i32 = offset_of!(DefinedType, is_array) as i32;
pub const TYPE_ANCESTORS: i32 = offset_of!(DefinedType, ancestors) as i32;

/// In a function's frame, the word that unwinding sets when it resumes a call that catches.
pub const CAUGHT: i32 = 0;
/// The frame that enters WebAssembly starts as JavaScript's do. Then come its own `CAUGHT`, and the frame of the
/// innermost function while anything may walk the stack, or else 0.
pub const ENTRY_CAUGHT: i32 = FRAME_SIZE;
pub const ENTRY_INNERMOST: i32 = FRAME_SIZE + 8;

/// The size of a place in the transfer buffer, through which the arguments and results go that get no register.
pub const TRANSFER_SLOT: i32 = 16;

/// What a function is called through.
#[repr(C)]
pub struct Record {
    pub code: Cell<usize>,
    pub ty: &'static DefinedType,
    /// Baseline code counts it down. An import has instead the offset of its callable in the instance.
    pub budget: Cell<i32>,
    /// Its own offset in its instance.
    pub offset: i32,
}

pub const RECORD_TYPE: i32 = offset_of!(Record, ty) as i32;
pub const RECORD_BUDGET: i32 = offset_of!(Record, budget) as i32;
const RECORD_SIZE: i32 = size_of::<Record>() as i32;

/// What is left of a data segment.
#[repr(C)]
pub struct DataSegment {
    pub start: *const u8,
    pub length: usize,
}

pub const SEGMENT_LENGTH: i32 = offset_of!(DataSegment, length) as i32;

/// Items of one size.
#[derive(Clone, Copy, Default)]
pub struct Row {
    start: i32,
    stride: i32,
}

impl Row {
    pub fn at(self, index: u32) -> i32 {
        self.start + self.stride * index as i32
    }

    pub fn index_at(self, offset: i32) -> u32 {
        ((offset - self.start) / self.stride) as u32
    }
}

#[derive(Default)]
pub struct InstanceLayout {
    pub memory_bases: Row,
    pub memories: Row,
    pub tables: Row,
    pub tags: Row,
    /// Each is a `ValueArray`, or null once it has been dropped.
    pub element_segments: Row,
    /// The object of each function, or 0 until it is needed.
    pub functions: Row,
    /// For each imported function that is JavaScript's, that function.
    pub callables: Row,
    /// The `WebAssembly.Global` of each global, or 0 until it is needed.
    pub global_objects: Row,
    /// Where each global's value is. An indirect one has the cell that holds it there, and then its offset in that.
    pub globals: Vec<i32>,
    pub traced_words: usize,
    pub data_segments: Row,
    pub records: Row,
    pub size: usize,
}

impl InstanceLayout {
    /// The limits on what a module declares keep every offset far below 2 GB.
    pub fn of(module: &Module) -> Self {
        let end = Cell::new(REALM + 8);
        let row = |count: usize, stride: i32| Row { start: end.replace(end.get() + count as i32 * stride), stride };
        let mut layout = Self {
            memory_bases: row(module.memories.len(), 8),
            memories: row(module.memories.len(), 8),
            tables: row(module.tables.len(), 8),
            tags: row(module.tags.len(), 8),
            element_segments: row(module.elements.len(), 8),
            functions: row(module.functions.len(), 8),
            callables: row(module.imported_functions as usize, 8),
            global_objects: row(module.globals.len(), 8),
            globals: vec![0; module.globals.len()],
            ..Self::default()
        };
        for is_traced in [true, false] {
            for (global, offset) in module.globals.iter().zip(&mut layout.globals) {
                if is_traced == (global.is_indirect() || global.ty.is_reference()) {
                    *offset = row(1, if global.is_indirect() { 16 } else { global.ty.size().max(8) as i32 }).start;
                }
            }
            if is_traced {
                layout.traced_words = (end.get() - ELEMENTS) as usize / 8;
            }
        }
        layout.data_segments = row(module.data.len(), size_of::<DataSegment>() as i32);
        layout.records = row(module.functions.len(), RECORD_SIZE);
        layout.size = end.get() as usize;
        layout
    }
}
