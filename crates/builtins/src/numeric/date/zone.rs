//! Local time, in the units of the spec's algorithms.

use minijs_zone::Zone;

use super::calendar::{MAX_TIME, MS_PER_DAY};

/// How far local time is ahead of UTC at the finite `time`, in milliseconds.
pub(super) fn offset_at(time: f64) -> f64 {
    f64::from(Zone::local().offset_at(time as i64)) * 1000.0
}

/// What the zone is called at the finite `time`, such as `CEST`.
pub(super) fn name_at(time: f64) -> String {
    let abbreviation = Zone::local().observance_at(time as i64).abbreviation;
    if abbreviation == "UTC" { "Coordinated Universal Time".to_owned() } else { abbreviation }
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
    local - f64::from(Zone::local().offset_at_wall_time(local as i64)) * 1000.0
}
