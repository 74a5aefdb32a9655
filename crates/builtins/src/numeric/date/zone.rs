//! The local time zone: the system's, or the one that the `TZ` variable names. It is read once, on first use.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::calendar::{DAYS_PER_CYCLE, MAX_TIME, MS_PER_DAY};

static LOCAL_ZONE: LazyLock<TimeZone> = LazyLock::new(|| TimeZone::try_system().unwrap_or(TimeZone::UTC));

/// An instant in the range of `jiff` at which every zone has the same rules as at the finite `time`.
fn equivalent_timestamp(time: f64) -> Timestamp {
    const CYCLE: i64 = DAYS_PER_CYCLE * MS_PER_DAY;
    const LIMIT: i64 = 10 * CYCLE;

    let time = time as i64;
    let folded = if time.abs() > LIMIT { time.signum() * LIMIT + time % CYCLE } else { time };
    // Whole seconds, because `jiff` rounds a fraction toward zero, and so past a transition before 1970.
    Timestamp::from_second(folded.div_euclid(1000)).expect("4,400 years from 1970 are within range")
}

fn milliseconds(offset: Offset) -> f64 {
    f64::from(offset.seconds()) * 1000.0
}

/// How far local time is ahead of UTC at the finite `time`, in milliseconds.
pub(super) fn offset_at(time: f64) -> f64 {
    milliseconds(LOCAL_ZONE.to_offset(equivalent_timestamp(time)))
}

/// What the zone is called at the finite `time`, such as `CEST`.
pub(super) fn name_at(time: f64) -> String {
    match LOCAL_ZONE.to_offset_info(equivalent_timestamp(time)).abbreviation() {
        "UTC" => "Coordinated Universal Time".to_owned(),
        abbreviation => abbreviation.to_owned(),
    }
}

/// The spec's LocalTime.
pub(super) fn to_local(time: f64) -> f64 {
    time + offset_at(time)
}

/// The spec's UTC: a local time that is skipped or repeated has the offset from before the transition.
pub(super) fn from_local(local: f64) -> f64 {
    if local.is_nan() || local.abs() > MAX_TIME + MS_PER_DAY as f64 {
        return f64::NAN;
    }
    let wall_clock = Offset::UTC.to_datetime(equivalent_timestamp(local));
    let (AmbiguousOffset::Unambiguous { offset }
    | AmbiguousOffset::Gap { before: offset, .. }
    | AmbiguousOffset::Fold { before: offset, .. }) = LOCAL_ZONE.to_ambiguous_timestamp(wall_clock).offset();
    local - milliseconds(offset)
}
