//! Ranges such as "Jan 5 – 9, 2024".
//!
//! The pattern of a range has some fields twice. It shows the start up to the first field that is repeated, and the end
//! from there on.

use super::calendar::Moment;
use super::formatter::Formatter;
use super::pattern::{Field, Item, Pattern, Skeleton, Unit};
use super::writer::{Writer, truncated_fraction};
use crate::data::{Table, items};
use crate::parts::{END_OF_RANGE, Parts, SHARED, START_OF_RANGE};

/// The largest unit in which the ends differ, unless the difference is too small for `writer` to show.
fn largest_difference(writer: &Writer, start: &Moment, end: &Moment) -> Option<Unit> {
    let fraction = |moment| writer.skeleton[Unit::Fraction].map(|field| truncated_fraction(field, moment));
    let era = |moment: &Moment| moment.year.era().map(|year| year.era);
    let differences = [
        (Unit::Era, era(start) != era(end)),
        (Unit::Year, start.year.extended_year() != end.year.extended_year()),
        (Unit::Month, start.month.ordinal != end.month.ordinal),
        (Unit::Day, start.day != end.day),
        (Unit::DayPeriod, writer.shown_day_period(start) != writer.shown_day_period(end)),
        (Unit::Hour, start.hour != end.hour),
        (Unit::Minute, start.minute != end.minute),
        (Unit::Second, start.second != end.second),
        (Unit::Fraction, fraction(start) != fraction(end)),
    ];
    let smallest = writer.skeleton.within(Unit::Era..=Unit::Fraction).fields().next_back()?.unit();
    let smallest = if smallest == Unit::Weekday { Unit::Day } else { smallest };
    differences.into_iter().find(|&(unit, differs)| differs && unit <= smallest).map(|(unit, _)| unit)
}

impl Formatter {
    pub(super) fn write_range(&self, writer: &Writer, out: &mut Parts, start: &Moment, end: &Moment) {
        out.label = SHARED;
        let Some(difference) = largest_difference(writer, start, end) else { return writer.write(self, out, start) };
        let writer = Writer::new(self, self.range_pattern(writer, difference));
        let key_of = |item: &Item| match item {
            Item::Field(field, _) => Some((field.unit(), field.symbol == b'U')),
            _ => None,
        };
        let keys: Vec<_> = writer.pattern.0.iter().map(key_of).collect();
        let is_first_of_two = |&index: &usize| keys[index].is_some() && keys[index + 1..].contains(&keys[index]);
        let is_second_of_two = |&index: &usize| keys[index].is_some() && keys[..index].contains(&keys[index]);
        let span = |is_in: &dyn Fn(&usize) -> bool| {
            (0..keys.len()).find(is_in).unwrap_or(keys.len())..=(0..keys.len()).rfind(is_in).unwrap_or(0)
        };
        let of_start = span(&is_first_of_two);
        let of_end = span(&is_second_of_two);
        for index in 0..keys.len() {
            out.label = match index {
                _ if of_start.contains(&index) => START_OF_RANGE,
                _ if of_end.contains(&index) => END_OF_RANGE,
                _ => SHARED,
            };
            writer.write_item(self, out, index, if index < *of_end.start() { start } else { end });
        }
    }

    fn range_pattern(&self, single: &Writer, difference: Unit) -> Pattern {
        let date = single.skeleton.within(Unit::DATE);
        let time = single.skeleton.within(Unit::TIME);
        if difference > Unit::Day {
            let times = self.time_range(time, difference).unwrap_or_else(|| self.twice(&self.best_pattern(time)));
            if date.is_empty() {
                return times;
            }
            return Pattern::join(self.generator.dates.text("range-glue"), &[&times, &self.best_pattern(date)]);
        }
        // The ends must be told apart, so the fields up to the one that differs are shown too.
        let shows_day = date.has(Unit::Day) || (!time.is_empty() && date.has(Unit::Month));
        let added: &[u8] = match difference {
            _ if date.is_empty() => b"yMd",
            Unit::Era if date.has(Unit::Year) => b"G",
            Unit::Era | Unit::Year if shows_day => b"yMd",
            Unit::Month if shows_day => b"Md",
            Unit::Day if shows_day => b"d",
            Unit::Era | Unit::Year if date.has(Unit::Month) => b"y",
            _ => b"",
        };
        let fields = single.skeleton.with_defaults(added);
        let short_form = if time.is_empty() { self.date_range(fields, difference) } else { None };
        short_form.unwrap_or_else(|| match fields == single.skeleton {
            true => self.twice(&single.pattern),
            false => self.twice(&self.best_pattern(fields)),
        })
    }

