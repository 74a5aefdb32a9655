//! The hash table behind `Map` and `Set`, which keeps its entries in the order in which they were added.
//!
//! Entries lie in a vector, where deletion leaves a gap until the next compaction. Each has a serial number, by which a
//! [`Cursor`] finds its place again afterwards, so the table need not know its iterators. A small table has no index.
//!
//! The table's owner runs its write barrier after each insertion. Nothing here allocates in the engine's heap, other
//! than [`Key::new`].

use std::cell::Cell;

use hashbrown::HashTable;
use minijs_heap::{ExternalBytes, Trace, Tracer};
use minijs_object::{JsResult, Kind, Value, Vm};

/// Up to this many entries are searched one by one.
const MAX_UNINDEXED: usize = 8;
/// From this many entries, work on the whole index takes long enough to need polls for interrupts.
const LARGE: usize = 1 << 18;
/// An odd number near 2^64 divided by the golden ratio.
const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;

/// A value in the one form that all values equal to it share, unless it is a string or a BigInt.
#[derive(Clone, Copy)]
pub struct Key {
    value: Value,
    hash: u32,
    /// Whether an equal key may be another cell.
    has_contents: bool,
}

impl Key {
    #[inline(always)]
    pub fn new(vm: &mut Vm, value: Value) -> Self {
        let value = match value.as_double() {
            // Adding zero turns -0 into +0.
            Some(number) => Value::number(number + 0.0),
            None => value,
        };
        let content_hash = match value.kind() {
            Some(Kind::String) => value.as_string().map(|string| string.flat(vm).string().hash(vm)),
            Some(Kind::BigInt) => value.as_bigint().map(|bigint| bigint.hash_code()),
            _ => None,
        };
        let bits = content_hash.map_or(value.bits() ^ (value.bits() >> 32), u64::from);
        Self { value, hash: (bits.wrapping_mul(SCRAMBLE) >> 32) as u32, has_contents: content_hash.is_some() }
    }

    pub fn value(self) -> Value {
        self.value
    }

    #[inline(always)]
    fn matches(self, other: Value) -> bool {
        self.value == other || (self.has_contents && have_same_contents(self.value, other))
    }
}

#[inline]
fn have_same_contents(a: Value, b: Value) -> bool {
    if let (Some(a), Some(b)) = (a.as_string(), b.as_string()) {
        let may_be_equal = a.len() == b.len() && !(a.is_interned() && b.is_interned());
        return may_be_equal && a.as_flat().zip(b.as_flat()).is_some_and(|(a, b)| a.chars() == b.chars());
    }
    a.as_bigint().zip(b.as_bigint()).is_some_and(|(a, b)| a.equals(&b))
}

/// The index looks at both ends of a 64-bit hash.
#[inline(always)]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Clone, Copy)]
struct Entry<V> {
    /// The hole, once the entry is deleted.
    key: Value,
    value: V,
    /// Rises along the entries. Its low byte is that of the key's hash, which spares a small table most comparisons.
    serial: u64,
}

/// An entry as the index has it. The hash is kept so that growing need not touch the keys.
#[derive(Clone, Copy)]
struct Link {
    position: u32,
    hash: u32,
}

/// A place in a table's order, which stays right however the table changes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Cursor {
    /// The serial number of the last entry that was passed, or zero.
    passed: u64,
    /// The position after that entry, unless there has been a compaction since.
    position: usize,
}

/// `V` is `Value` for a map, and `()` for a set.
#[derive(Default)]
pub struct OrderedTable<V> {
    entries: Vec<Entry<V>>,
    /// Empty when there are at most [`MAX_UNINDEXED`] entries, counting gaps.
    index: HashTable<Link>,
    len: usize,
    last_serial: u64,
    /// There are only gaps before this position, so a table that is used as a queue finds its head at once.
    first_live: usize,
    /// The entries before this position point only at old cells, so a young collection skips them.
    first_young: Cell<usize>,
    accounted: Option<ExternalBytes>,
}

