//! BigInt values: a sign and inline digits, so that a dead one needs no destructor.
//!
//! Arithmetic is done in `i128` where that holds the operands and the result, and else on the digits where they lie.
//! Only products, quotients and powers of huge numbers, and the rarer operations, are left to `num-bigint`.

mod arithmetic;
mod digits;
mod magnitude;
mod pieces;

use std::cmp::Ordering;
use std::fmt;
use std::hash::BuildHasher;

use minijs_heap::{Gc, Header, Trace, Tracer};
use num_bigint::Sign;
use num_traits::{FromPrimitive, ToPrimitive};

pub(crate) use self::arithmetic::BigIntOperator;
use crate::{JsResult, JsString, Kind, Vm, cell_type, number};

/// An integer of any size. Its 64-bit digits follow it, least significant first, and the last is not zero.
/// Zeros pad them to at least 128 bits.
#[repr(C, align(8))]
pub struct BigInt {
    header: Header,
    pub(crate) length: u32,
    pub(crate) is_negative: bool,
}

cell_type!(BigInt, Kind::BigInt);

const LOW_DIGITS: usize = 2;

impl Trace for BigInt {
    fn trace(&self, _: &mut Tracer) {}
}

impl BigInt {
    /// The size of the largest magnitude.
    pub const MAX_BITS: u64 = 1 << 24;

    /// A number with `length` significant digits, which `fill` writes.
    #[inline(always)]
    fn allocate(vm: &mut Vm, is_negative: bool, length: usize, fill: impl FnOnce(&mut [u64])) -> Gc<Self> {
        let head = Self { header: Header::new(0, Kind::BigInt as u8, 0, 0), length: length as u32, is_negative };
        let room = length.max(LOW_DIGITS);
        let cell = vm.allocate_sized(head, size_of::<Self>() + room * size_of::<u64>());
        // SAFETY: the cell has this much room after its fields, and nothing else refers to it yet.
        let digits = unsafe { std::slice::from_raw_parts_mut(cell.as_ptr().add(1).cast::<u64>(), room) };
        digits[..LOW_DIGITS].fill(0);
        fill(digits);
        cell
    }

    /// The number whose digits `fill` writes over `room` zeros, or a RangeError if it is too large.
    #[inline(always)]
    fn compute(vm: &mut Vm, is_negative: bool, room: usize, fill: impl FnOnce(&mut [u64])) -> JsResult<Gc<Self>> {
        let mut length = 0;
        let number = Self::allocate(vm, is_negative, room, |digits| {
            digits.fill(0);
            fill(&mut digits[..room]);
            length = magnitude::trimmed(digits).len();
        });
        // SAFETY: nothing else refers to the cell yet, and it only gets shorter.
        unsafe {
            (*number.as_ptr()).length = length as u32;
            (*number.as_ptr()).is_negative &= length > 0;
        }
        Self::check_size(vm, number.bits()).map(|()| number)
    }

    /// The low 128 bits of the magnitude.
    #[inline(always)]
    fn low_bits(&self) -> u128 {
        // SAFETY: `allocate` wrote at least this many digits after the fields.
        let [low, high] = unsafe { Gc::from_ref(self).as_ptr().add(1).cast::<[u64; LOW_DIGITS]>().read() };
        u128::from(high) << u64::BITS | u128::from(low)
    }

    #[inline]
    fn digits(&self) -> &[u64] {
        // SAFETY: `allocate` wrote `length` digits after the fields, and they never change.
        unsafe { std::slice::from_raw_parts(Gc::from_ref(self).as_ptr().add(1).cast(), self.length as usize) }
    }

    /// Copies `value` to the heap, or throws a RangeError if it is too large.
    pub fn new(vm: &mut Vm, value: &num_bigint::BigInt) -> JsResult<Gc<Self>> {
        Self::check_size(vm, value.bits())?;
        let fill = |room: &mut [u64]| room.iter_mut().zip(value.iter_u64_digits()).for_each(|(to, from)| *to = from);
        Ok(Self::allocate(vm, value.sign() == Sign::Minus, value.iter_u64_digits().len(), fill))
    }

    #[inline]
    fn check_size(vm: &mut Vm, bits: u64) -> JsResult<()> {
        if bits > Self::MAX_BITS { Err(vm.range_error("Maximum BigInt size exceeded")) } else { Ok(()) }
    }

    #[inline]
    pub fn from_i128(vm: &mut Vm, value: i128) -> Gc<Self> {
        Self::from_u128(vm, value < 0, value.unsigned_abs())
    }

    #[inline]
    fn from_u128(vm: &mut Vm, is_negative: bool, magnitude: u128) -> Gc<Self> {
        let digits = [magnitude as u64, (magnitude >> u64::BITS) as u64];
        let length = if digits[1] != 0 { 2 } else { usize::from(digits[0] != 0) };
        Self::allocate(vm, is_negative, length, |room| room[..LOW_DIGITS].copy_from_slice(&digits))
    }

