//! Local time, in the units of the spec's algorithms.

use minijs_zone::Zone;
use std::cell::Cell;
use std::ops::Range;

use super::calendar::{MAX_TIME, MS_PER_DAY};

/// Times with one offset, from the first up to the last. A program's dates mostly lie close together, and finding an offset
/// is a search.
#[derive(Clone, Copy)]
struct Span {
    start: i64,
    end: i64,
    offset_seconds: i32,
}

thread_local! {
    static SPAN: Cell<Span> = const { Cell::new(Span { start: 0, end: 0, offset_seconds: 0 }) };
    static MISSES: Cell<u32> = const { Cell::new(0) };
}

/// Finding a span takes three searches, so only one miss in this many does it.
const MISSES_PER_SPAN: u32 = 16;

/// The offset in seconds, if it is known to be the same from `margin` before `time` to as long after it.
#[inline]
fn known_offset(time: i64, margin: i64) -> Option<i32> {
    let span = SPAN.get();
    if span.start <= time - margin && time + margin < span.end {
        return Some(span.offset_seconds);
    }
    note_miss(time);
    None
}

#[inline(never)]
fn note_miss(time: i64) {
    MISSES.set((MISSES.get() + 1) % MISSES_PER_SPAN);
    if MISSES.get() == 0 {
        let Range { start, end } = Zone::local().steady_span(time);
        SPAN.set(Span { start, end, offset_seconds: Zone::local().offset_at(time) });
    }
}

/// How far local time is ahead of UTC at the finite `time`, in milliseconds.
pub(super) fn offset_at(time: f64) -> f64 {
    f64::from(known_offset(time as i64, 0).unwrap_or_else(|| Zone::local().offset_at(time as i64))) * 1000.0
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
    // No offset is as much as two days, so every instant at which clocks could show this time is in the span.
    let offset =
        known_offset(local as i64, 2 * MS_PER_DAY).unwrap_or_else(|| Zone::local().offset_at_wall_time(local as i64));
    local - f64::from(offset) * 1000.0
}
