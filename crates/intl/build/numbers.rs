//! The tables `numbers`, `currencies`, `units` and `relative`.

use icu_decimal::provider::{CompactPatterns, DecimalCompactLongV1, DecimalCompactShortV1, DecimalSymbolsV1};
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::dimension::provider::currency::essentials::CurrencyEssentialsV1;
use icu_experimental::dimension::provider::currency::extended::CurrencyExtendedDataV1;
use icu_experimental::dimension::provider::currency::fractions::FractionInfo;
use icu_experimental::dimension::provider::currency::patterns::CurrencyPatternsDataV1;

use icu_experimental::dimension::provider::percent::PercentEssentialsV1;
use icu_experimental::dimension::provider::units::categorized_display_names as units;
use icu_experimental::dimension::provider::units::display_names::UnitsDisplayNames;
use icu_experimental::dimension::provider::units::essentials::UnitsEssentialsV1;
use icu_experimental::duration::provider::DigitalDurationDataV1;
use icu_experimental::relativetime::provider::{self as relative, RelativeTimePatternData};
use icu_pattern::SinglePlaceholder;
use icu_provider::prelude::*;
use zerovec::ule::AsULE;

use crate::source::{Source, double, for_each, plural_forms, single};
use crate::tables::Tables;

#[path = "../src/number_format/sanctioned.rs"]
mod sanctioned;

pub fn add(tables: &mut Tables) {
    add_symbols(tables);
    add_compact::<DecimalCompactLongV1>(tables, "long");
    add_compact::<DecimalCompactShortV1>(tables, "short");
    add_currencies(tables);

    for_each::<UnitsEssentialsV1>(|locale, width, data| {
        tables.set("units", locale, format!("{width}-per"), &*data.get().per);
    });
    macro_rules! add_units {
        ($($marker:ident)*) => { $(add_units::<units::$marker>(tables);)* };
    }
    add_units! {
        UnitsNamesAreaCoreV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaOutlierV1
        UnitsNamesDurationCoreV1 UnitsNamesDurationOutlierV1
        UnitsNamesLengthCoreV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthOutlierV1
        UnitsNamesMassCoreV1 UnitsNamesMassExtendedV1 UnitsNamesMassOutlierV1
        UnitsNamesVolumeCoreV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeOutlierV1
    }

    macro_rules! add_relative {
        ($($unit:literal: $long:ident $short:ident $narrow:ident;)*) => {$(
            add_relative::<relative::$long>(tables, concat!("long-", $unit));
            add_relative::<relative::$short>(tables, concat!("short-", $unit));
            add_relative::<relative::$narrow>(tables, concat!("narrow-", $unit));
        )*};
    }
    add_relative! {
        "second": LongSecondRelativeV1 ShortSecondRelativeV1 NarrowSecondRelativeV1;
        "minute": LongMinuteRelativeV1 ShortMinuteRelativeV1 NarrowMinuteRelativeV1;
        "hour": LongHourRelativeV1 ShortHourRelativeV1 NarrowHourRelativeV1;
        "day": LongDayRelativeV1 ShortDayRelativeV1 NarrowDayRelativeV1;
        "week": LongWeekRelativeV1 ShortWeekRelativeV1 NarrowWeekRelativeV1;
        "month": LongMonthRelativeV1 ShortMonthRelativeV1 NarrowMonthRelativeV1;
        "quarter": LongQuarterRelativeV1 ShortQuarterRelativeV1 NarrowQuarterRelativeV1;
        "year": LongYearRelativeV1 ShortYearRelativeV1 NarrowYearRelativeV1;
    }
}

