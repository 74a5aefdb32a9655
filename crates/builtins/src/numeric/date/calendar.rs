//! Conversions between time values and the fields of the proleptic Gregorian calendar.
//!
//! JavaScript's dates reach the year 275,760 and its fields may be any double, which is more than date crates take.

use minijs_object::number::truncate;

pub(super) const MS_PER_MINUTE: f64 = 60_000.0;
pub(super) const MS_PER_DAY: i64 = 86_400_000;
/// The largest magnitude of a valid time value.
pub(super) const MAX_TIME: f64 = 8.64e15;

/// The calendar repeats after 400 years, which are this many days, and a whole number of weeks.
const DAYS_PER_CYCLE: i64 = 146_097;
/// From 1 March of the year 0 to 1 January 1970. Years that start in March end with their leap day.
const DAYS_BEFORE_EPOCH: i64 = 719_468;

pub(super) const MONTH_NAMES: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// The index of each field in [`Fields`], in the order of the `Date` constructor's arguments.
pub(super) mod field {
    pub const YEAR: usize = 0;
    /// From 0 for January.
    pub const MONTH: usize = 1;
    pub const DATE: usize = 2;
    pub const HOURS: usize = 3;
    pub const MINUTES: usize = 4;
    pub const SECONDS: usize = 5;
    pub const MILLISECONDS: usize = 6;
}

/// A date and time, indexed by [`field`].
pub(super) type Fields<T = f64> = [T; 7];

/// The fields of a finite time value.
#[inline(always)]
pub(super) fn to_fields(time: f64) -> Fields<i32> {
    let (days, ms) = ((time as i64).div_euclid(MS_PER_DAY), (time as i64).rem_euclid(MS_PER_DAY));
    let days = days + DAYS_BEFORE_EPOCH;
    let (cycle, day_of_cycle) = (days.div_euclid(DAYS_PER_CYCLE), days.rem_euclid(DAYS_PER_CYCLE));
    let leap_days = day_of_cycle / 1460 - day_of_cycle / 36_524 + day_of_cycle / (DAYS_PER_CYCLE - 1);
    let year_of_cycle = (day_of_cycle - leap_days) / 365;
    let day_of_year = day_of_cycle - days_before_year(year_of_cycle);
    let month_from_march = (5 * day_of_year + 2) / 153;
    let year = cycle * 400 + year_of_cycle + i64::from(month_from_march >= 10);
    let date = day_of_year - days_before_month(month_from_march) + 1;
    let (month, ms) = ((month_from_march + 2) % 12, ms as i32);
    [year as i32, month as i32, date as i32, ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000]
}

fn days_before_year(year_of_cycle: i64) -> i64 {
    year_of_cycle * 365 + year_of_cycle / 4 - year_of_cycle / 100
}

fn days_before_month(month_from_march: i64) -> i64 {
    (153 * month_from_march + 2) / 5
}

/// The day of the week of a finite time value, from 0 for Sunday.
pub(super) fn week_day(time: f64) -> usize {
    ((time as i64).div_euclid(MS_PER_DAY) + 4).rem_euclid(7) as usize
}

/// The time value with these fields, which may overflow into each other: the spec's MakeDay, MakeTime and MakeDate.
#[inline]
pub(super) fn from_fields(fields: Fields) -> f64 {
    /// Beyond this the count of days would not be exact in a double.
    const MAX_MONTHS: f64 = 1e14;

    let [year, month, date, hours, minutes, seconds, ms] = fields.map(truncate);
    let months = year * 12.0 + month;
    if !fields.iter().all(|field| field.is_finite()) || months.abs() > MAX_MONTHS {
        return f64::NAN;
    }
    let months_from_march = months as i64 - 2;
    let year = months_from_march.div_euclid(12);
    let first_of_month = year.div_euclid(400) * DAYS_PER_CYCLE
        + days_before_year(year.rem_euclid(400))
        + days_before_month(months_from_march.rem_euclid(12))
        - DAYS_BEFORE_EPOCH;
    let time_of_day = hours * 3_600_000.0 + minutes * MS_PER_MINUTE + seconds * 1000.0 + ms;
    (first_of_month as f64 + date - 1.0) * MS_PER_DAY as f64 + time_of_day
}

/// The spec's TimeClip.
pub(super) fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { truncate(time) } else { f64::NAN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_day_of_two_cycles_follows_the_one_before() {
        let mut previous = to_fields(((-DAYS_PER_CYCLE - 1) * MS_PER_DAY) as f64);
        for day in -DAYS_PER_CYCLE..DAYS_PER_CYCLE {
            let time = (day * MS_PER_DAY) as f64;
            let [year, month, date, ..] = previous;
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let month_length = [31, 28 + i32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize];
            let expected =
                if date < month_length { [year, month, date + 1] } else { [year + month / 11, (month + 1) % 12, 1] };
            previous = to_fields(time);
            assert_eq!(previous[..3], expected);
            assert_eq!(from_fields(previous.map(f64::from)), time);
        }
    }

    #[test]
    fn the_limits_have_the_known_dates() {
        assert_eq!(to_fields(0.0), [1970, 0, 1, 0, 0, 0, 0]);
        assert_eq!(to_fields(MAX_TIME), [275_760, 8, 13, 0, 0, 0, 0]);
        assert_eq!(to_fields(-MAX_TIME + 1.0), [-271_821, 3, 20, 0, 0, 0, 1]);
    }
}
