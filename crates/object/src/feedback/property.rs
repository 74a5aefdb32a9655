//! Inline caches: for each shape that a site has seen, how to do its access.

use std::cell::{Cell, OnceCell, RefCell};

use minijs_heap::{Gc, Owner};
use smallvec::SmallVec;

use super::WeakEntries;
use crate::{PropertyKey, Shape, Value, Watchpoint};

/// The most shapes that a site remembers.
pub const MAX_POLYMORPHISM: usize = 4;

/// What a cached access does. Unless it says otherwise, an action serves both loads and stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Action {
    /// The receiver's own in-object slot `index`. A store has to suit the type of the field `target`, unless that is the hole.
    InlineField,
    /// As `InlineField`, for an out-of-line slot.
    OuterField,
    /// The load gives `target`: a constant of the prototype chain, or `undefined` with the index [`Handler::ABSENT`].
    Constant,
    /// The load reads out-of-line slot `index` of the prototype `target`.
    HolderField,
    /// Calls the inherited getter or setter `target`.
    Accessor,
    /// Calls the getter or setter of the pair in the receiver's own slot `index`.
    OwnAccessor,
    /// The global object's property cell `target`, unless that holds the hole.
    Cell,
    ArrayLength,
    StringLength,
    /// The store adds in-object slot `index`, and gives the receiver the shape `target`.
    AddInlineField,
    /// As `AddInlineField`, for an out-of-line slot that there is already room for.
    AddOuterField,
    /// As `AddOuterField`, after growing the out-of-line slots.
    GrowAndAddField,
    /// The shape was seen, but what its handler needed has died.
    Stale,
    /// The access takes the general path every time.
    Generic,
}

/// The kinds of receivers that have no shape. As numbers they are no shape's id, since those are multiples of 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Primitive {
    String = 1,
    Number,
    Boolean,
    Symbol,
    BigInt,
}

impl Primitive {
    const ALL: [Self; 5] = [Self::String, Self::Number, Self::Boolean, Self::Symbol, Self::BigInt];
}

/// How to do an access on receivers of one shape.
#[derive(Clone, Copy)]
pub struct Handler {
    /// The id of a shape, or a [`Primitive`].
    pub shape: u32,
    pub index: u16,
    pub action: Action,
    /// The handler holds only while this does.
    pub guard: Option<Gc<Watchpoint>>,
    pub target: Value,
}

impl Handler {
    /// Matches no receiver.
    pub const EMPTY: Self = Self::new(7, Action::Generic);

    /// The index of an [`Action::Constant`] that stands for no property at all.
    pub const ABSENT: u16 = 1;

    pub const fn new(shape: u32, action: Action) -> Self {
        Self { shape, index: 0, action, guard: None, target: Value::HOLE }
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.guard.is_none_or(|guard| guard.is_valid())
    }

    fn is_empty(&self) -> bool {
        self.shape == Self::EMPTY.shape
    }

    /// Whether `keep` says yes to every cell. `key` is any cell of the same heap.
    #[inline]
    fn is_kept(&self, key: PropertyKey, keep: &mut impl FnMut(u64) -> bool) -> bool {
        self.shape_near(key).is_none_or(|shape| keep(shape.address() as u64))
            & self.guard.is_none_or(|guard| keep(guard.address() as u64))
            & keep(self.target.bits())
    }

    #[inline]
    fn shape_near(&self, key: PropertyKey) -> Option<Gc<Shape>> {
        // SAFETY: a handler's shape is alive, and is in the heap of its site's key, which is a string or a symbol.
        self.shape.is_multiple_of(8).then(|| unsafe { Gc::from_id(self.shape, key.bits() as usize) })
    }
}

/// A receiver that a site has seen.
#[derive(Clone, Copy)]
pub enum Receiver {
    Shape(Gc<Shape>),
    Primitive(Primitive),
}

/// What a site knows about its receivers.
pub enum PropertyFeedback {
    /// The site never ran, or all the shapes that it saw have died.
    Unreached,
    /// Each receiver, with how the interpreter handles it. [`Action::Generic`] is not worth a shape check.
    Known(SmallVec<[(Receiver, Handler); MAX_POLYMORPHISM]>),
    Megamorphic,
}

