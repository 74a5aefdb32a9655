//! Writes moments by a pattern, with the names that its fields need already looked up.

use icu_calendar::types::LeapStatus;

use super::calendar::{Calendar, Moment};
use super::formatter::Formatter;
use super::pattern::{Field, Item, Pattern, Skeleton, Unit};
use super::traditional;
use crate::data::Table;
use crate::parts::{Parts, substitute};

pub(super) struct Writer {
    pub(super) pattern: Pattern,
    pub(super) skeleton: Skeleton,
    /// For each item of the pattern, the list in which it finds its text.
    names: Vec<Vec<String>>,
}

/// CLDR has a narrow no-break space before "PM". So much code expects an ordinary one that V8 gives that instead.
fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{202F}', " ")
}

fn names_for(formatter: &Formatter, field: Field) -> Vec<&'static str> {
    let list = |table, key: String| Table::load(table, &formatter.settings.locale.id).list(&key);
    let (width, flexible_width) = match field.count {
        4 => (5, "long"),
        5 => (4, "narrow"),
        _ => (3, "short"),
    };
    let calendar = formatter.calendar;
    match field.symbol {
        b'G' | b'U' => list(calendar.table(), format!("years/{width}")),
        b'M' | b'L' if field.is_numeric() => list(calendar.months_table(), "months/1".into()),
        b'M' => list(calendar.months_table(), format!("months/{width}")),
        b'L' => list(calendar.months_table(), format!("months/{width}s")),
        b'E' | b'e' => list("dates", format!("weekdays/{width}")),
        b'c' => list("dates", format!("weekdays/{width}s")),
        b'a' | b'b' | b'B' => {
            let mut names = list("dates", format!("periods/{width}"));
            names.resize(FIRST_PART_OF_DAY, "");
            names.extend(list("dates", format!("{flexible_width}-parts-of-day")));
            names
        }
        _ => Vec::new(),
    }
}

/// The names of day periods are a.m., p.m. and noon, then the parts of the day, each with its first hour in front.
const NOON: usize = 2;
const FIRST_PART_OF_DAY: usize = 3;

/// The names of months come after the patterns of a leap month and of the month that it repeats.
const FIRST_MONTH: usize = 2;

impl Writer {
    pub(super) fn new(formatter: &Formatter, mut pattern: Pattern) -> Self {
        // In Japanese the first year of an era has a name.
        let names_first_year = formatter.calendar == Calendar::Japanese
            && formatter.settings.locale.id.language.as_str() == "ja"
            && pattern.0.iter().any(|item| matches!(item, Item::Literal(text) if text.contains('年')));
        let mut names = Vec::new();
        for item in &mut pattern.0 {
            let mut list = Vec::new();
            match item {
                Item::Literal(text) => *text = with_plain_spaces(text),
                Item::Field(field, _) if field.unit() == Unit::Hour => field.symbol = formatter.hour_cycle.symbol(),
                Item::Field(field, numerals) if field.symbol == b'y' && names_first_year => *numerals = Some("jpnyear"),
                Item::Field(field, _) => list = names_for(formatter, *field),
                Item::Place(_) => {}
            }
            names.push(list.into_iter().map(with_plain_spaces).collect());
        }
        Self { skeleton: pattern.skeleton(), pattern, names }
    }

    pub(super) fn write(&self, formatter: &Formatter, out: &mut Parts, moment: &Moment) {
        for index in 0..self.pattern.0.len() {
            self.write_item(formatter, out, index, moment);
        }
    }

