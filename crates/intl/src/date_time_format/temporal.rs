//! Temporal's values as what `Intl.DateTimeFormat` formats, and their `toLocaleString`.

use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};
use minijs_temporal::Temporal;

use super::formatter::{Formatter, Input, Kind};
use super::settings::Caller;
use super::{DateParts, format_input, initialize};
use crate::duration_format::duration_to_locale_string;
use crate::options::Choice;
use crate::parts::Output;

/// Each Temporal class checks its receiver and calls this, since that crate does not know this one.
pub(crate) static TEMPORAL_TO_LOCALE_STRING: Definition =
    Definition::function(Intrinsic::TemporalToLocaleString, &Native::function("toLocaleString", 0, to_locale_string));

/// Whether `value` is a Temporal object that has a date or a time.
pub(super) fn is_temporal(value: Value) -> bool {
    Temporal::of(value).is_some_and(|temporal| !matches!(temporal, Temporal::Duration(_)))
}

/// Whether two values are of one Temporal class, or are both of none.
pub(super) fn have_same_type(values: [Value; 2]) -> bool {
    let [first, second] = values.map(|value| Temporal::of(value).as_ref().map(std::mem::discriminant));
    first == second
}

/// HandleDateTimeValue, for a Temporal object.
pub(super) fn input_of(vm: &mut Vm, formatter: &Formatter, value: Value) -> JsResult<Option<Input>> {
    match Temporal::of(value) {
        Some(Temporal::ZonedDateTime(_)) => {
            Err(vm.type_error("Intl.DateTimeFormat cannot format a ZonedDateTime: use its toLocaleString method"))
        }
        Some(temporal) => checked_input(vm, formatter, &temporal),
        None => Ok(None),
    }
}

fn checked_input(vm: &mut Vm, formatter: &Formatter, temporal: &Temporal) -> JsResult<Option<Input>> {
    let (kind, nanoseconds) = match temporal {
        Temporal::Duration(_) => return Ok(None),
        Temporal::Instant(value) => (Kind::Instant, *value.epoch_nanoseconds()),
        Temporal::PlainDate(value) => (Kind::PlainDate, value.epoch_ns_for_utc()),
        Temporal::PlainDateTime(value) => (Kind::PlainDateTime, value.epoch_ns_for_utc()),
        Temporal::PlainMonthDay(value) => (Kind::PlainMonthDay, value.epoch_ns_for_utc()),
        Temporal::PlainTime(value) => (Kind::PlainTime, value.epoch_ns_for_utc()),
        Temporal::PlainYearMonth(value) => (Kind::PlainYearMonth, value.epoch_ns_for_utc()),
        Temporal::ZonedDateTime(value) => (Kind::Instant, *value.epoch_nanoseconds()),
    };
    // A whole ISO date can be shown in any calendar. Part of one means nothing in another.
    let is_whole = !matches!(kind, Kind::PlainMonthDay | Kind::PlainYearMonth);
    if let Some(calendar) = temporal.calendar().filter(|calendar| !(is_whole && calendar.is_iso()))
        && calendar.identifier() != formatter.calendar.text()
    {
        let names = [calendar.identifier(), formatter.calendar.text()];
        return Err(vm.range_error(format!("A value in the calendar {} cannot be shown in {}", names[0], names[1])));
    }
    Ok(Some(Input { kind, time: nanoseconds.as_i128().div_euclid(1_000_000) as i64 }))
}

fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let Some(temporal) = Temporal::of(args.this()) else { return Err(args.incompatible_receiver(vm)) };
    let caller = match &temporal {
        Temporal::Duration(_) => return duration_to_locale_string(vm, args),
        Temporal::Instant(_) | Temporal::PlainDateTime(_) => Caller::Method(DateParts::Both),
        Temporal::PlainDate(_) | Temporal::PlainMonthDay(_) | Temporal::PlainYearMonth(_) => {
            Caller::Method(DateParts::Date)
        }
        Temporal::PlainTime(_) => Caller::Method(DateParts::Time),
        Temporal::ZonedDateTime(value) => {
            Caller::Zoned(value.time_zone().identifier().map_err(|error| vm.range_error(error.to_string()))?)
        }
    };
    let formatter = initialize(vm, args.get(0), args.get(1), caller)?;
    let input = checked_input(vm, &formatter, &temporal)?.expect("only a duration has no time");
    format_input(vm, &formatter, input, Output::Text)
}
