//! Property bags such as `{ year: 2024, month: 2, day: 29 }`: the spec's PrepareCalendarFields.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::options::Overflow;
use temporal_rs::partial::{PartialDate, PartialTime};
use temporal_rs::{Calendar, TimeZone, TinyAsciiStr, UtcOffset};

use crate::class::Temporal;
use crate::convert::{FromJs, narrow, property};

/// Which properties of a bag are read. From `Year` to `Zoned`, each set includes the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wanted {
    Year,
    YearMonth,
    Date,
    DateTime,
    DateTimeOffset,
    /// All, with the time zone if it is there.
    RelativeTo,
    /// All, and the time zone must be there.
    Zoned,
    Day,
    Time,
}

/// The properties that a bag had.
#[derive(Default)]
pub(crate) struct Fields {
    pub(crate) calendar: Calendar,
    pub(crate) date: CalendarFields,
    /// From the hour to the nanosecond.
    time: [Option<i32>; 6],
    pub(crate) offset: Option<UtcOffset>,
    pub(crate) time_zone: Option<TimeZone>,
}

impl Fields {
    /// Reads a bag that names its own calendar, or else is in the ISO one.
    pub(crate) fn read(vm: &mut Vm, bag: Value, wanted: Wanted) -> JsResult<Self> {
        let calendar = match Temporal::of(bag).and_then(|temporal| temporal.calendar()) {
            Some(calendar) => calendar,
            None => property::<Option<Calendar>>(vm, bag, "calendar")?.unwrap_or_default(),
        };
        Self::read_in(vm, bag, &calendar, wanted)
    }

    /// Reads the argument of `with`, which may change neither the calendar nor the time zone.
    pub(crate) fn read_changes(vm: &mut Vm, bag: Value, calendar: &Calendar, wanted: Wanted) -> JsResult<Self> {
        let is_temporal = !matches!(Temporal::of(bag), None | Some(Temporal::Duration(_) | Temporal::Instant(_)));
        if !bag.is_object() || is_temporal {
            return Err(vm.type_error("with() takes a plain object with the fields to change"));
        }
        for key in ["calendar", "timeZone"] {
            if !property::<Value>(vm, bag, key)?.is_undefined() {
                return Err(vm.type_error(format!("with() cannot change the {key}")));
            }
        }
        Self::read_in(vm, bag, calendar, wanted)?.require_any(vm)
    }

    /// Reads the `wanted` properties in alphabetical order.
    pub(crate) fn read_in(vm: &mut Vm, bag: Value, calendar: &Calendar, wanted: Wanted) -> JsResult<Self> {
        if !bag.is_object() {
            return Err(vm.type_error(format!("{} is not an object", bag.describe_with_type())));
        }
        let from = |first| (first..=Wanted::Zoned).contains(&wanted);
        let has_time = from(Wanted::DateTime) || wanted == Wanted::Time;
        let has_era = from(Wanted::Year) && !matches!(calendar.identifier(), "iso8601" | "chinese" | "dangi");
        let mut reader = Reader { vm, bag };

        let day = reader.positive("day", from(Wanted::Date) || wanted == Wanted::Day)?;
        let era = reader.get("era", has_era)?;
        let era_year = reader.get("eraYear", has_era)?;
        let hour = reader.get("hour", has_time)?;
        let microsecond = reader.get("microsecond", has_time)?;
        let millisecond = reader.get("millisecond", has_time)?;
        let minute = reader.get("minute", has_time)?;
        let month = reader.positive("month", from(Wanted::YearMonth))?;
        let month_code = reader.get("monthCode", from(Wanted::YearMonth))?;
        let nanosecond = reader.get("nanosecond", has_time)?;
        let offset = reader.get("offset", from(Wanted::DateTimeOffset))?;
        let second = reader.get("second", has_time)?;
        let time_zone = reader.get("timeZone", from(Wanted::RelativeTo))?;
        if wanted == Wanted::Zoned && time_zone.is_none() {
            return Err(vm.type_error("The property timeZone is required"));
        }
        let year = reader.get("year", from(Wanted::Year))?;

        let date = CalendarFields { year, month, month_code, day, era, era_year };
        let time = [hour, minute, second, millisecond, microsecond, nanosecond];
        Ok(Self { calendar: calendar.clone(), date, time, offset, time_zone })
    }

    pub(crate) fn require_any(self, vm: &mut Vm) -> JsResult<Self> {
        if self.date.is_empty() && self.time == [None; 6] && self.offset.is_none() {
            return Err(vm.type_error("The object has none of the expected fields"));
        }
        Ok(self)
    }

    pub(crate) fn partial_date(self) -> PartialDate {
        PartialDate { calendar_fields: self.date, calendar: self.calendar }
    }

    /// The fields of `temporal_rs` have no sign, so a negative number is constrained or made invalid here.
    pub(crate) fn time(&self, overflow: Overflow) -> PartialTime {
        let least = if overflow == Overflow::Constrain { 0 } else { i32::MIN };
        let [hour, minute, second, millisecond, microsecond, nanosecond] =
            self.time.map(|field| field.map(|number| number.max(least)));
        PartialTime {
            hour: hour.map(narrow),
            minute: minute.map(narrow),
            second: second.map(narrow),
            millisecond: millisecond.map(narrow),
            microsecond: microsecond.map(narrow),
            nanosecond: nanosecond.map(narrow),
        }
    }

    pub(crate) fn date_time(&self, overflow: Overflow) -> DateTimeFields {
        DateTimeFields { calendar_fields: self.date.clone(), time: self.time(overflow) }
    }

    pub(crate) fn zoned(&self, overflow: Overflow) -> ZonedDateTimeFields {
        ZonedDateTimeFields { calendar_fields: self.date.clone(), time: self.time(overflow), offset: self.offset }
    }
}

struct Reader<'a> {
    vm: &'a mut Vm,
    bag: Value,
}

impl Reader<'_> {
    fn get<T: FromJs>(&mut self, key: &str, is_wanted: bool) -> JsResult<Option<T>> {
        if is_wanted { property(self.vm, self.bag, key) } else { Ok(None) }
    }

    fn positive(&mut self, key: &str, is_wanted: bool) -> JsResult<Option<u8>> {
        match self.get::<i32>(key, is_wanted)? {
            Some(..=0) => Err(self.vm.range_error(format!("The {key} must be positive"))),
            number => Ok(number.map(narrow)),
        }
    }
}

/// The name of an era.
impl FromJs for TinyAsciiStr<19> {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let text = String::from_js(vm, value)?;
        text.parse().map_err(|_| vm.range_error(format!("Unknown era {text}")))
    }
}
