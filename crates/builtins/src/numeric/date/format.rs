//! The texts of a valid date. The `locale_` ones are those of `en-US`, for an engine without `Intl`.

use super::calendar::{MONTH_NAMES, MS_PER_MINUTE, to_fields, week_day};
use super::zone;

const DAY_NAMES: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

fn year_text(year: i32) -> String {
    format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs())
}

fn clock(time: f64) -> String {
    let [_, _, _, hours, minutes, seconds, _] = to_fields(time);
    format!("{hours:02}:{minutes:02}:{seconds:02}")
}

pub(super) fn iso(time: f64) -> String {
    let [year, month, date, .., ms] = to_fields(time);
    let year = if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{:02}-{date:02}T{}.{ms:03}Z", month + 1, clock(time))
}

pub(super) fn utc(time: f64) -> String {
    let [year, month, date, ..] = to_fields(time);
    let (day, month) = (DAY_NAMES[week_day(time)], MONTH_NAMES[month as usize]);
    format!("{day}, {date:02} {month} {} {} GMT", year_text(year), clock(time))
}

pub(super) fn date(time: f64) -> String {
    let local = zone::to_local(time);
    let [year, month, date, ..] = to_fields(local);
    format!("{} {} {date:02} {}", DAY_NAMES[week_day(local)], MONTH_NAMES[month as usize], year_text(year))
}

pub(super) fn time(time: f64) -> String {
    let offset = zone::offset_at(time);
    let (sign, minutes) = (if offset < 0.0 { '-' } else { '+' }, (offset.abs() / MS_PER_MINUTE) as u32);
    format!("{} GMT{sign}{:02}{:02} ({})", clock(time + offset), minutes / 60, minutes % 60, zone::name_at(time))
}

pub(super) fn date_and_time(value: f64) -> String {
    format!("{} {}", date(value), time(value))
}

#[cfg(not(feature = "intl"))]
pub(super) fn locale_date(time: f64) -> String {
    let [year, month, date, ..] = to_fields(zone::to_local(time));
    format!("{}/{date}/{year}", month + 1)
}

#[cfg(not(feature = "intl"))]
pub(super) fn locale_time(time: f64) -> String {
    let [_, _, _, hours, minutes, seconds, _] = to_fields(zone::to_local(time));
    format!("{}:{minutes:02}:{seconds:02} {}", (hours + 11) % 12 + 1, if hours < 12 { "AM" } else { "PM" })
}

#[cfg(not(feature = "intl"))]
pub(super) fn locale_date_and_time(time: f64) -> String {
    format!("{}, {}", locale_date(time), locale_time(time))
}
