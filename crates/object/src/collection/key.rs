//! How the keys of a `Map` or a `Set` are hashed and compared.

use std::num::NonZeroU32;

use crate::{Kind, Value, Vm};

/// An odd number near 2^64 divided by the golden ratio.
const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;

/// A value in the one form that all values equal to it share, unless it is a string or a BigInt.
#[derive(Clone, Copy)]
pub struct CollectionKey {
    value: Value,
    pub(super) hash: NonZeroU32,
    /// Whether an equal key may be another cell.
    has_contents: bool,
}

impl CollectionKey {
    /// It allocates only to flatten a rope.
    #[inline(always)]
    pub fn new(vm: &mut Vm, mut value: Value) -> Self {
        let content_hash = match value.kind() {
            Some(Kind::String) => value.as_string().map(|string| string.hash(vm)),
            Some(Kind::BigInt) => Some(hash_of_bigint(value)),
            _ => None,
        };
        if let Some(number) = value.as_double() {
            // Adding zero turns -0 into +0.
            value = Value::number(number + 0.0);
        }
        let bits = content_hash.map_or(value.bits() ^ (value.bits() >> 32), u64::from);
        let hash = NonZeroU32::MIN | (bits.wrapping_mul(SCRAMBLE) >> 32) as u32;
        Self { value, hash, has_contents: content_hash.is_some() }
    }

    pub fn value(self) -> Value {
        self.value
    }

    /// A byte of the hash.
    #[inline(always)]
    pub(super) fn tag(self) -> u8 {
        (self.hash.get() >> 24) as u8
    }

    #[inline(always)]
    pub(super) fn matches(self, other: Value) -> bool {
        self.value == other || (self.has_contents && have_same_contents(self.value, other))
    }
}

#[inline(never)]
fn hash_of_bigint(value: Value) -> u32 {
    value.as_bigint().map_or(0, |bigint| bigint.hash_code())
}

#[inline(never)]
fn have_same_contents(a: Value, b: Value) -> bool {
    if let (Some(a), Some(b)) = (a.as_string(), b.as_string()) {
        return a.as_flat().zip(b.as_flat()).is_some_and(|(a, b)| a.chars() == b.chars());
    }
    a.as_bigint().zip(b.as_bigint()).is_some_and(|(a, b)| a.equals(&b))
}
