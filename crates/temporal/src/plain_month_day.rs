//! `Temporal.PlainMonthDay`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::PlainMonthDay;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;

use crate::class::{Class, Wrapped};
use crate::convert::{CalendarId, FromJs, OrThrow, narrow, parse};
use crate::fields::{Fields, Wanted};
use crate::options::Options;

class! {
    PlainMonthDay as TemporalPlainMonthDay;
    new |vm, month: i32, day: i32, calendar: CalendarId, reference_year: Option<i32>|
        PlainMonthDay::new_with_overflow(narrow(month), narrow(day), calendar.0, Overflow::Reject, reference_year);
    statics {}
    prototype {
        "calendarId" => calendar_id, "monthCode" => month_code, "day" => day;
        ..equals;
        "with": |vm, this, bag: Value, options: Option<Value>| {
            let fields = Fields::read_changes(vm, bag, this.calendar(), Wanted::Date)?;
            this.with(fields.date, Some(Overflow::from_js(vm, options.unwrap_or_default())?))
        };
        "toPlainDate": |vm, this, bag: Value| {
            this.to_plain_date(Some(Fields::read_in(vm, bag, this.calendar(), Wanted::Year)?.date))
        };
    }
}

impl Class for PlainMonthDay {
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        let month_day = match Self::of(item) {
            Some(month_day) => Ok(month_day),
            None if item.is_object() => {
                let partial = Fields::read(vm, item, Wanted::Date)?.partial_date();
                return Self::from_partial(partial, Some(Overflow::from_js(vm, options)?)).or_throw(vm);
            }
            None => Self::from_parsed(parse(vm, item, ParsedDate::month_day_from_utf8)?),
        };
        Overflow::from_js(vm, options)?;
        month_day.or_throw(vm)
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        Ok(self.to_ixdtf_string(options.calendar_name(vm)?))
    }
}
