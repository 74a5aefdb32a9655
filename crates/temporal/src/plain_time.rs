//! `Temporal.PlainTime`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::options::Overflow;
use temporal_rs::{Calendar, PlainTime, TemporalResult};

use crate::class::{Class, Temporal};
use crate::convert::{FromJs, OrThrow, narrow, parse};
use crate::fields::{Fields, Wanted};
use crate::options::Options;

class! {
    PlainTime as TemporalPlainTime;
    new |vm, hour: Option<i32>, minute: Option<i32>, second: Option<i32>, ms: Option<i32>, us: Option<i32>,
        ns: Option<i32>| new_time([hour, minute, second, ms, us, ns]);
    statics {
        "compare": |vm, one: PlainTime, two: PlainTime| one.cmp(&two);
    }
    prototype {
        ..time_getters;
        ..exact_arithmetic;
        ..differences;
        ..round;
        ..equals;
        "with": |vm, this, bag: Value, options: Option<Value>| {
            let fields = Fields::read_changes(vm, bag, &Calendar::ISO, Wanted::Time)?;
            let overflow = Overflow::from_js(vm, options.unwrap_or_default())?;
            this.with(fields.time(overflow), Some(overflow))
        };
    }
}

/// The time with a constructor's arguments, from the hour to the nanosecond.
pub(crate) fn new_time(arguments: [Option<i32>; 6]) -> TemporalResult<PlainTime> {
    let [hour, minute, second, ms, us, ns] = arguments.map(Option::unwrap_or_default);
    PlainTime::try_new(narrow(hour), narrow(minute), narrow(second), narrow(ms), narrow(us), narrow(ns))
}

impl Class for PlainTime {
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        let time = match Temporal::of(item) {
            Some(Temporal::PlainTime(time)) => time,
            Some(Temporal::PlainDateTime(date_time)) => date_time.to_plain_time(),
            Some(Temporal::ZonedDateTime(zoned)) => zoned.to_plain_time(),
            _ if item.is_object() => {
                let fields = Fields::read_in(vm, item, &Calendar::ISO, Wanted::Time)?.require_any(vm)?;
                let overflow = Overflow::from_js(vm, options)?;
                return Self::from_partial(fields.time(overflow), Some(overflow)).or_throw(vm);
            }
            _ => parse(vm, item, Self::from_utf8)?,
        };
        Overflow::from_js(vm, options)?;
        Ok(time)
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        self.to_ixdtf_string(options.text_precision(vm)?).or_throw(vm)
    }
}
