//! `Temporal.Now`. The clock and the local time zone come from where `Date` has them.

use minijs_object::definition::to_string_tag;
use minijs_object::{Definition, Intrinsic};
use temporal_rs::{Instant, TemporalResult, TimeZone, UtcOffset, ZonedDateTime};

pub(crate) static NOW: Definition = Definition::object(Intrinsic::TemporalNow).members(&[
    function!("Temporal.Now.instant", |vm| instant()),
    function!("Temporal.Now.timeZoneId", |vm| local_zone().identifier()),
    function!("Temporal.Now.zonedDateTimeISO", |vm, zone: Option<TimeZone>| zoned(zone)),
    function!("Temporal.Now.plainDateTimeISO", |vm, zone: Option<TimeZone>| zoned(zone)
        .map(|now| now.to_plain_date_time())),
    function!("Temporal.Now.plainDateISO", |vm, zone: Option<TimeZone>| zoned(zone).map(|now| now.to_plain_date())),
    function!("Temporal.Now.plainTimeISO", |vm, zone: Option<TimeZone>| zoned(zone).map(|now| now.to_plain_time())),
    to_string_tag("Temporal.Now"),
]);

fn instant() -> TemporalResult<Instant> {
    Instant::try_new(jiff::Timestamp::now().as_nanosecond())
}

/// The system's zone. One that has no known name stands as its present offset.
fn local_zone() -> TimeZone {
    let system = minijs_zone::Zone::local();
    let named = system.name().and_then(|name| TimeZone::try_from_identifier_str(name).ok());
    named.and_then(|zone| zone.primary_identifier().ok()).unwrap_or_else(|| {
        UtcOffset::from_minutes((system.offset_at(jiff::Timestamp::now().as_millisecond()) / 60) as i16).into()
    })
}

fn zoned(zone: Option<TimeZone>) -> TemporalResult<ZonedDateTime> {
    instant()?.to_zoned_date_time_iso(zone.unwrap_or_else(local_zone))
}
