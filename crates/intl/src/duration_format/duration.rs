//! The spec's Duration Record.

use minijs_object::{JsResult, Value, Vm};

use crate::number_format::Decimal;

#[rustfmt::skip]
pub(super) const UNITS: [&str; 10] = [
    "years", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds",
];

const DAYS: usize = 3;
pub(super) const HOURS: usize = 4;
pub(super) const MINUTES: usize = 5;
pub(super) const SECONDS: usize = 6;
pub(super) const MILLISECONDS: usize = 7;

/// The length of each unit from the day on.
const NANOSECONDS: [u128; 7] =
    [86_400_000_000_000, 3_600_000_000_000, 60_000_000_000, 1_000_000_000, 1_000_000, 1000, 1];

pub(super) struct Duration {
    pub(super) is_negative: bool,
    /// How many of each unit.
    amounts: [u128; UNITS.len()],
}

impl Duration {
    pub(super) fn from_value(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let amounts = read_amounts(vm, value)?;
        let is_negative = amounts.iter().any(|&amount| amount < 0.0);
        if is_negative && amounts.iter().any(|&amount| amount > 0.0) {
            return Err(vm.range_error("The amounts of a duration must all have the same sign"));
        }
        let duration = Self { is_negative, amounts: amounts.map(|amount| amount.abs() as u128) };
        let are_dates_valid = duration.amounts[..DAYS].iter().all(|&amount| amount < 1 << 32);
        if !are_dates_valid || duration.nanoseconds_from(DAYS) >= NANOSECONDS[SECONDS - DAYS] << 53 {
            return Err(vm.range_error("The duration is too long"));
        }
        Ok(duration)
    }

    /// The length of `unit` and the smaller ones together.
    fn nanoseconds_from(&self, unit: usize) -> u128 {
        let lengths = (unit..UNITS.len()).map(|unit| self.amounts[unit].saturating_mul(NANOSECONDS[unit - DAYS]));
        lengths.fold(0, u128::saturating_add)
    }

    /// The amount of a unit, without a sign. With `has_fraction`, the smaller units are added to it.
    pub(super) fn amount(&self, unit: usize, has_fraction: bool) -> Decimal {
        if !has_fraction {
            return Decimal::parse(&self.amounts[unit].to_string());
        }
        Decimal::parse(&format!("{}e-{}", self.nanoseconds_from(unit), NANOSECONDS[unit - DAYS].ilog10()))
    }
}

fn read_amounts(vm: &mut Vm, value: Value) -> JsResult<[f64; UNITS.len()]> {
    #[cfg(feature = "temporal")]
    if let Some(amounts) = minijs_temporal::duration_amounts(vm, value)? {
        return Ok(amounts);
    }
    let Some(bag) = value.as_object() else {
        let message = format!("A duration must be an object, not {}", value.describe_with_type());
        return Err(if value.is_string() { vm.range_error(message) } else { vm.type_error(message) });
    };
    let mut alphabetical: [usize; UNITS.len()] = std::array::from_fn(|unit| unit);
    alphabetical.sort_unstable_by_key(|&unit| UNITS[unit]);
    let mut amounts = [None; UNITS.len()];
    for unit in alphabetical {
        let key = vm.key(UNITS[unit]);
        amounts[unit] = bag.get(vm, key)?.defined().map(|amount| amount.to_number(vm)).transpose()?;
        if amounts[unit].is_some_and(|amount| amount.fract() != 0.0) {
            return Err(vm.range_error(format!("The {} of a duration must be an integer", UNITS[unit])));
        }
    }
    if amounts.iter().all(Option::is_none) {
        return Err(vm.type_error("A duration must have at least one of years, months, weeks, days, hours and so on"));
    }
    Ok(amounts.map(Option::unwrap_or_default))
}
