//! `Temporal.Duration`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::options::{Overflow, RelativeTo};
use temporal_rs::{Duration, PlainDate, TemporalResult};

use crate::class::{Class, Temporal, Wrapped};
use crate::convert::{FromJs, Integral, OrThrow, parse, property, require_string};
use crate::fields::{Fields, Wanted};
use crate::options::Options;
use crate::zoned_date_time::Resolution;

/// The amount of each unit that is given, from years to nanoseconds.
type Amounts = [Option<Integral>; 10];

/// The keys of a bag in the order in which they are read, each with its place in [`Amounts`].
const KEYS: [(&str, usize); 10] = [
    ("days", 3),
    ("hours", 4),
    ("microseconds", 8),
    ("milliseconds", 7),
    ("minutes", 5),
    ("months", 1),
    ("nanoseconds", 9),
    ("seconds", 6),
    ("weeks", 2),
    ("years", 0),
];

class! {
    Duration as TemporalDuration;
    new |vm, years: Option<Integral>, months: Option<Integral>, weeks: Option<Integral>, days: Option<Integral>,
        hours: Option<Integral>, minutes: Option<Integral>, seconds: Option<Integral>, ms: Option<Integral>,
        us: Option<Integral>, ns: Option<Integral>|
        with(&Duration::default(), [years, months, weeks, days, hours, minutes, seconds, ms, us, ns]);
    statics {
        "compare": |vm, one: Duration, two: Duration, options: Options| {
            one.compare(&two, options.get(vm, "relativeTo")?)
        };
    }
    prototype {
        "years" => years, "months" => months, "weeks" => weeks, "days" => days, "hours" => hours, "minutes" => minutes,
        "seconds" => seconds, "milliseconds" => milliseconds, "microseconds" => microseconds,
        "nanoseconds" => nanoseconds, "sign" => sign, "blank" => is_zero;
        "with": |vm, this, bag: Value| with(&this, read_amounts(vm, bag)?);
        "negated": |vm, this| this.negated();
        "abs": |vm, this| this.abs();
        ..exact_arithmetic;
        "round": |vm, this, options: Value| {
            let options = Options::required(vm, options, "smallestUnit")?;
            let (largest_unit, relative_to) = (options.choice(vm, "largestUnit")?, options.get(vm, "relativeTo")?);
            let mut rounding = options.rounding(vm)?;
            rounding.largest_unit = largest_unit;
            this.round(rounding, relative_to)
        };
        "total": |vm, this, options: Value| {
            let options = Options::required(vm, options, "unit")?;
            let relative_to = options.get(vm, "relativeTo")?;
            this.total(options.required_choice(vm, "unit")?, relative_to)
        };
    }
}

impl Class for Duration {
    fn convert(vm: &mut Vm, item: Value, _: Value) -> JsResult<Self> {
        match Self::of(item) {
            Some(duration) => Ok(duration),
            None if item.is_object() => with(&Self::default(), read_amounts(vm, item)?).or_throw(vm),
            None => parse(vm, item, Self::from_utf8),
        }
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        self.as_temporal_string(options.text_precision(vm)?).or_throw(vm)
    }
}

/// The amounts from years to nanoseconds, if `value` is a duration or a string, which must then stand for one.
pub fn duration_amounts(vm: &mut Vm, value: Value) -> JsResult<Option<[f64; 10]>> {
    if !value.is_string() && Duration::of(value).is_none() {
        return Ok(None);
    }
    let it = Duration::convert(vm, value, Value::UNDEFINED)?;
    let mut amounts = [0.0; 10];
    let whole =
        [it.years(), it.months(), it.weeks(), it.days(), it.hours(), it.minutes(), it.seconds(), it.milliseconds()];
    amounts[..8].copy_from_slice(&whole.map(|amount| amount as f64));
    amounts[8..].copy_from_slice(&[it.microseconds() as f64, it.nanoseconds() as f64]);
    Ok(Some(amounts))
}

fn read_amounts(vm: &mut Vm, bag: Value) -> JsResult<Amounts> {
    let mut amounts = Amounts::default();
    if bag.is_object() {
        for (key, place) in KEYS {
            amounts[place] = property(vm, bag, key)?;
        }
    }
    if amounts.iter().all(Option::is_none) {
        return Err(vm.type_error("Expected an object with at least one field of a duration"));
    }
    Ok(amounts)
}

/// `base` with the given amounts in place of its own.
fn with(base: &Duration, amounts: Amounts) -> TemporalResult<Duration> {
    let narrow = |place: usize, own| amounts[place].map_or(own, Integral::to_i64);
    let wide = |place: usize, own| amounts[place].map_or(own, |amount| amount.0);
    Duration::new(
        narrow(0, base.years()),
        narrow(1, base.months()),
        narrow(2, base.weeks()),
        narrow(3, base.days()),
        narrow(4, base.hours()),
        narrow(5, base.minutes()),
        narrow(6, base.seconds()),
        narrow(7, base.milliseconds()),
        wide(8, base.microseconds()),
        wide(9, base.nanoseconds()),
    )
}

impl FromJs for RelativeTo {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        match Temporal::of(value) {
            Some(Temporal::ZonedDateTime(zoned)) => Ok(zoned.into()),
            Some(Temporal::PlainDate(date)) => Ok(date.into()),
            Some(Temporal::PlainDateTime(date_time)) => Ok(date_time.to_plain_date().into()),
            _ if value.is_object() => {
                let fields = Fields::read(vm, value, Wanted::RelativeTo)?;
                if fields.time_zone.is_some() {
                    Resolution::default().resolve(fields).map(Self::from).or_throw(vm)
                } else {
                    PlainDate::from_partial(fields.partial_date(), Some(Overflow::Constrain))
                        .map(Self::from)
                        .or_throw(vm)
                }
            }
            _ => Self::try_from_str(&require_string(vm, value, "an object or a string")?).or_throw(vm),
        }
    }
}
