//! Finds the locale's pattern for a set of fields, by the matching of UTS 35 with ICU's weights.
//!
//! The nearest of the locale's patterns is taken, and its fields are given the widths that were asked for. If none has
//! all the fields, the date and the time are found apart and joined, and what is still missing is appended.

use icu_locale::LanguageIdentifier;

use super::calendar::Calendar;
use super::pattern::{Field, Item, Pattern, Skeleton, Unit};
use super::settings::Style;
use crate::data::{Table, items};

const EXTRA_FIELD: u32 = 0x10000;
const MISSING_FIELD: u32 = 0x1000;

struct Candidate {
    skeleton: Skeleton,
    pattern: &'static str,
    /// Whether the locale says that this is the pattern for that skeleton, so that widths which differ are on purpose.
    is_specified: bool,
}

pub(super) struct Generator {
    locale: LanguageIdentifier,
    pub(super) dates: Table,
    date_styles: [&'static str; 4],
    candidates: Vec<Candidate>,
    decimal_separator: &'static str,
}

/// Fields are alike when these numbers are close. Numbers are positive and names negative.
fn rank(field: Field) -> i32 {
    let variant = 0x10
        * match field.symbol {
            b'L' | b'K' | b'b' | b'O' | b'e' => 1,
            b'c' | b'v' | b'r' => 2,
            b'B' => 3,
            b'H' => 10,
            b'k' => 11,
            _ => 0,
        };
    match field.count {
        count if field.is_numeric() => 0x100 + variant + i32::from(count),
        4 => -0x104 - variant,
        5 => -0x101 - variant,
        6 => -0x102 - variant,
        _ => -0x103 - variant,
    }
}

fn distance(wanted: &Skeleton, offered: &Skeleton) -> u32 {
    let of_unit = |unit| match (wanted[unit], offered[unit]) {
        (None, None) => 0,
        (None, Some(_)) => EXTRA_FIELD,
        (Some(_), None) => MISSING_FIELD,
        (Some(wanted), Some(offered)) => rank(wanted).abs_diff(rank(offered)),
    };
    Unit::ALL.into_iter().map(of_unit).sum()
}

/// A twelve-hour clock has a day period and the other has none, and minutes with a fraction have seconds.
fn complete(mut skeleton: Skeleton) -> Skeleton {
    match skeleton[Unit::Hour] {
        Some(hour) if hour.is_twelve_hour() => skeleton = skeleton.with_defaults(b"a"),
        Some(_) => skeleton[Unit::DayPeriod] = None,
        None => {}
    }
    if skeleton.has(Unit::Minute) && skeleton.has(Unit::Fraction) { skeleton.with_defaults(b"s") } else { skeleton }
}

/// ICU4X's patterns of a calendar other than the Gregorian, with the skeletons that they were made for. They do not
/// tell whether a plain numeric date has zeros in front, so `is_padded` says what the Gregorian one does.
fn calendar_candidates(table: &Table, is_padded: bool) -> Vec<Candidate> {
    const LONG: usize = 0;
    const MEDIUM: usize = 1;
    const SHORT: usize = 2;

    let mut candidates = Vec::new();
    for set in ["d", "e", "de", "m0", "m0d", "m0de", "y", "ym0", "ym0d", "ym0de"] {
        let [_, _, _, variants @ ..] = items::<9>(table.text(set));
        for (has_era, patterns) in [false, true].into_iter().zip(variants.chunks(3)) {
            for length in [SHORT, LONG, MEDIUM] {
                let mut skeleton = Pattern::parse(patterns[length]).skeleton();
                if let Some(year) = &mut skeleton[Unit::Year] {
                    year.symbol = b'y';
                    skeleton[Unit::Era] = skeleton[Unit::Era].filter(|_| has_era);
                }
                match (&mut skeleton[Unit::Month], length) {
                    (Some(month), LONG) => *month = Field::new(b'M', 4),
                    (Some(month), SHORT) if is_padded || !month.is_numeric() => *month = Field::new(b'M', 1),
                    _ => {}
                }
                if is_padded && length == SHORT && skeleton.has(Unit::Day) {
                    skeleton[Unit::Day] = Some(Field::new(b'd', 1));
                }
                candidates.push(Candidate { skeleton, pattern: patterns[length], is_specified: true });
            }
        }
    }
    candidates
}

impl Generator {
    pub(super) fn new(locale: &LanguageIdentifier, calendar: Calendar, decimal_separator: &'static str) -> Self {
        let dates = Table::load("dates", locale);
        // The ISO calendar has the year first in every language, as the root locale does.
        let table =
            if calendar == Calendar::Iso8601 { Table::root("gregory") } else { Table::load(calendar.table(), locale) };
        let is_gregorian = table.get("date-styles").is_some();
        let date_styles = if is_gregorian {
            items(table.text("date-styles"))
        } else {
            let [long, medium, short] = items(table.text("ym0d"));
            [items::<1>(table.text("ym0de"))[0], long, medium, short]
        };

        let mut candidates: Vec<Candidate> = Vec::new();
        let singles = ["G", "y", "M", "E", "d", "a", "H", "m", "s", "S", "v"];
        let styles = dates.list("time-styles").into_iter().chain(date_styles.into_iter().filter(|_| is_gregorian));
        for pattern in singles.into_iter().chain(styles) {
            let skeleton = complete(Pattern::parse(pattern).skeleton());
            // Of patterns that differ only in the padding of numbers, the first counts.
            let base = |field: Field| (field.symbol, if field.is_numeric() { 0 } else { field.count });
            if !candidates.iter().any(|known| known.skeleton.fields().map(base).eq(skeleton.fields().map(base))) {
                candidates.push(Candidate { skeleton, pattern, is_specified: false });
            }
        }
        let formats = dates.entries("f/").into_iter().chain(table.entries("f/")).map(|(skeleton, pattern)| Candidate {
            skeleton: complete(Pattern::parse(skeleton).skeleton()),
            pattern,
            is_specified: true,
        });
        let is_padded = || Table::load("gregory", locale).text("f/yMd").contains("dd");
        let derived = if is_gregorian { Vec::new() } else { calendar_candidates(&table, is_padded()) };
        for candidate in formats.chain(derived) {
            match candidates.iter_mut().find(|known| known.skeleton == candidate.skeleton) {
                Some(known) if known.is_specified => {}
                Some(known) => *known = candidate,
                None => candidates.push(candidate),
            }
        }
        Self { locale: locale.clone(), dates, date_styles, candidates, decimal_separator }
    }

