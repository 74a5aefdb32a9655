//! `Temporal.PlainDateTime`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;
use temporal_rs::{PlainDate, PlainDateTime, PlainTime, TimeZone};

use crate::class::{Class, Temporal};
use crate::convert::{CalendarId, FromJs, OrThrow, narrow, parse};
use crate::fields::{Fields, Wanted};
use crate::options::Options;
use crate::plain_time::new_time;

class! {
    PlainDateTime as TemporalPlainDateTime;
    new |vm, year: i32, month: i32, day: i32, hour: Option<i32>, minute: Option<i32>, second: Option<i32>,
        ms: Option<i32>, us: Option<i32>, ns: Option<i32>, calendar: CalendarId|
        PlainDate::try_new(year, narrow(month), narrow(day), calendar.0)
            .and_then(|date| date.to_plain_date_time(Some(new_time([hour, minute, second, ms, us, ns])?)));
    statics {
        "compare": |vm, one: PlainDateTime, two: PlainDateTime| one.compare_iso(&two);
    }
    prototype {
        ..date_members;
        ..time_getters;
        ..calendar_arithmetic;
        ..differences;
        ..round;
        ..equals;
        "with": |vm, this, bag: Value, options: Option<Value>| {
            let fields = Fields::read_changes(vm, bag, this.calendar(), Wanted::DateTime)?;
            let overflow = Overflow::from_js(vm, options.unwrap_or_default())?;
            this.with(fields.date_time(overflow), Some(overflow))
        };
        "withPlainTime": |vm, this, time: Option<PlainTime>| this.with_time(time);
        "toPlainDate": |vm, this| this.to_plain_date();
        "toPlainTime": |vm, this| this.to_plain_time();
        "toZonedDateTime": |vm, this, zone: TimeZone, options: Options| {
            this.to_zoned_date_time(zone, options.choice(vm, "disambiguation")?.unwrap_or_default())
        };
    }
}

impl Class for PlainDateTime {
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        let date_time = match Temporal::of(item) {
            Some(Temporal::PlainDateTime(date_time)) => Ok(date_time),
            Some(Temporal::PlainDate(date)) => date.to_plain_date_time(None),
            Some(Temporal::ZonedDateTime(zoned)) => Ok(zoned.to_plain_date_time()),
            _ if item.is_object() => {
                let fields = Fields::read(vm, item, Wanted::DateTime)?;
                let overflow = Overflow::from_js(vm, options)?;
                let partial = PartialDateTime { fields: fields.date_time(overflow), calendar: fields.calendar };
                return Self::from_partial(partial, Some(overflow)).or_throw(vm);
            }
            _ => Self::from_parsed(parse(vm, item, ParsedDateTime::from_utf8)?),
        };
        Overflow::from_js(vm, options)?;
        date_time.or_throw(vm)
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        let calendar_name = options.calendar_name(vm)?;
        self.to_ixdtf_string(options.text_precision(vm)?, calendar_name).or_throw(vm)
    }
}
