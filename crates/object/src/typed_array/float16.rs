//! IEEE 754 half precision. A number is rounded once, straight from double precision: going through `f32`, as the
//! hardware does, rounds some numbers the wrong way.

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7C00;
const NAN: u16 = 0x7E00;
const FRACTION_BITS: i32 = 10;
const MIN_EXPONENT: i32 = -14;
/// Halfway between the largest finite number and the next power of two.
const OVERFLOW: f64 = 65520.0;

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The nearest half-precision number, with ties to even.
pub fn to_bits(number: f64) -> u16 {
    if number.is_nan() {
        return NAN;
    }
    let sign = if number.is_sign_negative() { SIGN } else { 0 };
    let magnitude = number.abs();
    if magnitude >= OVERFLOW {
        return sign | INFINITY;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(MIN_EXPONENT);
    // The significand's leading one, and any carry from rounding, add themselves to the exponent field.
    let significand = (magnitude * power_of_two(FRACTION_BITS - exponent)).round_ties_even() as u16;
    sign | ((((exponent - MIN_EXPONENT) as u16) << FRACTION_BITS) + significand)
}

pub fn from_bits(bits: u16) -> f64 {
    let magnitude = match bits & !SIGN {
        INFINITY => f64::INFINITY,
        rest if rest > INFINITY => f64::NAN,
        rest => {
            let steps = (rest >> FRACTION_BITS).saturating_sub(1);
            f64::from(rest - (steps << FRACTION_BITS)) * power_of_two(i32::from(steps) + MIN_EXPONENT - FRACTION_BITS)
        }
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_numbers_have_their_bits() {
        for (bits, number) in [(0x3C00, 1.0), (0xC100, -2.5), (0x7BFF, 65504.0), (1, power_of_two(-24))] {
            assert_eq!((from_bits(bits), to_bits(number)), (number, bits));
        }
        assert_eq!([65519.9, OVERFLOW, -0.0].map(to_bits), [0x7BFF, INFINITY, SIGN]);
        assert!(from_bits(to_bits(f64::NAN)).is_nan());
    }

    #[test]
    fn every_number_rounds_to_the_nearer_neighbour_and_ties_to_the_even_one() {
        for bits in 0..INFINITY - 1 {
            let middle = from_bits(bits).midpoint(from_bits(bits + 1));
            let found = [from_bits(bits), middle.next_down(), middle, middle.next_up()].map(to_bits);
            assert_eq!(found, [bits, bits, bits.next_multiple_of(2), bits + 1]);
        }
    }
}