    pub(super) fn write_item(&self, formatter: &Formatter, out: &mut Parts, index: usize, moment: &Moment) {
        let (field, own_numerals) = match &self.pattern.0[index] {
            Item::Literal(text) => return out.literal(text),
            Item::Field(field, numerals) => (*field, *numerals),
            Item::Place(_) => return,
        };
        let name = |position: usize| self.names[index].get(position).map_or("", String::as_str);
        let push_number = |text: &mut String, value: u32| {
            if !own_numerals.is_some_and(|system| traditional::write(text, system, value)) {
                formatter.numerals.push_integer(text, value, field.count);
            }
        };
        let number = |out: &mut Parts, kind, value| out.push_with(kind, |text| push_number(text, value));
        let year = |out: &mut Parts, kind, value: i32| {
            out.push_with(kind, |text| {
                if value < 0 {
                    text.push('-');
                }
                push_number(text, if field.count == 2 { value.unsigned_abs() % 100 } else { value.unsigned_abs() });
            });
        };
        match (field.symbol, field.unit()) {
            (_, Unit::Era) => {
                out.push("era", moment.year.era().and_then(|era| era.era_index).map_or("", |at| name(at.into())))
            }
            (b'U', _) => {
                out.push("yearName", moment.year.cyclic().map_or("", |cycle| name(usize::from(cycle.year) - 1)))
            }
            (b'r', _) => year(out, "relatedYear", moment.year.era_year_or_related_iso()),
            (_, Unit::Year) => year(out, "year", moment.year.era_year_or_related_iso()),
            (_, Unit::Month) if field.is_numeric() && formatter.calendar == Calendar::Hebrew => {
                number(out, "month", moment.month.ordinal.into());
            }
            (_, Unit::Month) => out.push_with("month", |text| {
                let start = text.len();
                match field.is_numeric() {
                    true => push_number(text, moment.month.number().into()),
                    false => text.push_str(name(FIRST_MONTH + usize::from(moment.month.number()) - 1)),
                }
                if moment.month.leap_status() != LeapStatus::Normal {
                    let plain = text.split_off(start);
                    let pattern = name(usize::from(moment.month.leap_status() == LeapStatus::Base));
                    text.push_str(&substitute(pattern, &[&plain]));
                }
            }),
            (_, Unit::Weekday) => out.push("weekday", name(moment.weekday)),
            (_, Unit::Day) => number(out, "day", moment.day.into()),
            (_, Unit::DayPeriod) => out.push("dayPeriod", self.day_period(field, &self.names[index], moment)),
            (b'h', _) => number(out, "hour", (moment.hour + 11) % 12 + 1),
            (b'K', _) => number(out, "hour", moment.hour % 12),
            (b'k', _) => number(out, "hour", (moment.hour + 23) % 24 + 1),
            (_, Unit::Hour) => number(out, "hour", moment.hour),
            (_, Unit::Minute) => number(out, "minute", moment.minute),
            (_, Unit::Second) => number(out, "second", moment.second),
            (_, Unit::Fraction) => number(out, "fractionalSecond", truncated_fraction(field, moment)),
            (_, Unit::Zone) => out.push_with("timeZoneName", |text| formatter.zone_names().write(text, field, moment)),
        }
    }

    /// The text of its day period, if it has one.
    pub(super) fn shown_day_period(&self, moment: &Moment) -> Option<&str> {
        self.pattern.0.iter().zip(&self.names).find_map(|(item, names)| match item {
            Item::Field(field, _) if field.unit() == Unit::DayPeriod => Some(self.day_period(*field, names, moment)),
            _ => None,
        })
    }

    fn day_period<'a>(&self, field: Field, names: &'a [String], moment: &Moment) -> &'a str {
        let half = &names[usize::from(moment.hour >= 12)];
        if field.symbol == b'a' {
            return half;
        }
        let shows_noon = moment.hour == 12
            && (moment.minute == 0 || !self.skeleton.has(Unit::Minute))
            && (moment.second == 0 || !self.skeleton.has(Unit::Second));
        if shows_noon && !names[NOON].is_empty() {
            return &names[NOON];
        }
        let parts = &names[FIRST_PART_OF_DAY..];
        let has_begun = |part: &&String| part[..2].parse().is_ok_and(|start: u32| start <= moment.hour);
        // Before the first part begins, it is still the last part of the day before.
        parts.iter().rfind(has_begun).or(parts.last()).filter(|_| field.symbol == b'B').map_or(half, |part| &part[2..])
    }
}

/// The digits of the fraction of a second that `field` shows.
pub(super) fn truncated_fraction(field: Field, moment: &Moment) -> u32 {
    moment.millisecond / 10u32.pow(3 - u32::from(field.count))
}
