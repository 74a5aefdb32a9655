//! The element types of typed arrays, and their conversions to and from values.
//!
//! An element travels as its raw bits in the low end of a `u64`.

use super::float16;
use crate::{BigInt, Intrinsic, JsResult, Value, Vm, number};

macro_rules! element_types {
    ($($name:ident: $size:literal, $constructor:ident, $prototype:ident;)*) => {
        /// What a typed array holds.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum ElementType { $($name),* }

        impl ElementType {
            /// Every type, in the order of their discriminants.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The bytes in one element.
            #[inline(always)]
            pub const fn size(self) -> usize {
                match self { $(Self::$name => $size),* }
            }

            /// The name of the constructor, such as `Int8Array`.
            pub const fn array_name(self) -> &'static str {
                match self { $(Self::$name => stringify!($constructor)),* }
            }

            pub const fn constructor(self) -> Intrinsic {
                match self { $(Self::$name => Intrinsic::$constructor),* }
            }

            pub const fn prototype(self) -> Intrinsic {
                match self { $(Self::$name => Intrinsic::$prototype),* }
            }
        }
    };
}

element_types! {
    Int8: 1, Int8Array, Int8ArrayPrototype;
    Uint8: 1, Uint8Array, Uint8ArrayPrototype;
    Uint8Clamped: 1, Uint8ClampedArray, Uint8ClampedArrayPrototype;
    Int16: 2, Int16Array, Int16ArrayPrototype;
    Uint16: 2, Uint16Array, Uint16ArrayPrototype;
    Int32: 4, Int32Array, Int32ArrayPrototype;
    Uint32: 4, Uint32Array, Uint32ArrayPrototype;
    Float16: 2, Float16Array, Float16ArrayPrototype;
    Float32: 4, Float32Array, Float32ArrayPrototype;
    Float64: 8, Float64Array, Float64ArrayPrototype;
    BigInt64: 8, BigInt64Array, BigInt64ArrayPrototype;
    BigUint64: 8, BigUint64Array, BigUint64ArrayPrototype;
}

impl ElementType {
    #[inline(always)]
    pub const fn is_bigint(self) -> bool {
        matches!(self, Self::BigInt64 | Self::BigUint64)
    }

    #[inline(always)]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Float32 | Self::Float64)
    }

    /// The bits that an element has.
    #[inline(always)]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }

    /// Reads the element at the start of `bytes`.
    #[inline(always)]
    pub fn read(self, bytes: &[u8]) -> u64 {
        fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
            *bytes.first_chunk().expect("a whole element")
        }
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_ne_bytes(first(bytes)).into(),
            4 => u32::from_ne_bytes(first(bytes)).into(),
            _ => u64::from_ne_bytes(first(bytes)),
        }
    }

    /// Writes an element at the start of `bytes`. Bits beyond its size are dropped.
    #[inline(always)]
    pub fn write(self, bytes: &mut [u8], bits: u64) {
        match self.size() {
            1 => bytes[0] = bits as u8,
            2 => bytes[..2].copy_from_slice(&(bits as u16).to_ne_bytes()),
            4 => bytes[..4].copy_from_slice(&(bits as u32).to_ne_bytes()),
            _ => bytes[..8].copy_from_slice(&bits.to_ne_bytes()),
        }
    }

    /// The number in an element of a type that is not a BigInt.
    #[inline(always)]
    pub fn decode_number(self, bits: u64) -> f64 {
        match self {
            Self::Int8 => (bits as i8).into(),
            Self::Int16 => (bits as i16).into(),
            Self::Int32 => (bits as i32).into(),
            Self::Float16 => float16::from_bits(bits as u16),
            Self::Float32 => f32::from_bits(bits as u32).into(),
            Self::Float64 => f64::from_bits(bits),
            _ => (bits as u32).into(),
        }
    }

    /// The element for a number, in a type that is not a BigInt. Bits beyond its size are not cleared.
    #[inline(always)]
    pub fn encode_number(self, number: f64) -> u64 {
        match self {
            Self::Uint8Clamped => (number.round_ties_even() as u8).into(),
            Self::Float16 => float16::to_bits(number).into(),
            Self::Float32 => (number as f32).to_bits().into(),
            Self::Float64 => number.to_bits(),
            _ => number::to_int32(number) as u64,
        }
    }

    /// The value of an element.
    #[inline(always)]
    pub fn decode(self, vm: &mut Vm, bits: u64) -> Value {
        match self {
            Self::Int8 => Value::int32((bits as i8).into()),
            Self::Int16 => Value::int32((bits as i16).into()),
            Self::Uint8 | Self::Uint8Clamped | Self::Uint16 | Self::Int32 => Value::int32(bits as i32),
            Self::Uint32 => (bits as u32).into(),
            Self::Float16 | Self::Float32 | Self::Float64 => Value::number(self.decode_number(bits)),
            Self::BigInt64 => BigInt::from_i64(vm, bits as i64).into(),
            Self::BigUint64 => BigInt::from_u64(vm, bits).into(),
        }
    }

    /// The element for a value that needs no conversion. Bits beyond its size are not cleared.
    #[inline(always)]
    pub fn encode_quickly(self, value: Value) -> Option<u64> {
        if self.is_bigint() {
            return value.as_bigint().map(|bigint| bigint.to_u64_wrapping());
        }
        match value.as_int32() {
            Some(integer) if self == Self::Uint8Clamped => Some(integer.clamp(0, 255) as u64),
            Some(integer) if !self.is_float() => Some(integer as u64),
            _ => value.as_number().map(|number| self.encode_number(number)),
        }
    }

    /// The element for any value. Converting it can run JavaScript, which can detach or resize a buffer.
    #[inline]
    pub fn encode(self, vm: &mut Vm, value: Value) -> JsResult<u64> {
        match self.encode_quickly(value) {
            Some(bits) => Ok(bits),
            None if self.is_bigint() => Ok(value.to_bigint(vm)?.to_u64_wrapping()),
            None => Ok(self.encode_number(value.to_number(vm)?)),
        }
    }
}
