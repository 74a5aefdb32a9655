//! The table `dates`, with what all calendars share, a table for each calendar, and the tables of range patterns.
//!
//! Patterns are in CLDR's syntax. A field may be followed by numerals of its own, as in `d{hanidays}`. Keys keep
//! ICU4X's attributes: `3`, `4` and `5` are abbreviated, narrow and wide names, with an `s` for those that stand alone, and
//! `ym0d` and the like are sets of fields.

use icu_datetime::provider::fields::FieldLength;
use icu_datetime::provider::names::{self, MonthNames, YearNames};
use icu_datetime::provider::packed_pattern::PackedPatterns;
use icu_datetime::provider::pattern::{GenericPatternItem, PatternItem};
use icu_datetime::provider::range_patterns::{
    self as ranges, DateGreatestDifferenceField as Difference, PackedRangePatterns, RangePatternInfo,
};
use icu_datetime::provider::semantic_skeletons::{self as skeletons, GluePattern};
use icu_pattern::SinglePlaceholderPattern;
use icu_provider::prelude::*;

use crate::source::{Source, for_each, single};
use crate::tables::Tables;

pub fn add(tables: &mut Tables) {
    for_each::<names::DatetimeNamesWeekdayV1>(|locale, width, data| {
        tables.set("dates", locale, format!("weekdays/{width}"), join(data.get().names.iter()));
    });
    // The names of a.m., p.m. and noon.
    for_each::<names::DatetimeNamesDayperiodV1>(|locale, width, data| {
        tables.set("dates", locale, format!("periods/{width}"), join(data.get().names.iter().take(3)));
    });
    for_each::<ranges::DatetimePatternsRangeGlueV1>(|locale, _, data| {
        tables.set("dates", locale, "range", glue(data.get()));
    });

    add_ranges::<ranges::DatetimePatternsRangeTimeV1>(tables, "ranges");
    add_ranges::<ranges::DatetimePatternsRangeDateGregorianV1>(tables, "ranges");
    // These stand for all the other calendars with eras, whose patterns CLDR derives from the same generic ones.
    add_ranges::<ranges::DatetimePatternsRangeDateBuddhistV1>(tables, "era-ranges");

    // The Gregorian patterns are in `cldr.txt`.
    add_years::<names::DatetimeNamesYearGregorianV1>(tables, "gregory");
    add_months::<names::DatetimeNamesMonthGregorianV1>(tables, "gregory");
    macro_rules! add_calendars {
        ($($table:literal: $patterns:ident $years:ident $($months:ident)?;)*) => {$(
            add_patterns::<skeletons::$patterns>(tables, $table);
            add_years::<names::$years>(tables, $table);
            $(add_months::<names::$months>(tables, $table);)?
        )*};
    }
    // A calendar with no months here has the Gregorian ones.
    add_calendars! {
        "buddhist": DatetimePatternsDateBuddhistV1 DatetimeNamesYearBuddhistV1;
        "chinese": DatetimePatternsDateChineseV1 DatetimeNamesYearChineseV1 DatetimeNamesMonthChineseV1;
        "coptic": DatetimePatternsDateCopticV1 DatetimeNamesYearCopticV1 DatetimeNamesMonthCopticV1;
        "dangi": DatetimePatternsDateDangiV1 DatetimeNamesYearDangiV1 DatetimeNamesMonthDangiV1;
        "ethiopic": DatetimePatternsDateEthiopianV1 DatetimeNamesYearEthiopianV1 DatetimeNamesMonthEthiopianV1;
        "hebrew": DatetimePatternsDateHebrewV1 DatetimeNamesYearHebrewV1 DatetimeNamesMonthHebrewV1;
        "indian": DatetimePatternsDateIndianV1 DatetimeNamesYearIndianV1 DatetimeNamesMonthIndianV1;
        "islamic": DatetimePatternsDateHijriV1 DatetimeNamesYearHijriV1 DatetimeNamesMonthHijriV1;
        "japanese": DatetimePatternsDateJapaneseV1 DatetimeNamesYearJapaneseV1;
        "persian": DatetimePatternsDatePersianV1 DatetimeNamesYearPersianV1 DatetimeNamesMonthPersianV1;
        "roc": DatetimePatternsDateRocV1 DatetimeNamesYearRocV1;
    }
}

fn join<T: AsRef<str>>(list: impl IntoIterator<Item = T>) -> String {
    list.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join("|")
}