impl<V: Copy + Default + Trace> OrderedTable<V> {
    /// More entries than this are refused, as in V8.
    pub const MAX_LEN: usize = 1 << 24;

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn find(&self, key: Key) -> Option<usize> {
        if self.entries.len() <= MAX_UNINDEXED {
            return self
                .entries
                .iter()
                .position(|entry| entry.serial as u8 == key.hash as u8 && key.matches(entry.key));
        }
        let is_match = |link: &Link| link.hash == key.hash && key.matches(self.entries[link.position as usize].key);
        self.index.find(widen(key.hash), is_match).map(|link| link.position as usize)
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<V> {
        self.find(key).map(|position| self.entries[position].value)
    }

    /// Adds an entry or replaces its value. Gives false if the table is full.
    #[inline]
    pub fn insert(&mut self, vm: &mut Vm, key: Key, value: V) -> JsResult<bool> {
        if let Some(position) = self.find(key) {
            self.entries[position].value = value;
            if size_of::<V>() > 0 && value.may_hold_cell() {
                self.first_young.set(self.first_young.get().min(position));
            }
            return Ok(true);
        }
        if self.len >= LARGE {
            if self.len == Self::MAX_LEN {
                return Ok(false);
            }
            if self.index.len() == self.index.capacity() {
                self.index = self.copy_index(vm, 2 * self.len)?;
            }
        }
        if self.entries.len() == self.entries.capacity() {
            self.make_room(vm);
        }
        let position = self.entries.len();
        self.len += 1;
        self.last_serial = (self.last_serial | 0xFF) + 1 + u64::from(key.hash as u8);
        self.entries.push(Entry { key: key.value, value, serial: self.last_serial });
        if position == MAX_UNINDEXED {
            self.build_index(vm);
        } else if position > MAX_UNINDEXED {
            self.link(position, key.hash);
        }
        Ok(true)
    }

    /// A copy of the index with room for `capacity` links. Unlike hashbrown's own growth, an interrupt can stop this.
    #[cold]
    fn copy_index(&self, vm: &mut Vm, capacity: usize) -> JsResult<HashTable<Link>> {
        let mut copy = HashTable::with_capacity(capacity);
        for &link in &self.index {
            copy.insert_unique(widen(link.hash), link, |link: &Link| widen(link.hash));
            vm.poll_interrupts()?;
        }
        Ok(copy)
    }

    #[inline]
    fn link(&mut self, position: usize, hash: u32) {
        self.index.insert_unique(widen(hash), Link { position: position as u32, hash }, |link| widen(link.hash));
    }

    fn build_index(&mut self, vm: &mut Vm) {
        self.index.reserve(2 * MAX_UNINDEXED, |link| widen(link.hash));
        for position in 0..self.entries.len() {
            // Stored strings are flat, so this allocates nothing.
            if let Some(key) = self.entries[position].key.present() {
                self.link(position, Key::new(vm, key).hash);
            }
        }
    }

    /// Tells whether there was an entry for `key`.
    pub fn remove(&mut self, key: Key) -> bool {
        let Some(position) = self.find(key) else { return false };
        if let Ok(link) = self.index.find_entry(widen(key.hash), |link| link.position as usize == position) {
            link.remove();
        }
        self.entries[position] = Entry { key: Value::HOLE, value: V::default(), ..self.entries[position] };
        self.len -= 1;
        while self.entries.get(self.first_live).is_some_and(|entry| entry.key.is_hole()) {
            self.first_live += 1;
        }
        if self.entries.len() > 8 * self.len + 8 * MAX_UNINDEXED {
            self.compact();
            self.entries.shrink_to(2 * self.len);
            self.index.shrink_to(2 * self.len, |link| widen(link.hash));
            self.account();
        }
        true
    }

    pub fn clear(&mut self) {
        *self = Self { last_serial: self.last_serial, ..Self::default() };
    }

    #[cold]
    fn make_room(&mut self, vm: &Vm) {
        if self.len < self.entries.len() && self.len <= self.entries.len() / 2 {
            return self.compact();
        }
        self.entries.reserve_exact(self.entries.len().max(MAX_UNINDEXED / 2));
        self.accounted.get_or_insert_with(|| vm.heap.external_bytes(0));
        self.account();
    }

    fn account(&self) {
        if let Some(accounted) = &self.accounted {
            accounted.set(self.entries.capacity() * (size_of::<Entry<V>>() + size_of::<Link>()));
        }
    }

    /// Closes the gaps.
    fn compact(&mut self) {
        if self.len <= MAX_UNINDEXED {
            self.index.clear();
        } else {
            let mut live = 0;
            let new_position = |entry: &Entry<V>| {
                let position = live;
                live += u32::from(!entry.key.is_hole());
                position
            };
            let new_positions: Vec<u32> = self.entries.iter().map(new_position).collect();
            self.index.iter_mut().for_each(|link| link.position = new_positions[link.position as usize]);
        }
        self.first_young.set(self.first_young.get().saturating_sub(self.entries.len() - self.len));
        self.entries.retain(|entry| !entry.key.is_hole());
        self.first_live = 0;
    }

    /// The first entry after `cursor`, which is moved past it.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor) -> Option<(Value, V)> {
        let mut position = cursor.position;
        if self.entries.get(position.wrapping_sub(1)).is_none_or(|entry| entry.serial != cursor.passed) {
            position = self.position_after(cursor.passed);
        }
        loop {
            let entry = self.entries.get(position)?;
            position += 1;
            if !entry.key.is_hole() {
                *cursor = Cursor { passed: entry.serial, position };
                return Some((entry.key, entry.value));
            }
        }
    }

    fn position_after(&self, serial: u64) -> usize {
        let passed = if serial == 0 { 0 } else { self.entries.partition_point(|entry| entry.serial <= serial) };
        passed.max(self.first_live)
    }

    /// Whether it has never had an entry, so that no cursor has moved.
    pub fn is_unused(&self) -> bool {
        self.last_serial == 0
    }

    /// Makes this, which [is unused](Self::is_unused), a copy of `other`.
    pub fn copy_from(&mut self, vm: &mut Vm, other: &Self) -> JsResult<()> {
        let mut entries = Vec::with_capacity(other.entries.len());
        vm.in_pieces_from(other.entries.len(), false, |_, piece| entries.extend_from_slice(&other.entries[piece]))?;
        let index = if other.len >= LARGE { other.copy_index(vm, other.len)? } else { other.index.clone() };
        let accounted = Some(vm.heap.external_bytes(0));
        *self = Self { entries, index, first_young: Cell::new(0), accounted, ..*other };
        self.account();
        Ok(())
    }
}

impl<V: Trace> Trace for Entry<V> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.count_work(1);
        self.key.trace(tracer);
        self.value.trace(tracer);
    }
}

impl<V: Trace> Trace for OrderedTable<V> {
    fn trace(&self, tracer: &mut Tracer) {
        let first_young = self.first_young.replace(self.entries.len());
        self.entries[if tracer.is_full() { 0 } else { first_young }..].trace(tracer);
    }
}
