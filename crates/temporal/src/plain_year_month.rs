//! `Temporal.PlainYearMonth`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::PlainYearMonth;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::partial::PartialYearMonth;

use crate::class::{Class, Wrapped};
use crate::convert::{CalendarId, FromJs, OrThrow, narrow, parse};
use crate::fields::{Fields, Wanted};
use crate::options::Options;

class! {
    PlainYearMonth as TemporalPlainYearMonth;
    new |vm, year: i32, month: i32, calendar: CalendarId, reference_day: Option<i32>|
        PlainYearMonth::try_new(year, narrow(month), reference_day.map(narrow), calendar.0);
    statics {
        "compare": |vm, one: PlainYearMonth, two: PlainYearMonth| one.compare_iso(&two);
    }
    prototype {
        ..month_getters;
        ..calendar_arithmetic;
        ..differences;
        ..equals;
        "with": |vm, this, bag: Value, options: Option<Value>| {
            let fields = Fields::read_changes(vm, bag, this.calendar(), Wanted::YearMonth)?;
            this.with(fields.date.into(), Some(Overflow::from_js(vm, options.unwrap_or_default())?))
        };
        "toPlainDate": |vm, this, bag: Value| {
            this.to_plain_date(Some(Fields::read_in(vm, bag, this.calendar(), Wanted::Day)?.date))
        };
    }
}

impl Class for PlainYearMonth {
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        let year_month = match Self::of(item) {
            Some(year_month) => Ok(year_month),
            None if item.is_object() => {
                let fields = Fields::read(vm, item, Wanted::YearMonth)?;
                let partial = PartialYearMonth { calendar_fields: fields.date.into(), calendar: fields.calendar };
                return Self::from_partial(partial, Some(Overflow::from_js(vm, options)?)).or_throw(vm);
            }
            None => Self::from_parsed(parse(vm, item, ParsedDate::year_month_from_utf8)?),
        };
        Overflow::from_js(vm, options)?;
        year_month.or_throw(vm)
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        Ok(self.to_ixdtf_string(options.calendar_name(vm)?))
    }
}