/// Letters are quoted in runs, since two quotes in a row would stand for a quote.
fn push_literal(text: &mut String, character: char) {
    match character {
        '\'' => text.push('’'),
        _ if !character.is_ascii_alphabetic() => text.push(character),
        _ if text.ends_with('\'') => text.insert(text.len() - 1, character),
        _ => text.extend(['\'', character, '\'']),
    }
}

fn glue(data: &GluePattern) -> String {
    let mut text = String::new();
    for item in data.pattern.items.iter() {
        match item {
            GenericPatternItem::Placeholder(index) => text.push_str(&format!("{{{index}}}")),
            GenericPatternItem::Literal(character) => push_literal(&mut text, character),
        }
    }
    text
}

fn pattern(items: impl Iterator<Item = PatternItem>) -> String {
    let mut text = String::new();
    for item in items {
        match item {
            PatternItem::Literal(character) => push_literal(&mut text, character),
            PatternItem::Field(field) => {
                let (count, numerals) = match field.length {
                    FieldLength::One => (1, String::new()),
                    FieldLength::Two => (2, String::new()),
                    FieldLength::Three => (3, String::new()),
                    FieldLength::Four => (4, String::new()),
                    FieldLength::Five => (5, String::new()),
                    FieldLength::Six => (6, String::new()),
                    FieldLength::NumericOverride(numerals) => (1, format!("{{{numerals}}}")),
                };
                text.extend([char::from(field.symbol).to_string().repeat(count), numerals]);
            }
        }
    }
    text
}

/// Nine patterns: long, medium and short, with the usual year, then with the full year, then with the year and its era.
fn add_patterns<M>(tables: &mut Tables, table: &str)
where
    M: DataMarker<DataStruct = PackedPatterns<'static>>,
    Source: IterableDataProvider<M>,
{
    for_each::<M>(|locale, fields, data| {
        let packed = data.get().to_builder();
        let variants = [Some(&packed.standard), packed.variant0.as_ref(), packed.variant1.as_ref()];
        let lengths = variants.into_iter().flat_map(|variant| {
            let variant = variant.unwrap_or(&packed.standard);
            [&variant.long, &variant.medium, &variant.short]
        });
        tables.set(table, locale, fields, join(lengths.map(|forms| pattern(forms.other().items.iter()))));
    });
}

/// Several groups of four patterns, for ends that first differ in day, month, year and era, or in minute, hour, part
/// of the day and half of the day.
fn add_ranges<M>(tables: &mut Tables, table: &str)
where
    M: DataMarker<DataStruct = PackedRangePatterns<'static>>,
    Source: IterableDataProvider<M>,
{
    for_each::<M>(|locale, fields, data| {
        let groups = data.get().elements.iter().map(|group| {
            join([Difference::Day, Difference::Month, Difference::Year, Difference::Era].map(|difference| {
                let found = group.get_date_pattern(difference).map(RangePatternInfo::from);
                found.map(|info| pattern(info.pattern().items.iter())).unwrap_or_default()
            }))
        });
        tables.set(table, locale, fields, groups.collect::<Vec<_>>().join("\t"));
    });
}

/// The names of the eras, or of the sixty years of the cycle.
fn add_years<M>(tables: &mut Tables, table: &str)
where
    M: DataMarker<DataStruct = YearNames<'static>>,
    Source: IterableDataProvider<M>,
{
    for_each::<M>(|locale, width, data| {
        let (YearNames::FixedEras(names) | YearNames::Cyclic(names)) = data.get();
        tables.set(table, locale, format!("years/{width}"), join(names.iter()));
    });
}

/// The patterns of a leap month and of the month that it repeats, then the names. The numeric form has no names.
fn add_months<M>(tables: &mut Tables, table: &str)
where
    M: DataMarker<DataStruct = MonthNames<'static>>,
    Source: IterableDataProvider<M>,
{
    let stored = |store: &str| single(SinglePlaceholderPattern::from_ref_store(store).expect("a valid pattern"));
    for_each::<M>(|locale, width, data| {
        let list = match data.get() {
            MonthNames::Linear(names) => format!("{{0}}|{{0}}|{}", join(names.iter())),
            MonthNames::LeapPattern(list) => {
                let count = list.len() - 2;
                let patterns = [count, count + 1].map(|index| stored(&list[index]));
                format!("{}|{}", join(patterns), join(list.iter().take(count)))
            }
            MonthNames::LeapNumeric(leap) => format!("{}|{{0}}", single(leap)),
            MonthNames::LeapNumericWithBase(patterns) => join(patterns.iter().map(|entry| single(&entry.variable))),
            _ => "{0}|{0}".to_owned(),
        };
        tables.set(table, locale, format!("months/{width}"), list);
    });
}