/// The cache of one access with a fixed key.
pub struct PropertySite {
    first: Cell<Handler>,
    others: OnceCell<Box<[Cell<Handler>; MAX_POLYMORPHISM - 1]>>,
    pub(super) key: Cell<PropertyKey>,
    is_megamorphic: Cell<bool>,
    has_met_accessor: Cell<bool>,
}

impl PropertySite {
    pub(super) fn new(key: PropertyKey) -> Self {
        let first = Cell::new(Handler::EMPTY);
        Self {
            first,
            others: OnceCell::new(),
            key: Cell::new(key),
            is_megamorphic: Cell::new(false),
            has_met_accessor: Cell::new(false),
        }
    }

    #[inline(always)]
    pub fn key(&self) -> PropertyKey {
        self.key.get()
    }

    #[inline(always)]
    pub fn is_megamorphic(&self) -> bool {
        self.is_megamorphic.get()
    }

    pub fn is_unreached(&self) -> bool {
        !self.is_megamorphic() && self.places().all(|place| place.get().is_empty())
    }

    /// Whether it has seen a receiver that inherits a getter or a setter for the key.
    pub fn has_met_accessor(&self) -> bool {
        self.has_met_accessor.get()
    }

    pub fn feedback(&self) -> PropertyFeedback {
        let known = |handler: Handler| {
            let primitive = Primitive::ALL.into_iter().find(|&primitive| primitive as u32 == handler.shape);
            let shape = handler.shape_near(self.key()).map(Receiver::Shape);
            Some((shape.or(primitive.map(Receiver::Primitive))?, handler))
        };
        let known: SmallVec<_> = self.places().map(Cell::get).filter_map(known).collect();
        match (self.is_megamorphic(), known.is_empty()) {
            (true, _) => PropertyFeedback::Megamorphic,
            (false, true) => PropertyFeedback::Unreached,
            (false, false) => PropertyFeedback::Known(known),
        }
    }

    /// The handler for a shape. It may no longer be valid.
    #[inline(always)]
    pub fn find(&self, shape: u32) -> Option<&Cell<Handler>> {
        if self.first.get().shape == shape {
            return Some(&self.first);
        }
        std::hint::cold_path();
        self.others.get().filter(|_| !self.is_megamorphic())?.iter().find(|place| place.get().shape == shape)
    }

    #[inline]
    fn places(&self) -> impl Iterator<Item = &Cell<Handler>> {
        std::iter::once(&self.first).chain(self.others.get().into_iter().flat_map(|others| others.iter()))
    }

    /// Adds or replaces the handler for a shape. If there is no room the site is megamorphic, and this gives false.
    pub fn insert(&self, owner: impl Owner, handler: Handler) -> bool {
        self.has_met_accessor.update(|has_met| has_met || handler.action == Action::Accessor);
        if self.is_megamorphic() && self.first.get().shape != handler.shape {
            return false;
        }
        let is_free = |place: &&Cell<Handler>| {
            place.get().is_empty() || place.get().shape_near(self.key()).is_some_and(|shape| shape.is_retired())
        };
        let place = self.find(handler.shape).or_else(|| self.places().find(is_free)).or_else(|| {
            let others = self.others.get_or_init(|| Box::new([const { Cell::new(Handler::EMPTY) }; _]));
            others.iter().find(is_free)
        });
        match place {
            Some(place) => place.set(handler),
            None => self.is_megamorphic.set(true),
        }
        owner.barrier();
        place.is_some()
    }

    /// Records a receiver that cannot be cached, so that a site which has seen only those does not seem unreached.
    pub fn give_up(&self) {
        if self.first.get().is_empty() {
            self.is_megamorphic.set(true);
        }
    }

    pub(super) fn clear(&self) {
        self.is_megamorphic.set(false);
        self.has_met_accessor.set(false);
        self.places().for_each(|place| place.set(Handler::EMPTY));
    }
}

impl WeakEntries for PropertySite {
    #[inline]
    fn retain(&self, keep: &mut impl FnMut(u64) -> bool) {
        for place in self.places() {
            let handler = place.get();
            if handler.is_kept(self.key(), keep) {
                continue;
            }
            // A living shape stays as feedback; its access misses, and is cached again.
            let bare = Handler::new(handler.shape, Action::Stale);
            place.set(if bare.is_kept(self.key(), keep) { bare } else { Handler::EMPTY });
        }
    }
}

