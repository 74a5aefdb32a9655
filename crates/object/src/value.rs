//! The NaN-boxed [`Value`], and the result type of everything that can throw.
//!
//! | Bits | Meaning |
//! |---|---|
//! | `0xFFFE << 48 \| u32` | an int32 |
//! | a double's bits plus 2^49 | any other number, and sometimes an integral one |
//! | a pointer | a cell |
//! | 0, 2, 6, 7, 10, 0x12 | the hole, `null`, `false`, `true`, `undefined`, the exception sentinel |

use std::fmt;

use minijs_heap::{Gc, Header, HeapCell, Trace, Tracer};

use crate::{BigInt, CellType, JsString, Kind, Object, Symbol};

/// Says that an exception is pending in the [`Vm`](crate::Vm), or that the engine is terminating.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Throw;

/// The result of an operation that can throw.
pub type JsResult<T> = Result<T, Throw>;

/// A JavaScript value, or an internal cell. `==` compares bits: see [`crate::ops`] for the language's equalities.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u64);

/// A [`Value`] taken apart, for matching.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Gc<JsString>),
    Symbol(Gc<Symbol>),
    BigInt(Gc<BigInt>),
    Object(Gc<Object>),
}

impl Value {
    /// All of these bits are set in an int32, and some of them in a double.
    pub const NUMBER_TAG: u64 = 0xFFFE << 48;
    /// What is added to a double's bits to box it.
    pub const DOUBLE_OFFSET: u64 = 1 << 49;
    /// None of these bits is set in a cell or the hole.
    pub const NOT_CELL_MASK: u64 = Self::NUMBER_TAG | 2;

    /// A missing element, or a binding that is not yet initialized. Programs never see it.
    pub const HOLE: Self = Self(0);
    pub const NULL: Self = Self(2);
    pub const FALSE: Self = Self(6);
    pub const TRUE: Self = Self(7);
    pub const UNDEFINED: Self = Self(10);
    /// What an entry or a slow path returns in place of a result when it throws.
    pub const EXCEPTION: Self = Self(0x12);
    /// What code that was entered at a loop returns when the interpreter is to go on with the frame.
    pub const DEOPTIMIZED: Self = Self(0x1A);
    pub const NAN: Self = Self::double(f64::NAN);

