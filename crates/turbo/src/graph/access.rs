//! What loads, stores and checks say about the memory that they touch.

use super::{Rep, Types};

/// A set of alias classes. A load and a store in different classes never touch the same memory.
pub type AliasSet = u64;

/// One of [`AliasClass::COUNT`] disjoint parts of memory. Unrelated fields may share a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasClass(u8);

impl AliasClass {
    pub const COUNT: usize = 64;
    /// Never written once its cell is initialized.
    pub const IMMUTABLE: Self = Self(0);
    pub const SHAPE: Self = Self(1);
    pub const TAG: Self = Self(2);
    pub const SLOTS: Self = Self(3);
    /// The pointer to dense elements, and their length and capacity.
    pub const STORE: Self = Self(4);
    pub const DENSE_ELEMENTS: Self = Self(5);
    pub const BYTES: Self = Self(6);
    /// Written by calls alone.
    pub const OTHER: Self = Self(7);
    /// The position of a `for...in` loop or of a built-in iterator, and the table of a `Map` or a `Set`.
    pub const POSITION: Self = Self(8);
    /// What a built-in iterator goes over, which it lets go of at the end.
    pub const ITERATED: Self = Self(9);
    /// All of the tag but whether an array of integers has come to hold other numbers.
    pub const COARSE_TAG: Self = Self(10);
    const FIRST_HASHED: u64 = 11;
    /// All that a call may write.
    pub const MUTABLE: AliasSet = !1;

    /// The class of a property, context slot or cell with this identity.
    pub fn hashed(identity: u64) -> Self {
        let mixed = identity.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        Self((Self::FIRST_HASHED + mixed % (Self::COUNT as u64 - Self::FIRST_HASHED)) as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn set(self) -> AliasSet {
        1 << self.0
    }
}

/// How many bytes a field has, and how to read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Tagged,
    Word,
    Uint32,
    Uint8,
}

/// What a field is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Shape,
    Tag,
    /// The tag, for a store that sets no bit but the one for doubles.
    NumberTag,
    Slots,
    Elements,
    Length,
    Capacity,
    Property,
    /// A property that the store adds, so that no earlier load can have read it.
    NewProperty,
    ContextSlot,
    Cell,
    Internal,
}

/// Memory at a fixed offset from a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub role: Role,
    pub offset: i32,
    pub width: Width,
    pub class: AliasClass,
    /// What a load can give.
    pub types: Types,
    /// What more could be said of that, at the price of a dependency.
    pub claim: Option<ClaimId>,
}

/// That a field holds only objects of one shape, or else nullish values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub shape: u32,
    pub may_be_nullish: bool,
}

/// An index into [`Graph::claims`](super::Graph).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClaimId(pub u16);

impl Field {
    pub fn rep(self) -> Rep {
        match self.width {
            Width::Tagged => Rep::Tagged,
            Width::Word => Rep::Word,
            Width::Uint32 | Width::Uint8 => Rep::Int32,
        }
    }

    /// Whether a store here may be repeated after a deoptimization without a script seeing it.
    pub fn is_private(self) -> bool {
        matches!(self.role, Role::Tag | Role::NumberTag)
    }

    /// The classes whose loads a store here makes stale.
    pub fn clobbers(self) -> AliasSet {
        match self.role {
            Role::NewProperty => 0,
            Role::Tag => self.class.set() | AliasClass::COARSE_TAG.set(),
            _ => self.class.set(),
        }
    }
}

/// The type of an indexed access. `Uint32` is loaded as its bits; `Float32` is converted from and to a double.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// A boxed value, of one of these types. For a store, they are those of all the array's elements.
    Tagged(Types),
    /// A boxed value that is in no one alias class, such as a property of any name. Such a load is never reused or moved.
    Volatile(Types),
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float32,
    Float64,
    Int64,
}

impl Element {
    pub fn rep(self) -> Rep {
        match self {
            Self::Tagged(_) | Self::Volatile(_) => Rep::Tagged,
            Self::Float32 | Self::Float64 => Rep::Float64,
            Self::Int64 => Rep::Word,
            _ => Rep::Int32,
        }
    }

    pub fn class(self) -> AliasClass {
        if matches!(self, Self::Tagged(_)) { AliasClass::DENSE_ELEMENTS } else { AliasClass::BYTES }
    }
}

/// A slot of the context that lies `depth` parents above another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContextAccess {
    pub depth: u16,
    pub slot: u32,
    /// It never changes once it holds something other than `undefined` or the hole.
    pub immutable: bool,
}

/// A few shape ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeSet {
    ids: [u32; Self::CAPACITY],
}

impl ShapeSet {
    pub const CAPACITY: usize = 4;

    pub fn new(shapes: &[u32]) -> Self {
        let mut ids = [0; Self::CAPACITY];
        ids[..shapes.len()].copy_from_slice(shapes);
        Self { ids }
    }

    pub fn ids(&self) -> &[u32] {
        &self.ids[..self.ids.iter().position(|&id| id == 0).unwrap_or(Self::CAPACITY)]
    }

    pub fn contains_all(&self, other: &Self) -> bool {
        other.ids().iter().all(|id| self.ids().contains(id))
    }
}

/// Passes the elements tags for which `tag & mask == value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TagTest {
    pub mask: u8,
    pub value: u8,
}

impl TagTest {
    pub const fn exactly(value: u8) -> Self {
        Self { mask: u8::MAX, value }
    }

    pub fn passes(self, tag: u8) -> bool {
        tag & self.mask == self.value
    }

    pub fn implies(self, other: Self) -> bool {
        self.mask & other.mask == other.mask && other.passes(self.value)
    }
}

/// A set of values that a value never enters or leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// A number that is boxed as an int32.
    BoxedInt32,
    Number,
    Boolean,
    Nullish,
    Cell,
    String,
    InternedString,
    Symbol,
    BigInt,
    Object,
    Array,
    Callable,
    /// A function made from a template, as against a native, a bound function or a proxy.
    Closure,
    /// An object, a symbol, `undefined`, `null` or a boolean: what `===` compares by its bits.
    Unique,
}

impl Class {
    /// The types that lie wholly in the class, and those that reach into it.
    pub fn types(self) -> (Types, Types) {
        let exactly = |types| (types, types);
        match self {
            Self::BoxedInt32 => (Types::empty(), Types::NUMBER),
            Self::Number => exactly(Types::NUMBER),
            Self::Boolean => exactly(Types::BOOLEAN),
            Self::Nullish => exactly(Types::NULLISH),
            Self::Cell => exactly(Types::CELL),
            Self::String => exactly(Types::STRING),
            Self::InternedString => (Types::INTERNED_STRING, Types::STRING),
            Self::Symbol => exactly(Types::SYMBOL),
            Self::BigInt => exactly(Types::BIGINT),
            Self::Object => exactly(Types::OBJECT),
            Self::Array => exactly(Types::ARRAY),
            Self::Callable => exactly(Types::CALLABLE),
            Self::Closure => exactly(Types::CLOSURE),
            Self::Unique => exactly(Types::UNIQUE),
        }
    }
}