    pub(super) fn date_style(&self, style: Style) -> Pattern {
        Pattern::parse(self.date_styles[style as usize])
    }

    pub(super) fn time_style(&self, style: Style) -> Pattern {
        Pattern::parse(items::<4>(self.dates.text("time-styles"))[style as usize])
    }

    pub(super) fn join(&self, date: &Pattern, time: &Pattern, style: Style) -> Pattern {
        Pattern::join(items::<4>(self.dates.text("glue"))[style as usize], &[time, date])
    }

    pub(super) fn best_pattern(&self, wanted: Skeleton) -> Pattern {
        let wanted = complete(wanted);
        let date = wanted.within(Unit::DATE);
        let time = wanted.within(Unit::TIME);
        if date.is_empty() || time.is_empty() || distance(&wanted, &self.nearest(&wanted).skeleton) < MISSING_FIELD {
            return self.with_appended(wanted);
        }
        let style = match wanted[Unit::Month].map(|month| month.count) {
            Some(4) if wanted.has(Unit::Weekday) => Style::Full,
            Some(4) => Style::Long,
            Some(3) => Style::Medium,
            _ => Style::Short,
        };
        self.join(&self.with_appended(date), &self.with_appended(time), style)
    }

    fn nearest(&self, wanted: &Skeleton) -> &Candidate {
        // Of two that are as near, the one that lacks the smaller fields is better.
        let lacking = |offered: &Skeleton| {
            let missing = wanted.fields().filter(|field| !offered.has(field.unit()));
            std::cmp::Reverse(missing.map(|field| 1 << field.unit() as u32).sum::<u32>())
        };
        let key = |candidate: &&Candidate| (distance(wanted, &candidate.skeleton), lacking(&candidate.skeleton));
        self.candidates.iter().min_by_key(key).expect("there is a candidate for each unit")
    }

