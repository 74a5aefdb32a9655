//! What a site with a computed key has seen.

use std::cell::Cell;

use minijs_heap::{Header, Owner};

use super::{PropertySite, WeakEntries};
use crate::{ElementsKind, Kind, PropertyKey};

bitflags::bitflags! {
    /// What happened at a keyed site, beyond an in-bounds access to an array's element with an int32 key.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct KeyedFlags: u16 {
        /// An index was applied to a string.
        const STRING_RECEIVER = 1;
        /// An index was applied to an object with flat elements that is not an array.
        const NON_ARRAY = 1 << 1;
        /// An index was at or past the length. A store right at the length is `APPEND` instead.
        const OUT_OF_BOUNDS = 1 << 2;
        /// An element that was read or overwritten was a hole.
        const HOLE = 1 << 3;
        const APPEND = 1 << 4;
        /// A store made the elements more general. The tags before and after are both recorded.
        const TRANSITION = 1 << 5;
        /// An index was boxed as a double.
        const DOUBLE_KEY = 1 << 6;
        /// The key was a string or a symbol that is no index: see [`KeyedSite::constant_name`].
        const NAME = 1 << 7;
        /// There was more than one such key.
        const MANY_NAMES = 1 << 8;
        /// Anything else, such as a fractional or object key, an index as a string, or a primitive receiver.
        const OTHER = 1 << 9;
        /// A value that was not an int32 was stored in a typed array, or read from a `Uint32Array`.
        const NON_INT32_VALUE = 1 << 10;
        /// A value that was not a number was stored in a typed array.
        const NON_NUMBER_VALUE = 1 << 11;
        /// A lookup among many names met a getter, an exotic object or a primitive receiver.
        const INDIRECT = 1 << 12;
        /// A lookup among many names was in a dictionary. The caches that megamorphic sites share know none.
        const DICTIONARY = 1 << 13;
        /// It was by a string that is not interned, which those caches do not know either.
        const UNINTERNED = 1 << 14;
        /// A read by a negative integer found nothing, as in `row[x - 1]`.
        const NEGATIVE = 1 << 15;
    }
}

/// The feedback of one access with a computed key, and its cache for while that key is always one name.
pub struct KeyedSite {
    /// The kind and elements tag of the latest indexed receiver, which need not be recorded again.
    latest: Cell<u16>,
    flags: Cell<KeyedFlags>,
    tags: Cell<u32>,
    named: PropertySite,
}

impl KeyedSite {
    pub(super) fn new() -> Self {
        Self {
            latest: Cell::new(u16::MAX),
            flags: Cell::default(),
            tags: Cell::new(0),
            named: PropertySite::new(PropertyKey::NONE),
        }
    }

    pub fn is_unreached(&self) -> bool {
        self.tags.get() == 0 && self.flags().is_empty()
    }

    #[inline(always)]
    pub fn flags(&self) -> KeyedFlags {
        self.flags.get()
    }

    /// The elements kinds of the objects that were indexed.
    pub fn elements_kinds(&self) -> impl Iterator<Item = ElementsKind> {
        let kinds = (0..16).map(ElementsKind).chain((0..15).map(ElementsKind::typed));
        kinds.filter(|&kind| self.tags.get() & bit_of(kind) != 0)
    }

    /// The cache for the one name that the site has seen, if it has seen exactly one.
    #[inline(always)]
    pub fn constant_name(&self) -> Option<&PropertySite> {
        (self.flags() & (KeyedFlags::NAME | KeyedFlags::MANY_NAMES) == KeyedFlags::NAME).then_some(&self.named)
    }

    #[inline(always)]
    pub fn record(&self, flags: KeyedFlags) {
        self.flags.set(self.flags() | flags);
    }

    /// Records that the object with this header was indexed.
    #[inline(always)]
    pub fn record_receiver(&self, header: &Header) {
        let receiver = u16::from_le_bytes([header.kind, header.tag.get()]);
        if self.latest.get() != receiver {
            self.record_new_receiver(header, receiver);
        }
    }

    #[cold]
    #[inline(never)]
    fn record_new_receiver(&self, header: &Header, receiver: u16) {
        let kind = ElementsKind(header.tag.get());
        self.latest.set(receiver);
        self.tags.set(self.tags.get() | bit_of(kind));
        if header.kind != Kind::Array as u8 && kind.is_flat() {
            self.record(KeyedFlags::NON_ARRAY);
        }
    }

    /// Records a name, and gives the cache for it unless the site has seen another.
    #[inline]
    pub fn record_name(&self, owner: impl Owner, name: PropertyKey) -> Option<&PropertySite> {
        if !self.flags().contains(KeyedFlags::NAME) {
            self.record(KeyedFlags::NAME);
            self.named.key.set(name);
            owner.barrier();
        } else if self.named.key() != name {
            self.record(KeyedFlags::MANY_NAMES);
        }
        self.constant_name()
    }

    /// The first name that was seen, which the site keeps alive.
    pub(super) fn first_name(&self) -> PropertyKey {
        self.named.key()
    }

    pub(super) fn clear(&self) {
        self.latest.set(u16::MAX);
        self.flags.take();
        self.tags.take();
        self.named.clear();
    }
}

fn bit_of(kind: ElementsKind) -> u32 {
    1 << kind.element_type().map_or(kind.0, |element_type| 16 + element_type)
}

impl WeakEntries for KeyedSite {
    #[inline]
    fn retain(&self, keep: &mut impl FnMut(u64) -> bool) {
        self.named.retain(keep);
    }
}
