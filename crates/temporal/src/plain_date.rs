//! `Temporal.PlainDate`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{PlainDate, PlainTime, TimeZone};

use crate::class::{Class, Temporal};
use crate::convert::{CalendarId, FromJs, OrThrow, narrow, parse, property};
use crate::fields::{Fields, Wanted};
use crate::options::Options;

class! {
    PlainDate as TemporalPlainDate;
    new |vm, year: i32, month: i32, day: i32, calendar: CalendarId|
        PlainDate::try_new(year, narrow(month), narrow(day), calendar.0);
    statics {
        "compare": |vm, one: PlainDate, two: PlainDate| one.compare_iso(&two);
    }
    prototype {
        ..date_members;
        ..calendar_arithmetic;
        ..differences;
        ..equals;
        "with": |vm, this, bag: Value, options: Option<Value>| {
            let fields = Fields::read_changes(vm, bag, this.calendar(), Wanted::Date)?;
            this.with(fields.date, Some(Overflow::from_js(vm, options.unwrap_or_default())?))
        };
        "toPlainYearMonth": |vm, this| this.to_plain_year_month();
        "toPlainMonthDay": |vm, this| this.to_plain_month_day();
        "toPlainDateTime": |vm, this, time: Option<PlainTime>| this.to_plain_date_time(time);
        "toZonedDateTime": |vm, this, item: Value| {
            let (zone, time) = zone_and_time(vm, item)?;
            this.to_zoned_date_time(zone, time)
        };
    }
}

impl Class for PlainDate {
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        let date = match Temporal::of(item) {
            Some(Temporal::PlainDate(date)) => Ok(date),
            Some(Temporal::PlainDateTime(date_time)) => Ok(date_time.to_plain_date()),
            Some(Temporal::ZonedDateTime(zoned)) => Ok(zoned.to_plain_date()),
            _ if item.is_object() => {
                let partial = Fields::read(vm, item, Wanted::Date)?.partial_date();
                return Self::from_partial(partial, Some(Overflow::from_js(vm, options)?)).or_throw(vm);
            }
            _ => Self::from_parsed(parse(vm, item, ParsedDate::from_utf8)?),
        };
        Overflow::from_js(vm, options)?;
        date.or_throw(vm)
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        Ok(self.to_ixdtf_string(options.calendar_name(vm)?))
    }
}

/// The argument of `toZonedDateTime`: a time zone, or `{ timeZone, plainTime }`.
fn zone_and_time(vm: &mut Vm, item: Value) -> JsResult<(TimeZone, Option<PlainTime>)> {
    if item.is_object()
        && let Some(zone) = property(vm, item, "timeZone")?
    {
        return Ok((zone, property(vm, item, "plainTime")?));
    }
    Ok((TimeZone::from_js(vm, item)?, None))
}