    /// The nearest pattern, with each field that it lacks added.
    fn with_appended(&self, wanted: Skeleton) -> Pattern {
        let mut result = Pattern::default();
        let mut missing = wanted;
        if wanted.has(Unit::Second) {
            missing[Unit::Fraction] = None;
        }
        while let Some(first) = missing.fields().next() {
            let candidate = self.nearest(&missing);
            let found = missing.filter(|unit| candidate.skeleton.has(unit));
            // A twelve-hour field alone is in no candidate, since those all have a day period.
            let (pattern, found) = match distance(&missing, &candidate.skeleton) {
                ..EXTRA_FIELD if !found.is_empty() => (self.adjust(candidate, &wanted), found),
                _ => (Pattern(vec![Item::Field(first, None)]), missing.filter(|unit| unit == first.unit())),
            };
            missing = missing.filter(|unit| !found.has(unit));
            let last_unit = found.fields().next_back().unwrap_or(first).unit();
            result = if result.0.is_empty() { pattern } else { self.append(&result, &pattern, last_unit) };
        }
        result
    }

    pub(super) fn append(&self, pattern: &Pattern, addition: &Pattern, unit: Unit) -> Pattern {
        let (key, name) = match unit {
            Unit::Era => ("Era", "era"),
            Unit::Year => ("Year", "year"),
            Unit::Month => ("Month", "month"),
            Unit::Weekday => ("Day-Of-Week", "weekday"),
            Unit::Day => ("Day", "day"),
            Unit::DayPeriod => ("Hour", "dayPeriod"),
            Unit::Hour => ("Hour", "hour"),
            Unit::Minute => ("Minute", "minute"),
            Unit::Second | Unit::Fraction => ("Second", "second"),
            Unit::Zone => ("Timezone", "timeZoneName"),
        };
        let mut label = Pattern::default();
        label.push_literal(Table::load("fields", &self.locale).text(&format!("long-{name}")));
        Pattern::join(self.dates.text(&format!("append/{key}")), &[pattern, addition, &label])
    }

    /// A candidate's pattern, with the forms and widths that are wanted.
    fn adjust(&self, candidate: &Candidate, wanted: &Skeleton) -> Pattern {
        let mut pattern = Pattern::parse(candidate.pattern);
        for field in pattern.fields_mut() {
            let unit = field.unit();
            let Some(request) = wanted[unit] else { continue };
            let is_on_purpose =
                |offered: Field| offered.count == request.count || offered.is_numeric() != field.is_numeric();
            let keeps_width = matches!(unit, Unit::Minute | Unit::Second)
                || (unit == Unit::Year && field.symbol != b'y')
                || (candidate.is_specified && unit != Unit::Era && candidate.skeleton[unit].is_some_and(is_on_purpose));
            if !keeps_width {
                field.count = if unit == Unit::Weekday { request.count.max(3) } else { request.count };
            }
            if !matches!(unit, Unit::Year | Unit::Month | Unit::Weekday | Unit::Hour) {
                field.symbol = request.symbol;
            }
        }
        let is_second = |item: &Item| matches!(item, Item::Field(field, _) if field.unit() == Unit::Second);
        if let (Some(fraction), Some(second)) = (wanted[Unit::Fraction], pattern.0.iter().position(is_second)) {
            let items = [Item::Literal(self.decimal_separator.to_owned()), Item::Field(fraction, None)];
            pattern.0.splice(second + 1..second + 1, items);
        }
        pattern
    }
}
