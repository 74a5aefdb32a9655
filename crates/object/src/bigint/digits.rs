//! Spells BigInts out, and reads them. A long one is halved again and again, which is far quicker than a digit at a
//! time and gives interrupts a chance.

use std::convert::Infallible;

use num_bigint::BigInt as Num;
use num_traits::Signed;

use super::BigInt;
use super::pieces::Pieces;
use crate::{JsResult, Vm};

/// The digits of a piece that is converted directly.
const PIECE_DIGITS: usize = 512;

impl BigInt {
    /// The digits in a radix from 2 to 36, with a sign if it is negative. It serves interrupts.
    pub fn to_digits(&self, vm: &mut Vm, radix: u32) -> JsResult<String> {
        self.spell(radix, &mut || vm.poll_interrupts())
    }

    /// As [`BigInt::to_digits`], for messages and listings, where nothing may be interrupted.
    pub fn to_string_in_radix(&self, radix: u32) -> String {
        let Ok(digits) = self.spell::<Infallible>(radix, &mut || Ok(()));
        digits
    }

    fn spell<E>(&self, radix: u32, poll: &mut dyn FnMut() -> Result<(), E>) -> Result<String, E> {
        if let Some(small) = self.to_i128().filter(|_| radix == 10) {
            return Ok(small.to_string());
        }
        let number = self.to_num();
        if radix.is_power_of_two() || number.bits() < 16 * PIECE_DIGITS as u64 {
            return Ok(number.to_str_radix(radix));
        }
        let sign = if self.is_negative { "-" } else { "" };
        let mut pieces = Pieces::new(poll);
        let mut divisors = vec![Num::from(radix).pow(PIECE_DIGITS as u32)];
        while let Some(last) = divisors.last().filter(|last| 2 * (last.bits() - 1) < number.bits()) {
            divisors.push(pieces.multiply(last, last)?);
        }
        let mut digits = String::new();
        push_padded(&number.abs(), radix, &divisors, &mut digits, &mut pieces)?;
        Ok([sign, digits.trim_start_matches('0')].concat())
    }
}

/// Appends `PIECE_DIGITS << divisors.len()` digits. Each divisor is the square of the one before it.
fn push_padded<E>(
    number: &Num,
    radix: u32,
    divisors: &[Num],
    digits: &mut String,
    pieces: &mut Pieces<E>,
) -> Result<(), E> {
    let Some((divisor, smaller)) = divisors.split_last() else {
        let piece = number.to_str_radix(radix);
        digits.extend(std::iter::repeat_n('0', PIECE_DIGITS - piece.len()));
        digits.push_str(&piece);
        return Ok(());
    };
    let (high, low) = pieces.divide(number, divisor)?;
    push_padded(&high, radix, smaller, digits, pieces)?;
    push_padded(&low, radix, smaller, digits, pieces)
}

/// The value of digits that have been checked. It serves interrupts.
pub(super) fn read(vm: &mut Vm, digits: &[u8], radix: u32) -> JsResult<Num> {
    if radix.is_power_of_two() || digits.len() <= 8 * PIECE_DIGITS {
        return Ok(read_directly(digits, radix));
    }
    let mut poll = || vm.poll_interrupts();
    let mut pieces = Pieces::new(&mut poll);
    let mut weights = vec![Num::from(radix).pow(PIECE_DIGITS as u32)];
    while let Some(last) = weights.last().filter(|_| PIECE_DIGITS << weights.len() < digits.len()) {
        weights.push(pieces.multiply(last, last)?);
    }
    read_halves(digits, radix, &weights, &mut pieces)
}

fn read_directly(digits: &[u8], radix: u32) -> Num {
    // Only an empty text has no value.
    Num::parse_bytes(digits, radix).unwrap_or_default()
}

/// Reads up to `PIECE_DIGITS << weights.len()` digits. Each weight is the square of the one before it.
fn read_halves<E>(digits: &[u8], radix: u32, weights: &[Num], pieces: &mut Pieces<E>) -> Result<Num, E> {
    let Some((weight, smaller)) = weights.split_last().filter(|_| digits.len() > PIECE_DIGITS) else {
        return Ok(read_directly(digits, radix));
    };
    pieces.poll()?;
    let (high, low) = digits.split_at(digits.len().saturating_sub(PIECE_DIGITS << smaller.len()));
    let high = read_halves(high, radix, smaller, pieces)?;
    Ok(pieces.multiply(&high, weight)? + read_halves(low, radix, smaller, pieces)?)
}