    #[inline]
    pub fn from_i64(vm: &mut Vm, value: i64) -> Gc<Self> {
        Self::from_i128(vm, value.into())
    }

    #[inline]
    pub fn from_u64(vm: &mut Vm, value: u64) -> Gc<Self> {
        Self::from_i128(vm, value.into())
    }

    /// The spec's NumberToBigInt.
    pub fn from_f64(vm: &mut Vm, value: f64) -> JsResult<Gc<Self>> {
        if value.abs() <= number::MAX_SAFE_INTEGER && value == value as i64 as f64 {
            return Ok(Self::from_i64(vm, value as i64));
        }
        let Some(integer) = num_bigint::BigInt::from_f64(value).filter(|_| value.fract() == 0.0) else {
            let text = number::to_rust_string(value);
            let message = format!("The number {text} cannot be converted to a BigInt because it is not an integer");
            return Err(vm.range_error(message));
        };
        Self::new(vm, &integer)
    }

    /// The spec's StringToBigInt: `None` if the text is not an integer.
    pub fn from_string(vm: &mut Vm, string: Gc<JsString>) -> JsResult<Option<Gc<Self>>> {
        let text = vm.rust_string(string)?;
        let text = text.trim_matches(number::is_space);
        let (sign, radix, digits) = match (number::split_radix_prefix(text), text.split_at_checked(1)) {
            (Some((radix, digits)), _) => (Sign::Plus, radix, digits),
            (_, Some(("-", digits))) => (Sign::Minus, 10, digits),
            (_, Some(("+", digits))) => (Sign::Plus, 10, digits),
            _ => (Sign::Plus, 10, if text.is_empty() { "0" } else { text }),
        };
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return Ok(None);
        }
        let digits = digits.trim_start_matches('0');
        Self::check_size(vm, digits.len().saturating_sub(1) as u64 * u64::from(radix.ilog2()))?;
        let magnitude = digits::read(vm, digits.as_bytes(), radix)?;
        Self::new(vm, &if sign == Sign::Minus { -magnitude } else { magnitude }).map(Some)
    }

    /// Copies the value out.
    pub fn to_num(&self) -> num_bigint::BigInt {
        let halves = self.digits().iter().flat_map(|&digit| [digit as u32, (digit >> u32::BITS) as u32]);
        num_bigint::BigInt::new(if self.is_negative { Sign::Minus } else { Sign::Plus }, halves.collect())
    }

    /// The low 128 bits, in two's complement.
    #[inline]
    fn to_i128_wrapping(&self) -> i128 {
        let low = self.low_bits() as i128;
        if self.is_negative { low.wrapping_neg() } else { low }
    }

    /// The value, if its magnitude is below 2^127.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        (self.length as usize <= LOW_DIGITS && self.low_bits() >> 127 == 0).then(|| self.to_i128_wrapping())
    }

    /// The value modulo 2^64, as a typed array stores it.
    #[inline]
    pub fn to_u64_wrapping(&self) -> u64 {
        self.to_i128_wrapping() as u64
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.to_i128().map_or_else(|| self.to_num().to_f64().expect("too large is infinite"), |small| small as f64)
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.length == 0
    }

    /// The size of the magnitude.
    #[inline]
    pub(crate) fn bits(&self) -> u64 {
        magnitude::bits(self.digits())
    }

    #[inline]
    pub fn equals(&self, other: &Self) -> bool {
        self.is_negative == other.is_negative && self.digits() == other.digits()
    }

    /// The same for equal values.
    pub fn hash_code(&self) -> u32 {
        rustc_hash::FxBuildHasher.hash_one((self.is_negative, self.digits())) as u32
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        if let (Some(left), Some(right)) = (self.to_i128(), other.to_i128()) {
            return left.cmp(&right);
        }
        let magnitudes = magnitude::compare(self.digits(), other.digits());
        other.is_negative.cmp(&self.is_negative).then(if self.is_negative { magnitudes.reverse() } else { magnitudes })
    }

    /// Compares exactly. `None` if `other` is NaN.
    pub fn compare_to_number(&self, other: f64) -> Option<Ordering> {
        // Rounding keeps order, so only a tie needs a second look. Then `other` is an integer or infinite.
        let rounded = self.to_f64().partial_cmp(&other)?;
        Some(rounded.then_with(|| match num_bigint::BigInt::from_f64(other) {
            Some(other) => self.to_num().cmp(&other),
            None => 0f64.total_cmp(&other),
        }))
    }
}

impl fmt::Display for BigInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_string_in_radix(10))
    }
}