/// Here an attribute names a numbering system other than the locale's own. It ends the key.
fn add_symbols(tables: &mut Tables) {
    for_each::<DecimalSymbolsV1>(|locale, system, data| {
        let symbols = data.get();
        let sizes = symbols.grouping_sizes;
        let list = [
            symbols.numsys(),
            symbols.decimal_separator(),
            symbols.grouping_separator(),
            symbols.minus_sign_prefix(),
            symbols.plus_sign_prefix(),
            &sizes.primary.to_string(),
            &sizes.secondary.to_string(),
            &sizes.min_grouping.to_string(),
        ];
        tables.set("numbers", locale, format!("symbols/{system}"), list.join("|"));
    });
    for_each::<PercentEssentialsV1>(|locale, system, data| {
        let percent = data.get();
        let patterns = [single(&percent.unsigned_pattern), double(&percent.signed_pattern)];
        tables.set("numbers", locale, format!("percent/{system}"), patterns.join("|"));
        tables.set("numbers", locale, "approximately", &*percent.approximately_sign);
    });
    for_each::<DigitalDurationDataV1>(|locale, _, data| {
        tables.set("numbers", locale, "time-separator", &*data.get().separator);
    });
}

/// Each entry is the least magnitude that it is for, its exponent, and its plural forms.
fn add_compact<M>(tables: &mut Tables, width: &str)
where
    M: DataMarker<DataStruct = CompactPatterns<'static, SinglePlaceholder>>,
    Source: IterableDataProvider<M>,
{
    for_each::<M>(|locale, system, data| {
        let entries = data.get().0.iter().map(|entry| {
            let exponent = entry.sized - entry.variable.get_default().0.get();
            format!("{}|{exponent}|{}", entry.sized, plural_forms(&entry.variable, single))
        });
        tables.set("numbers", locale, format!("compact-{width}/{system}"), entries.collect::<Vec<_>>().join("\t"));
    });
}

fn add_currencies(tables: &mut Tables) {
    for_each::<CurrencyEssentialsV1>(|locale, system, data| {
        let essentials = data.get();
        // Any space between a symbol and the digits is added later, as ICU does it.
        let standard = (essentials.get_positive(false, false), essentials.get_negative(false, false));
        let accounting =
            (essentials.get_positive_accounting(false, false), essentials.get_negative_accounting(false, false));
        for (name, (positive, negative)) in [("standard", standard), ("accounting", accounting)] {
            let patterns = [double(positive), negative.map(double).unwrap_or_default()];
            tables.set("numbers", locale, format!("{name}/{system}"), patterns.join("|"));
        }
    });
    for_each::<CurrencyPatternsDataV1>(|locale, _, data| {
        tables.set("numbers", locale, "currency-name", plural_forms(&data.get().elements, double));
    });
    for (code, fraction) in Source::SINGLETON_CURRENCY_FRACTIONS_V1.fractions.iter() {
        let code = code.try_into_tinystr().expect("a currency's code is ASCII");
        let fraction = FractionInfo::from_unaligned(*fraction);
        tables.set("common", &DataLocale::default(), format!("fraction/{code}"), fraction.digits.to_string());
    }

    for_each::<CurrencyDisplaynameV1>(|locale, code, data| tables.set("currencies", locale, code, &**data.get()));
    for_each::<CurrencyExtendedDataV1>(|locale, code, data| {
        tables.set("currencies", locale, format!("{code}/n"), plural_forms(&data.get().elements, str::to_owned));
    });
}

fn add_units<M>(tables: &mut Tables)
where
    M: DataMarker<DataStruct = UnitsDisplayNames<'static>>,
    Source: IterableDataProvider<M>,
{
    for_each::<M>(|locale, key, data| {
        if key.split_once('-').is_some_and(|(_, unit)| sanctioned::UNITS.contains(&unit)) {
            tables.set("units", locale, key, plural_forms(&data.get().elements, single));
        }
    });
}

fn add_relative<M>(tables: &mut Tables, key: &str)
where
    M: DataMarker<DataStruct = RelativeTimePatternData<'static>>,
    Source: IterableDataProvider<M>,
{
    for_each::<M>(|locale, _, data| {
        let patterns = data.get();
        let words: Vec<&str> = (-2..=2).map(|offset| patterns.relatives.get(&offset).unwrap_or_default()).collect();
        let past = plural_forms(&patterns.past.elements, single);
        let future = plural_forms(&patterns.future.elements, single);
        tables.set("relative", locale, key, [past, future, words.join("|")].join("\t"));
    });
}