    /// The boxed word.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The value with this boxed word.
    ///
    /// # Safety
    /// If the word is a pointer, it points at a live cell.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub const fn boolean(value: bool) -> Self {
        Self(Self::FALSE.0 | value as u64)
    }

    #[inline(always)]
    pub const fn int32(value: i32) -> Self {
        Self(Self::NUMBER_TAG | value as u32 as u64)
    }

    /// Boxes a number as a double even if it is integral. Any NaN becomes the canonical one.
    #[inline(always)]
    pub const fn double(value: f64) -> Self {
        if value.is_nan() {
            std::hint::cold_path();
            return Self(f64::NAN.to_bits() + Self::DOUBLE_OFFSET);
        }
        Self(value.to_bits().wrapping_add(Self::DOUBLE_OFFSET))
    }

    /// Boxes a number, as an int32 if it is one.
    #[inline(always)]
    pub const fn number(value: f64) -> Self {
        // The sum has an int32's bits at its low end, and takes less work than a cast, which saturates.
        let truncated = (value + (3u64 << 51) as f64).to_bits() as i32;
        if (truncated as f64).to_bits() == value.to_bits() { Self::int32(truncated) } else { Self::double(value) }
    }

    #[inline(always)]
    pub const fn is_hole(self) -> bool {
        self.0 == Self::HOLE.0
    }

    #[inline(always)]
    pub const fn is_undefined(self) -> bool {
        self.0 == Self::UNDEFINED.0
    }

    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.0 == Self::NULL.0
    }

    /// Whether this is `null` or `undefined`.
    #[inline(always)]
    pub const fn is_nullish(self) -> bool {
        self.0 & !8 == Self::NULL.0
    }

    #[inline(always)]
    pub const fn is_exception(self) -> bool {
        self.0 == Self::EXCEPTION.0
    }

    #[inline(always)]
    pub const fn is_boolean(self) -> bool {
        self.0 & !1 == Self::FALSE.0
    }

    #[inline(always)]
    pub const fn is_int32(self) -> bool {
        self.0 >= Self::NUMBER_TAG
    }

    #[inline(always)]
    pub const fn is_number(self) -> bool {
        self.0 & Self::NUMBER_TAG != 0
    }

    /// Whether this is a number boxed as a double, which may still be integral.
    #[inline(always)]
    pub const fn is_double(self) -> bool {
        self.is_number() && !self.is_int32()
    }

    #[inline(always)]
    pub const fn is_cell(self) -> bool {
        self.0 & Self::NOT_CELL_MASK == 0 && !self.is_hole()
    }

    #[inline(always)]
    pub const fn as_boolean(self) -> Option<bool> {
        if self.is_boolean() { Some(self.0 & 1 != 0) } else { None }
    }

    /// The payload of a value that is boxed as an int32. See also [`Value::as_exact_int32`].
    #[inline(always)]
    pub const fn as_int32(self) -> Option<i32> {
        if self.is_int32() { Some(self.0 as i32) } else { None }
    }

    /// The int32 that this number equals, however it is boxed. Negative zero is not one.
    #[inline(always)]
    pub const fn as_exact_int32(self) -> Option<i32> {
        match self.as_double() {
            Some(double) => Self::number(double).as_int32(),
            None => self.as_int32(),
        }
    }

    /// The payload of a value that is boxed as a double.
    #[inline(always)]
    pub const fn as_double(self) -> Option<f64> {
        if self.is_double() { Some(f64::from_bits(self.0.wrapping_sub(Self::DOUBLE_OFFSET))) } else { None }
    }

    #[inline(always)]
    pub const fn as_number(self) -> Option<f64> {
        if self.is_int32() { Some(self.0 as i32 as f64) } else { self.as_double() }
    }

    /// The array index (an integer below 2^32 - 1) that this number names.
    #[inline(always)]
    pub fn as_array_index(self) -> Option<u32> {
        if let Some(int) = self.as_int32() {
            return u32::try_from(int).ok();
        }
        let double = self.as_double()?;
        let index = double as u32;
        (f64::from(index) == double && index != u32::MAX).then_some(index)
    }

    /// The cell that this value points at.
    #[inline(always)]
    pub fn as_cell(self) -> Option<Gc<Header>> {
        // SAFETY: a value with no tag bit is the address of a live cell.
        self.is_cell().then(|| unsafe { Gc::from_address(self.0 as usize) })
    }

    /// The kind of the cell that this value points at.
    #[inline(always)]
    pub fn kind(self) -> Option<Kind> {
        self.as_cell().map(|cell| Kind::of(&cell))
    }

    /// The cell of type `T` that this value points at.
    #[inline(always)]
    pub fn downcast<T: CellType>(self) -> Option<Gc<T>> {
        let cell = self.as_cell()?;
        // SAFETY: `CellType` promises that cells of the kinds it accepts are `T`s.
        T::has_kind(Kind::of(&cell)).then(|| unsafe { cell.cast() })
    }

    /// Whether this is a cell of type `T`.
    #[inline(always)]
    pub fn is<T: CellType>(self) -> bool {
        self.kind().is_some_and(T::has_kind)
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<Gc<JsString>> {
        self.downcast()
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Gc<Symbol>> {
        self.downcast()
    }

    #[inline(always)]
    pub fn as_bigint(self) -> Option<Gc<BigInt>> {
        self.downcast()
    }

    #[inline(always)]
    pub fn as_object(self) -> Option<Gc<Object>> {
        self.downcast()
    }

    /// This value if it is an array. A proxy for one is not: see [`crate::ops::is_array`].
    #[inline(always)]
    pub fn as_array(self) -> Option<Gc<Object>> {
        self.as_object().filter(|object| object.is_array())
    }

    /// This value if it has a [[Call]] method.
    #[inline(always)]
    pub fn as_callable(self) -> Option<Gc<Object>> {
        self.as_object().filter(|object| object.is_callable())
    }

    /// This value if it has a [[Construct]] method.
    #[inline(always)]
    pub fn as_constructor(self) -> Option<Gc<Object>> {
        self.as_object().filter(|object| object.is_constructor())
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.is::<JsString>()
    }

    #[inline(always)]
    pub fn is_symbol(self) -> bool {
        self.is::<Symbol>()
    }

    #[inline(always)]
    pub fn is_bigint(self) -> bool {
        self.is::<BigInt>()
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.is::<Object>()
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.as_callable().is_some()
    }

    #[inline(always)]
    pub fn is_constructor(self) -> bool {
        self.as_constructor().is_some()
    }

    /// `undefined` in place of the hole.
    #[inline(always)]
    pub const fn or_undefined(self) -> Self {
        if self.is_hole() { Self::UNDEFINED } else { self }
    }

    /// `None` in place of the hole.
    #[inline(always)]
    pub const fn present(self) -> Option<Self> {
        if self.is_hole() { None } else { Some(self) }
    }

    /// `None` in place of `undefined`.
    #[inline(always)]
    pub const fn defined(self) -> Option<Self> {
        if self.is_undefined() { None } else { Some(self) }
    }

    /// Turns what an entry or a slow path returned into a result.
    #[inline(always)]
    pub const fn into_result(self) -> JsResult<Self> {
        if self.is_exception() { Err(Throw) } else { Ok(self) }
    }

    /// Turns a result into what an entry or a slow path returns.
    #[inline(always)]
    pub fn from_result(result: JsResult<Self>) -> Self {
        result.unwrap_or(Self::EXCEPTION)
    }

    /// Takes the value apart. What is not a value of the language counts as `undefined`.
    #[inline]
    pub fn unpack(self) -> Unpacked {
        if let Some(number) = self.as_number() {
            Unpacked::Number(number)
        } else if let Some(object) = self.as_object() {
            Unpacked::Object(object)
        } else if let Some(string) = self.as_string() {
            Unpacked::String(string)
        } else if let Some(boolean) = self.as_boolean() {
            Unpacked::Boolean(boolean)
        } else if let Some(symbol) = self.as_symbol() {
            Unpacked::Symbol(symbol)
        } else if let Some(bigint) = self.as_bigint() {
            Unpacked::BigInt(bigint)
        } else if self.is_null() {
            Unpacked::Null
        } else {
            Unpacked::Undefined
        }
    }
}

impl Trace for Value {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark_word(self.0);
    }

    #[inline(always)]
    fn may_hold_cell(&self) -> bool {
        self.0 & Self::NOT_CELL_MASK == 0
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl<T: HeapCell> From<Gc<T>> for Value {
    #[inline(always)]
    fn from(cell: Gc<T>) -> Self {
        Self(cell.address() as u64)
    }
}

/// An object or `null`, as a prototype is.
impl From<Option<Gc<Object>>> for Value {
    #[inline(always)]
    fn from(object: Option<Gc<Object>>) -> Self {
        object.map_or(Self::NULL, Self::from)
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Self {
        Self::boolean(value)
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::number(value)
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline(always)]
            fn from(value: $integer) -> Self {
                i32::try_from(value).map_or_else(|_| Self::double(value as f64), Self::int32)
            }
        }
    )*};
}
from_integers!(u8, i8, u16, i16, i32, u32, i64, u64, usize, isize);

/// A short description that runs no JavaScript and allocates nothing on the heap.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.unpack(), self.kind()) {
            (Unpacked::Number(number), _) => f.write_str(ryu_js::Buffer::new().format(number)),
            (Unpacked::Boolean(boolean), _) => write!(f, "{boolean}"),
            (Unpacked::String(string), _) => write!(f, "{:?}", string.to_rust_string()),
            (Unpacked::Symbol(symbol), _) => write!(f, "{}", *symbol),
            (Unpacked::Null, _) => f.write_str("null"),
            (_, Some(kind)) => write!(f, "<{kind:?}>"),
            _ if self.is_hole() => f.write_str("<hole>"),
            _ if self.is_exception() => f.write_str("<exception>"),
            _ => f.write_str("undefined"),
        }
    }
}
