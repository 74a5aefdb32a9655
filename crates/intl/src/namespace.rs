//! The `Intl` object.

use icu_locale::langid;
use minijs_object::definition::{intrinsic, method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Value, Vm};

use crate::class::array_of_texts;
use crate::data::Table;
use crate::date_time_format::{Calendar, primary_time_zones};
use crate::locale::canonicalize_locale_list;
use crate::numerals::Numerals;
use crate::options::{Choice, choose};
use crate::{collator, number_format};

pub(crate) static INTL: Definition = Definition::object(Intrinsic::Intl).members(&[
    method("Intl.getCanonicalLocales", 1, get_canonical_locales),
    method("Intl.supportedValuesOf", 1, supported_values_of),
    intrinsic("Collator", Intrinsic::IntlCollator),
    intrinsic("DateTimeFormat", Intrinsic::IntlDateTimeFormat),
    intrinsic("DisplayNames", Intrinsic::IntlDisplayNames),
    intrinsic("DurationFormat", Intrinsic::IntlDurationFormat),
    intrinsic("ListFormat", Intrinsic::IntlListFormat),
    intrinsic("Locale", Intrinsic::IntlLocale),
    intrinsic("NumberFormat", Intrinsic::IntlNumberFormat),
    intrinsic("PluralRules", Intrinsic::IntlPluralRules),
    intrinsic("RelativeTimeFormat", Intrinsic::IntlRelativeTimeFormat),
    intrinsic("Segmenter", Intrinsic::IntlSegmenter),
    to_string_tag("Intl"),
]);

choices! {
    enum Key {
        Calendar = "calendar", Collation = "collation", Currency = "currency", NumberingSystem = "numberingSystem",
        TimeZone = "timeZone", Unit = "unit",
    }
}

fn get_canonical_locales(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let tags = canonicalize_locale_list(vm, args.get(0))?;
    array_of_texts(vm, tags.iter().map(|tag| tag.text()))
}

fn supported_values_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let key = args.get(0).to_rust_string(vm)?;
    let mut values: Vec<&str> = match choose(vm, &key, "key", Key::ALL)? {
        Key::Calendar => Calendar::ALL.iter().map(|calendar| calendar.text()).collect(),
        Key::Collation => collator::COLLATIONS.to_vec(),
        Key::Currency => {
            let names = Table::load("currencies", &langid!("en")).entries("");
            names.into_keys().filter(|key| key.len() == 3).collect()
        }
        Key::NumberingSystem => Numerals::names().collect(),
        Key::TimeZone => primary_time_zones().map(|(name, _)| name).collect(),
        Key::Unit => number_format::UNITS.to_vec(),
    };
    values.sort_unstable();
    values.dedup();
    array_of_texts(vm, values)
}
