//! Hashing, and the weak table that makes equal property keys one cell.

use std::hash::Hasher;

use hashbrown::HashTable;
use minijs_heap::{Gc, Survivors};
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::{Chars, JsString};
use crate::Vm;

/// All interned strings. It does not keep them alive.
pub(crate) struct InternTable {
    strings: HashTable<Gc<JsString>>,
    /// Those added since the last collection, which are the only ones that a minor collection can free.
    young: Vec<Gc<JsString>>,
}

impl InternTable {
    pub(crate) fn new() -> Self {
        Self { strings: HashTable::with_capacity(448), young: Vec::with_capacity(448) }
    }

    #[inline]
    fn find(&self, hash: u32, chars: Chars) -> Option<Gc<JsString>> {
        // Unlike `find`, this has the comparison in line.
        let mut candidates = self.strings.iter_hash(spread(hash)).copied();
        candidates.find(|string| string.stored_hash() == hash && string.flat_chars() == chars)
    }

    fn insert(&mut self, string: Gc<JsString>, hash: u32) {
        string.lookup.set(hash);
        let is_index = string.flat_chars().to_array_index().is_some();
        string.add_flags(if is_index { JsString::INTERNED | JsString::INDEX } else { JsString::INTERNED });
        self.strings.insert_unique(spread(hash), string, |string| spread(string.stored_hash()));
        self.young.push(string);
    }

    /// Forgets the strings that a collection found dead.
    pub(crate) fn sweep(&mut self, survivors: &Survivors) {
        if survivors.is_full() {
            self.young.clear();
            self.strings.retain(|string| survivors.contains(*string));
        }
        for dead in self.young.drain(..).filter(|&string| !survivors.contains(string)) {
            if let Ok(entry) = self.strings.find_entry(spread(dead.stored_hash()), |&string| string == dead) {
                entry.remove();
            }
        }
    }
}

/// The table looks at both ends of a 64-bit hash.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Chars<'_> {
    /// A hash that is never zero and does not depend on the width.
    #[inline]
    pub fn hash(self) -> u32 {
        let mut hasher = FxHasher::default();
        match self {
            Self::Latin1(bytes) => hasher.write(bytes),
            Self::Utf16(units) if self.fits_latin1() => {
                hasher.write(&units.iter().map(|&unit| unit as u8).collect::<SmallVec<[u8; 64]>>());
            }
            Self::Utf16(units) => std::hash::Hash::hash_slice(units, &mut hasher),
        }
        (hasher.finish() as u32).max(1)
    }
}

/// How far a string has got in being looked up.
enum Lookup {
    NotHashed,
    Hashed(u32),
    /// It was found to equal this interned string.
    Found(Gc<JsString>),
}

impl JsString {
    #[inline(always)]
    fn lookup(&self) -> Lookup {
        match self.lookup.get() {
            // SAFETY: the flag says that this is the id of a string, which this string keeps alive.
            id if self.has(Self::FORWARDED) => Lookup::Found(unsafe { Gc::from_id(id, self.gc().address()) }),
            0 => Lookup::NotHashed,
            _ if self.is_rope() => Lookup::NotHashed,
            hash => Lookup::Hashed(hash),
        }
    }

    /// The hash of an interned string.
    #[inline(always)]
    fn stored_hash(&self) -> u32 {
        self.lookup.get()
    }

    /// The hash of the characters, which is kept. A string that has one is flat.
    #[inline(always)]
    pub fn hash(&self, vm: &mut Vm) -> u32 {
        match self.lookup() {
            Lookup::Found(interned) => interned.stored_hash(),
            Lookup::Hashed(hash) => hash,
            Lookup::NotHashed => self.compute_hash(vm),
        }
    }

    #[inline(never)]
    fn compute_hash(&self, vm: &mut Vm) -> u32 {
        let hash = self.flat(vm).chars().hash();
        self.lookup.set(hash);
        hash
    }

    /// The equal interned string, if this one has been looked up before.
    #[inline(always)]
    pub(super) fn forwarded(&self) -> Option<Gc<Self>> {
        if let Lookup::Found(interned) = self.lookup() { Some(interned) } else { None }
    }

    /// The one interned string with these characters.
    #[inline(always)]
    pub fn intern(&self, vm: &mut Vm) -> Gc<Self> {
        self.known_interned().unwrap_or_else(|| self.look_up(vm))
    }

    /// The equal interned string, if it takes no search to find.
    #[inline(always)]
    pub fn known_interned(&self) -> Option<Gc<Self>> {
        if self.is_interned() { Some(self.gc()) } else { self.forwarded() }
    }

    /// The array index that this interned string spells.
    #[inline(always)]
    pub(crate) fn interned_index(&self) -> Option<u32> {
        if self.spells_index() { self.flat_chars().to_array_index() } else { None }
    }

    /// Whether this interned string is the text of an array index.
    #[inline(always)]
    pub(crate) fn spells_index(&self) -> bool {
        self.has(Self::INDEX)
    }

    fn look_up(&self, vm: &mut Vm) -> Gc<Self> {
        let hash = self.hash(vm);
        let flat = self.flat(vm);
        let interned = vm.tables.interned.get_mut().find(hash, flat.chars()).unwrap_or_else(|| {
            // A key lives long, so it must not keep a larger string alive.
            let needs_copy = self.has(Self::BORROWED) || (self.is_two_byte() && flat.chars().fits_latin1());
            let string = if needs_copy { vm.copy_string(flat.chars()) } else { self.gc() };
            vm.tables.interned.get_mut().insert(string, hash);
            string
        });
        if interned != self.gc() {
            self.lookup.set(interned.id());
            self.add_flags(Self::FORWARDED);
            self.header.barrier();
        }
        interned
    }
}

impl Vm {
    /// The interned string with these characters.
    pub fn intern_chars(&mut self, chars: Chars) -> Gc<JsString> {
        let hash = chars.hash();
        self.tables.interned.get_mut().find(hash, chars).unwrap_or_else(|| {
            let string = self.copy_string(chars);
            self.tables.interned.get_mut().insert(string, hash);
            string
        })
    }

    /// The interned string with this text.
    pub fn intern(&mut self, text: &str) -> Gc<JsString> {
        if text.is_ascii() {
            return self.intern_chars(Chars::Latin1(text.as_bytes()));
        }
        self.intern_chars(Chars::Utf16(&text.encode_utf16().collect::<Vec<_>>()))
    }
}