const CACHE_BITS: u32 = 12;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct CacheEntry {
    pub(crate) key: PropertyKey,
    pub(crate) handler: Handler,
}

type CacheEntries = [Cell<CacheEntry>; 1 << CACHE_BITS];

/// What machine code needs to look in a [`MegamorphicCache`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheProbe {
    /// The address of the first entry.
    pub entries: u64,
}

impl CacheProbe {
    /// A shape's entry is at `(shape ^ key_hash) * MULTIPLIER >> SHIFT`, in 32 bits.
    pub const MULTIPLIER: u32 = 0x9e37_79b1;
    pub const SHIFT: u32 = 32 - CACHE_BITS;

    pub const KEY_ROTATION: u32 = 11;

    #[inline(always)]
    pub fn key_hash(key: u64) -> u32 {
        (key as u32).rotate_left(Self::KEY_ROTATION)
    }
}

/// The handlers of all megamorphic sites of one kind, by shape and key. A collision replaces the older entry.
#[derive(Default)]
pub struct MegamorphicCache {
    entries: OnceCell<Box<CacheEntries>>,
    /// Where entries were written since the last collection.
    young: RefCell<Vec<u16>>,
    /// How often a built-in function has found nothing here, modulo 256.
    misses: u8,
}

impl MegamorphicCache {
    #[inline(always)]
    fn position(shape: u32, key: PropertyKey) -> usize {
        ((shape ^ CacheProbe::key_hash(key.bits())).wrapping_mul(CacheProbe::MULTIPLIER) >> CacheProbe::SHIFT) as usize
    }

    /// The handler for a shape and key. It may no longer be valid.
    #[inline(always)]
    pub fn find(&self, shape: u32, key: PropertyKey) -> Option<Handler> {
        let CacheEntry { key: found, handler } = self.entries.get()?[Self::position(shape, key)].get();
        (handler.shape == shape && found == key).then_some(handler)
    }

    /// Counts a miss by a built-in function, and tells whether to make a handler for it. Only a few get one, so that
    /// an access that is made once costs no plan, and a short script no cache.
    #[inline(always)]
    pub fn samples_miss(&mut self) -> bool {
        self.misses = self.misses.wrapping_add(1);
        self.misses == 0
    }

    /// The entries are made when first needed, and `key` fills the empty ones.
    fn entries(&self, key: PropertyKey) -> &CacheEntries {
        self.entries.get_or_init(|| {
            let entries = vec![Cell::new(CacheEntry { key, handler: Handler::EMPTY }); 1 << CACHE_BITS];
            entries.try_into().ok().expect("the length is right")
        })
    }

    /// Has a megamorphic site keep all its shapes here from now on, where machine code looks for them.
    pub fn probe_for(&self, site: &PropertySite) -> CacheProbe {
        debug_assert!(site.is_megamorphic());
        let holds_shape = |place: &&Cell<Handler>| place.get().shape_near(site.key()).is_some();
        site.places().filter(holds_shape).for_each(|place| place.set(Handler::EMPTY));
        self.probe(site.key())
    }

    /// `any_key` is a string or a symbol of this engine.
    pub fn probe(&self, any_key: PropertyKey) -> CacheProbe {
        CacheProbe { entries: self.entries(any_key).as_ptr() as u64 }
    }

    pub fn insert(&mut self, key: PropertyKey, handler: Handler) {
        let position = Self::position(handler.shape, key);
        self.entries(key)[position].set(CacheEntry { key, handler });
        if self.young.get_mut().len() < 1 << CACHE_BITS {
            self.young.get_mut().push(position as u16);
        }
    }

    /// Forgets the entries that name a cell for which `is_live` says no.
    pub(crate) fn sweep(&self, is_full: bool, mut is_live: impl FnMut(u64) -> bool) {
        let Some(entries) = self.entries.get() else { return };
        let mut sweep = |entry: &Cell<CacheEntry>| {
            let CacheEntry { key, handler } = entry.get();
            if !(handler.is_empty() || is_live(key.bits()) && handler.is_kept(key, &mut is_live)) {
                entry.set(CacheEntry { key, handler: Handler::EMPTY });
            }
        };
        let mut young = self.young.borrow_mut();
        if is_full || young.len() == entries.len() {
            entries.iter().for_each(sweep);
        } else {
            young.iter().for_each(|&position| sweep(&entries[usize::from(position)]));
        }
        young.clear();
    }
}
