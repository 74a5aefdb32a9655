//! `Temporal.Instant`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{Instant, TimeZone};

use crate::class::{Class, Temporal};
use crate::convert::{FromJs, Integral, IntoJs, OrThrow, parse_primitive};
use crate::options::Options;

class! {
    Instant as TemporalInstant;
    new |vm, epoch: EpochNanoseconds| Instant::try_new(epoch.as_i128());
    statics {
        "fromEpochMilliseconds": |vm, epoch: Integral| Instant::from_epoch_milliseconds(epoch.to_i64());
        "fromEpochNanoseconds": |vm, epoch: EpochNanoseconds| Instant::try_new(epoch.as_i128());
        "compare": |vm, one: Instant, two: Instant| one.cmp(&two);
    }
    prototype {
        ..epoch_getters;
        ..exact_arithmetic;
        ..differences;
        ..round;
        ..equals;
        "toZonedDateTimeISO": |vm, this, zone: TimeZone| this.to_zoned_date_time_iso(zone);
    }
}

impl Class for Instant {
    fn convert(vm: &mut Vm, item: Value, _: Value) -> JsResult<Self> {
        match Temporal::of(item) {
            Some(Temporal::Instant(instant)) => Ok(instant),
            Some(Temporal::ZonedDateTime(zoned)) => Ok(zoned.to_instant()),
            _ => parse_primitive(vm, item, Self::from_utf8),
        }
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        let precision = options.text_precision(vm)?;
        self.to_ixdtf_string(options.get(vm, "timeZone")?, precision).or_throw(vm)
    }
}

/// The `Temporal.Instant` for a `Date`'s time value. NaN is a RangeError.
pub fn instant_from_milliseconds(vm: &mut Vm, time: f64) -> JsResult<Value> {
    Instant::from_epoch_milliseconds(Integral::from_js(vm, time.into())?.to_i64()).into_js(vm)
}
