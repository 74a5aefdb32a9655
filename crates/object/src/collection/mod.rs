//! What a `Map`, a `Set` and their iterators hold. The library defines their methods, and optimized code advances the
//! iterators by itself.

mod key;
mod storage;
mod table;

use std::cell::Cell;
use std::mem::offset_of;

use minijs_heap::{Field, Gc};

pub use self::key::CollectionKey;
use self::storage::{Entry, Storage};
pub use self::table::{Cursor, OrderedTable};
use crate::{Instance, Value, Yields, layout, payload};

payload!(OrderedTable<Value>, "Map");
payload!(OrderedTable<()>, "Set");

pub struct OrderedIterator<V> {
    /// `None` once it has ended.
    pub collection: Field<Option<Gc<Instance<OrderedTable<V>>>>>,
    pub cursor: Cell<Cursor>,
    pub yields: Yields,
}

payload!(OrderedIterator<Value>, "Map Iterator", { collection });
payload!(OrderedIterator<()>, "Set Iterator", { collection });

/// The offsets, in bytes, that machine code needs.
impl<V> OrderedIterator<V> {
    pub const COLLECTION: i32 = layout::INSTANCE_DATA + offset_of!(Self, collection) as i32;
    pub const YIELDS: i32 = layout::INSTANCE_DATA + offset_of!(Self, yields) as i32;
    const CURSOR: i32 = layout::INSTANCE_DATA + offset_of!(Self, cursor) as i32;
    pub const PASSED: i32 = Self::CURSOR + offset_of!(Cursor, passed) as i32;
    pub const EPOCH: i32 = Self::CURSOR + offset_of!(Cursor, epoch) as i32;
    pub const POSITION: i32 = Self::CURSOR + offset_of!(Cursor, position) as i32;
}

/// The offsets, in bytes, that machine code needs.
impl<V> OrderedTable<V> {
    /// An entry is its key, its value if it has one, and its serial number.
    pub const ENTRY_WORDS: i32 = (size_of::<Entry<V>>() / size_of::<Value>()) as i32;
    const STORAGE: i32 = layout::INSTANCE_DATA + offset_of!(Self, storage) as i32;
    pub const ENTRIES: i32 = Self::STORAGE + offset_of!(Storage<V>, first) as i32;
    pub const USED: i32 = Self::STORAGE + offset_of!(Storage<V>, used) as i32;
    pub const EPOCH: i32 = layout::INSTANCE_DATA + offset_of!(Self, epoch) as i32;
}