    fn twice(&self, pattern: &Pattern) -> Pattern {
        Pattern::join(self.generator.dates.text("range"), &[pattern, pattern])
    }

    fn date_range(&self, fields: Skeleton, difference: Unit) -> Option<Pattern> {
        let letters = [(Unit::Year, "y"), (Unit::Month, "m0"), (Unit::Day, "d"), (Unit::Weekday, "e")];
        let key: String = letters.into_iter().filter(|&(unit, _)| fields.has(unit)).map(|(_, letter)| letter).collect();
        let position = [Unit::Day, Unit::Month, Unit::Year, Unit::Era].iter().position(|&unit| unit == difference)?;
        let patterns = self.interval_patterns(self.calendar.ranges_table()?, &key, position, fields);
        // They go from long to short.
        let chosen = match fields[Unit::Month].filter(|month| !month.is_numeric()) {
            Some(month) => {
                let has_that_width =
                    |it: &&Pattern| it.skeleton()[Unit::Month].is_some_and(|it| it.count == month.count);
                patterns.iter().find(has_that_width).or(patterns.first())
            }
            None => patterns.last(),
        };
        Some(self.fit_interval(chosen?.clone(), fields))
    }

    fn time_range(&self, fields: Skeleton, difference: Unit) -> Option<Pattern> {
        let position = match difference {
            Unit::Minute => 0,
            Unit::Hour => 1,
            _ => 3,
        };
        let key = if self.hour_cycle.is_twelve_hour() { "h" } else { "h0" };
        let clock = fields.filter(|unit| unit != Unit::Zone);
        let pattern = self.fit_interval(self.interval_patterns("ranges", key, position, clock).pop()?, clock);
        let Some(zone) = fields[Unit::Zone] else { return Some(pattern) };
        Some(self.generator.append(&pattern, &Pattern(vec![Item::Field(zone, None)]), Unit::Zone))
    }

    /// The locale's patterns under `key` for one difference, of those that have just the units of `fields`.
    fn interval_patterns(&self, table: &str, key: &str, position: usize, fields: Skeleton) -> Vec<Pattern> {
        let groups = Table::load(table, &self.settings.locale.id).text(key).split('\t');
        let patterns = groups.map(|group| Pattern::parse(items::<4>(group)[position]));
        patterns
            .filter(|pattern| pattern.skeleton().fields().map(Field::unit).eq(fields.fields().map(Field::unit)))
            .collect()
    }

    /// Gives an interval's pattern the widths of `fields`. One that repeats nothing stands for itself twice.
    fn fit_interval(&self, mut pattern: Pattern, fields: Skeleton) -> Pattern {
        for field in pattern.fields_mut() {
            let Some(wanted) = fields[field.unit()] else { continue };
            if field.unit() == Unit::DayPeriod {
                *field = wanted;
            } else if !field.is_numeric() && !wanted.is_numeric() {
                field.count = wanted.count;
            } else if field.is_numeric() && wanted.is_numeric() && field.unit() != Unit::Hour {
                field.count = field.count.max(wanted.count);
            }
        }
        let repeats = pattern.fields().filter(|field| field.symbol != b'U').count() > fields.fields().count();
        if repeats { pattern } else { self.twice(&pattern) }
    }
}
