//! `Temporal.ZonedDateTime`.

use minijs_object::{JsResult, Value, Vm};
use temporal_rs::options::{Disambiguation, OffsetDisambiguation, Overflow};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::partial::PartialZonedDateTime;
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{PlainTime, TemporalResult, TimeZone, ZonedDateTime};

use crate::class::{Class, Wrapped};
use crate::convert::{CalendarId, FromJs, IntoJs, OrThrow, parse, require_string};
use crate::fields::{Fields, Wanted};
use crate::options::Options;

class! {
    ZonedDateTime as TemporalZonedDateTime;
    new |vm, epoch: EpochNanoseconds, zone: TimeZoneId, calendar: CalendarId|
        ZonedDateTime::try_new(epoch.as_i128(), zone.0, calendar.0);
    statics {
        "compare": |vm, one: ZonedDateTime, two: ZonedDateTime| one.compare_instant(&two);
    }
    prototype {
        ..date_members;
        ..time_getters;
        ..epoch_getters;
        "timeZoneId" => time_zone.identifier, "hoursInDay" => hours_in_day, "offset" => offset,
        "offsetNanoseconds" => offset_nanoseconds;
        ..calendar_arithmetic;
        ..differences;
        ..round;
        "equals": |vm, this, other: ZonedDateTime| this.equals(&other);
        "with": |vm, this, bag: Value, options: Option<Value>| {
            let fields = Fields::read_changes(vm, bag, this.calendar(), Wanted::DateTimeOffset)?;
            let Resolution { disambiguation, offset, overflow } = Resolution::read(vm, options.unwrap_or_default())?;
            let offset = offset.unwrap_or(OffsetDisambiguation::Prefer);
            this.with(fields.zoned(overflow), Some(disambiguation), Some(offset), Some(overflow))
        };
        "withPlainTime": |vm, this, time: Option<PlainTime>| this.with_plain_time(time);
        "withTimeZone": |vm, this, zone: TimeZone| this.with_timezone(zone);
        "startOfDay": |vm, this| this.start_of_day();
        "getTimeZoneTransition": |vm, this, options: Value| {
            let direction = Options::required(vm, options, "direction")?.required_choice(vm, "direction")?;
            this.get_time_zone_transition(direction).or_throw(vm)?.into_js(vm)?.defined().unwrap_or(Value::NULL)
        };
        "toInstant": |vm, this| this.to_instant();
        "toPlainDate": |vm, this| this.to_plain_date();
        "toPlainTime": |vm, this| this.to_plain_time();
        "toPlainDateTime": |vm, this| this.to_plain_date_time();
    }
}

impl Class for ZonedDateTime {
    fn convert(vm: &mut Vm, item: Value, options: Value) -> JsResult<Self> {
        if let Some(zoned) = Self::of(item) {
            Resolution::read(vm, options).map(|_| zoned)
        } else if item.is_object() {
            let fields = Fields::read(vm, item, Wanted::Zoned)?;
            Resolution::read(vm, options)?.resolve(fields).or_throw(vm)
        } else {
            let parsed = parse(vm, item, ParsedZonedDateTime::from_utf8)?;
            let Resolution { disambiguation, offset, .. } = Resolution::read(vm, options)?;
            Self::from_parsed(parsed, disambiguation, offset.unwrap_or(OffsetDisambiguation::Reject)).or_throw(vm)
        }
    }

    fn text(&self, vm: &mut Vm, options: Options) -> JsResult<String> {
        let calendar_name = options.calendar_name(vm)?;
        let digits = options.fractional_second_digits(vm)?;
        let offset = options.choice(vm, "offset")?.unwrap_or_default();
        let rounding = options.text_rounding(vm, digits)?;
        let zone_name = options.choice(vm, "timeZoneName")?.unwrap_or_default();
        self.to_ixdtf_string(offset, zone_name, calendar_name, rounding).or_throw(vm)
    }
}

/// The constructor's time zone argument, which can only be an identifier.
struct TimeZoneId(TimeZone);

impl FromJs for TimeZoneId {
    fn from_js(vm: &mut Vm, value: Value) -> JsResult<Self> {
        TimeZone::try_from_identifier_str(&require_string(vm, value, "a time zone identifier")?).or_throw(vm).map(Self)
    }
}

/// The options that say which instant a date, a time and an offset stand for.
#[derive(Default)]
pub(crate) struct Resolution {
    disambiguation: Disambiguation,
    offset: Option<OffsetDisambiguation>,
    overflow: Overflow,
}

impl Resolution {
    fn read(vm: &mut Vm, options: Value) -> JsResult<Self> {
        let options = Options::from_js(vm, options)?;
        let disambiguation = options.choice(vm, "disambiguation")?.unwrap_or_default();
        Ok(Self { disambiguation, offset: options.choice(vm, "offset")?, overflow: options.overflow(vm)? })
    }

    pub(crate) fn resolve(self, fields: Fields) -> TemporalResult<ZonedDateTime> {
        let partial = PartialZonedDateTime {
            fields: fields.zoned(self.overflow),
            timezone: fields.time_zone,
            calendar: fields.calendar,
        };
        let offset = self.offset.unwrap_or(OffsetDisambiguation::Reject);
        ZonedDateTime::from_partial(partial, Some(self.overflow), Some(self.disambiguation), Some(offset))
    }
}
