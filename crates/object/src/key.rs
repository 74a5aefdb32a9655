//! Property keys.

use std::fmt;

use minijs_heap::{Gc, trace_fields};

use crate::{Chars, JsString, Symbol, Unpacked, Value, Vm};

/// An array index, an interned string that is not one, or a symbol. Equal keys have equal bits.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PropertyKey(Value);

trace_fields!(PropertyKey { 0 });

impl PropertyKey {
    /// Stands for no key, in tables. It is also the default.
    pub const NONE: Self = Self(Value::HOLE);

    /// The largest array index.
    pub const MAX_INDEX: u32 = u32::MAX - 1;

    /// The key for an array index, which is at most [`PropertyKey::MAX_INDEX`]. See also [`Vm::integer_key`].
    #[inline(always)]
    pub const fn index(index: u32) -> Self {
        debug_assert!(index <= Self::MAX_INDEX);
        Self(Value::int32(index as i32))
    }

    /// The key for a string, which this interns.
    #[inline]
    pub fn from_string(vm: &mut Vm, string: Gc<JsString>) -> Self {
        Self::from_interned(string.intern(vm))
    }

    #[inline(always)]
    pub fn from_interned(string: Gc<JsString>) -> Self {
        debug_assert!(string.is_interned());
        match string.interned_index() {
            Some(index) => Self::index(index),
            None => Self(string.into()),
        }
    }

    /// The key for a value, if finding it takes no allocation and no conversion.
    #[inline(always)]
    pub fn from_value_quickly(value: Value) -> Option<Self> {
        if let Some(string) = value.as_string() {
            return string.known_interned().map(Self::from_interned);
        }
        value.as_array_index().map(Self::index).or_else(|| value.as_symbol().map(Self::from))
    }

    /// The key for a symbol, or for a string that is no index and whose interned form is known. It calls nothing.
    #[inline(always)]
    pub fn from_known_name(value: Value) -> Option<Self> {
        match value.as_string() {
            Some(string) => string.known_interned().filter(|name| !name.spells_index()).map(|name| Self(name.into())),
            None => value.as_symbol().map(Self::from),
        }
    }

    /// The key for a value whose conversion runs no JavaScript and cannot fail.
    #[inline(always)]
    pub fn from_primitive(vm: &mut Vm, value: Value) -> Option<Self> {
        match value.as_string() {
            Some(string) => Some(Self::from_string(vm, string)),
            None => Self::from_value_quickly(value).or_else(|| Self::from_text_of(vm, value)),
        }
    }

    #[inline(never)]
    fn from_text_of(vm: &mut Vm, value: Value) -> Option<Self> {
        Some(match value.unpack() {
            Unpacked::Undefined => vm.names.undefined,
            Unpacked::Null => vm.names.null,
            Unpacked::Boolean(true) => vm.names.r#true,
            Unpacked::Boolean(false) => vm.names.r#false,
            Unpacked::Number(-1.0) => vm.names.minus_one,
            Unpacked::Number(number) => {
                let text = crate::number::to_js_string(vm, number);
                Self::from_string(vm, text)
            }
            _ => return None,
        })
    }

    /// The key's word, which for a string or symbol is also its value's.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0.bits()
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int32().map(|index| index as u32)
    }

    #[inline(always)]
    pub fn is_index(self) -> bool {
        self.0.is_int32()
    }

    /// The string of a key that is neither an index nor a symbol.
    #[inline(always)]
    pub fn as_string(self) -> Option<Gc<JsString>> {
        self.0.as_string()
    }

    /// The string of a key that is known to be one, as those in `vm.names` are.
    #[inline(always)]
    pub fn name(self) -> Gc<JsString> {
        self.as_string().expect("a string key")
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Gc<Symbol>> {
        self.0.as_symbol()
    }

    #[inline(always)]
    pub fn is_symbol(self) -> bool {
        self.0.is_symbol()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.is_private())
    }

    /// See [`Gc::keep_alive`].
    #[inline(always)]
    pub fn keep_alive(self) {
        if let Some(cell) = self.0.as_cell() {
            cell.keep_alive();
        }
    }

    /// The string or symbol that a program sees.
    #[inline]
    pub fn to_value(self, vm: &mut Vm) -> Value {
        match self.0.as_int32() {
            Some(index @ 0..) => vm.integer_string(index).into(),
            Some(large) => vm.integer_to_string((large as u32).into()).into(),
            None => self.0,
        }
    }

    /// A value that converts back to this key with no side effect: a number for an index.
    #[inline]
    pub fn to_raw_value(self) -> Value {
        self.as_index().map_or(self.0, Value::from)
    }
}

impl Default for PropertyKey {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<Gc<Symbol>> for PropertyKey {
    #[inline(always)]
    fn from(symbol: Gc<Symbol>) -> Self {
        Self(symbol.into())
    }
}

/// The key as error messages show it.
impl fmt::Display for PropertyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_string() {
            Some(string) => write!(f, "{}", *string),
            None => write!(f, "{:?}", self.to_raw_value()),
        }
    }
}

impl fmt::Debug for PropertyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Vm {
    /// The key with this text. The commonest are ready in `vm.names`.
    pub fn key(&mut self, text: &str) -> PropertyKey {
        PropertyKey::from_interned(self.intern(text))
    }

    /// The key with these characters.
    pub fn key_from_chars(&mut self, chars: Chars) -> PropertyKey {
        match chars.to_array_index() {
            Some(index) => PropertyKey::index(index),
            None => PropertyKey::from_interned(self.intern_chars(chars)),
        }
    }

    /// The key for an integer, which may be beyond the array indices.
    #[inline]
    pub fn integer_key(&mut self, integer: u64) -> PropertyKey {
        match u32::try_from(integer) {
            Ok(index) if index <= PropertyKey::MAX_INDEX => PropertyKey::index(index),
            _ => self.key(&integer.to_string()),
        }
    }

    /// The decimal text of an integer.
    pub fn integer_to_string(&mut self, mut integer: u64) -> Gc<JsString> {
        let mut digits = [0; 20];
        let mut start = digits.len();
        loop {
            start -= 1;
            digits[start] = b'0' + (integer % 10) as u8;
            integer /= 10;
            if integer == 0 {
                return self.string_from_latin1(&digits[start..]);
            }
        }
    }
}
