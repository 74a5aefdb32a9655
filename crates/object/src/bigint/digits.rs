//! Spells BigInts out. A long one is halved again and again, which is far quicker than a digit at a time and gives
//! interrupts a chance.

use std::convert::Infallible;

use num_bigint::BigUint;

use super::BigInt;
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
        let mut divisors = vec![BigUint::from(radix).pow(PIECE_DIGITS as u32)];
        while let Some(last) = divisors.last().filter(|last| 2 * (last.bits() - 1) < number.bits()) {
            poll()?;
            divisors.push(last * last);
        }
        let mut digits = String::new();
        push_padded(number.magnitude(), radix, &divisors, &mut digits, poll)?;
        Ok([sign, digits.trim_start_matches('0')].concat())
    }
}

/// Appends `PIECE_DIGITS << divisors.len()` digits. Each divisor is the square of the one before it.
fn push_padded<E>(
    number: &BigUint,
    radix: u32,
    divisors: &[BigUint],
    digits: &mut String,
    poll: &mut dyn FnMut() -> Result<(), E>,
) -> Result<(), E> {
    let Some((divisor, smaller)) = divisors.split_last() else {
        let piece = number.to_str_radix(radix);
        digits.extend(std::iter::repeat_n('0', PIECE_DIGITS - piece.len()));
        digits.push_str(&piece);
        return Ok(());
    };
    poll()?;
    let (high, low) = num_traits::Euclid::div_rem_euclid(number, divisor);
    push_padded(&high, radix, smaller, digits, poll)?;
    push_padded(&low, radix, smaller, digits, poll)
}
