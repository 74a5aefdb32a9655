//! ICU4X's compiled data, as a provider that can list what it has, and the text forms of its patterns.

use icu_pattern::{DoublePlaceholderPattern, SinglePlaceholderPattern};
use icu_plurals::PluralRules;
use icu_plurals::provider::PluralElementsPackedULE;
use icu_provider::prelude::*;
use writeable::Writeable;
use zerovec::ule::VarULE;

pub struct Source;

/// The paths by which the data names its types.
mod icu {
    pub use {
        icu_datetime as datetime, icu_decimal as decimal, icu_experimental as experimental, icu_locale as locale,
        icu_plurals as plurals,
    };
}

macro_rules! include_data {
    ($($data:ident { $($name:ident)* })*) => {
        $(const _: () = {
            use $data::*;
            $($name!(Source, ITER);)*
        };)*
    };
}

icu_decimal_data::make_provider!(Source);
icu_experimental_data::impl_currency_fractions_v1!(Source);

include_data! {
    icu_decimal_data { impl_decimal_compact_long_v1 impl_decimal_compact_short_v1 impl_decimal_symbols_v1 }
    icu_locale_data { impl_locale_names_essentials_v1 }
    icu_experimental_data {
        impl_currency_displayname_v1 impl_currency_essentials_v1 impl_currency_extended_data_v1
        impl_currency_patterns_data_v1 impl_digital_duration_data_v1 impl_percent_essentials_v1

        impl_language_display_names_v1 impl_locale_display_names_v1 impl_region_display_names_v1
        impl_script_display_names_v1 impl_variant_display_names_v1

        impl_long_second_relative_v1 impl_short_second_relative_v1 impl_narrow_second_relative_v1
        impl_long_minute_relative_v1 impl_short_minute_relative_v1 impl_narrow_minute_relative_v1
        impl_long_hour_relative_v1 impl_short_hour_relative_v1 impl_narrow_hour_relative_v1
        impl_long_day_relative_v1 impl_short_day_relative_v1 impl_narrow_day_relative_v1
        impl_long_week_relative_v1 impl_short_week_relative_v1 impl_narrow_week_relative_v1
        impl_long_month_relative_v1 impl_short_month_relative_v1 impl_narrow_month_relative_v1
        impl_long_quarter_relative_v1 impl_short_quarter_relative_v1 impl_narrow_quarter_relative_v1
        impl_long_year_relative_v1 impl_short_year_relative_v1 impl_narrow_year_relative_v1

        impl_units_essentials_v1
        impl_units_names_area_core_v1 impl_units_names_area_extended_v1 impl_units_names_area_outlier_v1
        impl_units_names_duration_core_v1 impl_units_names_duration_outlier_v1
        impl_units_names_length_core_v1 impl_units_names_length_extended_v1 impl_units_names_length_outlier_v1
        impl_units_names_mass_core_v1 impl_units_names_mass_extended_v1 impl_units_names_mass_outlier_v1
        impl_units_names_volume_core_v1 impl_units_names_volume_extended_v1 impl_units_names_volume_outlier_v1
    }
    icu_datetime_data {
        impl_datetime_names_dayperiod_v1 impl_datetime_names_weekday_v1
        impl_datetime_patterns_range_glue_v1 impl_datetime_patterns_range_time_v1

        impl_datetime_names_year_buddhist_v1 impl_datetime_patterns_date_buddhist_v1
        impl_datetime_names_year_chinese_v1 impl_datetime_patterns_date_chinese_v1 impl_datetime_names_month_chinese_v1
        impl_datetime_names_year_coptic_v1 impl_datetime_patterns_date_coptic_v1 impl_datetime_names_month_coptic_v1
        impl_datetime_names_year_dangi_v1 impl_datetime_patterns_date_dangi_v1 impl_datetime_names_month_dangi_v1
        impl_datetime_names_year_ethiopian_v1 impl_datetime_patterns_date_ethiopian_v1
        impl_datetime_names_month_ethiopian_v1
        impl_datetime_names_year_gregorian_v1 impl_datetime_names_month_gregorian_v1
        impl_datetime_names_year_hebrew_v1 impl_datetime_patterns_date_hebrew_v1 impl_datetime_names_month_hebrew_v1
        impl_datetime_names_year_hijri_v1 impl_datetime_patterns_date_hijri_v1 impl_datetime_names_month_hijri_v1
        impl_datetime_names_year_indian_v1 impl_datetime_patterns_date_indian_v1 impl_datetime_names_month_indian_v1
        impl_datetime_names_year_japanese_v1 impl_datetime_patterns_date_japanese_v1
        impl_datetime_names_year_persian_v1 impl_datetime_patterns_date_persian_v1 impl_datetime_names_month_persian_v1
        impl_datetime_names_year_roc_v1 impl_datetime_patterns_date_roc_v1
        impl_datetime_patterns_range_date_buddhist_v1 impl_datetime_patterns_range_date_gregorian_v1

        impl_timezone_names_essentials_v1 impl_timezone_names_generic_long_v1 impl_timezone_names_generic_short_v1
        impl_timezone_names_locations_override_v1 impl_timezone_names_locations_root_v1
        impl_timezone_names_specific_long_v1 impl_timezone_names_specific_short_v1 impl_timezone_names_standard_long_v1
    }
}

/// Visits the data of a marker, with each one's locale and attribute. A locale is left out where it equals its parent.
pub fn for_each<M: DataMarker>(mut visit: impl FnMut(&DataLocale, &str, &DataPayload<M>))
where
    Source: IterableDataProvider<M>,
{
    for id in IterableDataProvider::<M>::iter_ids(&Source).expect("compiled data can be listed") {
        let request = DataRequest { id: id.as_borrowed(), ..Default::default() };
        let response = DataProvider::<M>::load(&Source, request).expect("what is listed is there");
        visit(&id.locale, id.marker_attributes.as_str(), &response.payload);
    }
}

/// The data of a marker that has no attributes, which the locale may inherit.
pub fn load<M: DataMarker>(locale: &DataLocale) -> DataPayload<M>
where
    Source: DataProvider<M>,
{
    let request = DataRequest { id: DataIdentifierBorrowed::for_locale(locale), ..Default::default() };
    DataProvider::<M>::load(&Source, request).expect("the root locale has data").payload
}

pub fn single(pattern: &SinglePlaceholderPattern) -> String {
    pattern.interpolate(["{0}"]).write_to_string().into_owned()
}

pub fn double(pattern: &DoublePlaceholderPattern) -> String {
    pattern.interpolate(["{0}", "{1}"]).write_to_string().into_owned()
}

/// The forms for zero, one, two, few, many, other and exactly 1. Those that equal the form for other are left empty.
pub fn plural_forms<V>(forms: &PluralElementsPackedULE<V>, text: impl Fn(&V) -> String) -> String
where
    V: VarULE + ?Sized,
{
    thread_local! {
        /// A form can only be had by a number. These are languages, each with a number that selects one of the forms.
        static SAMPLES: [(PluralRules, u32); 7] =
            [("lv", 10), ("lv", 21), ("cy", 2), ("cy", 3), ("cy", 6), ("ja", 2), ("ja", 1)].map(|(language, number)| {
                let locale: icu_locale_core::Locale = language.parse().unwrap();
                (PluralRules::try_new_cardinal(locale.into()).unwrap(), number)
            });
    }
    const OTHER: usize = 5;
    let other = forms.get_default().1;
    let mut list = SAMPLES.with(|samples| {
        samples.each_ref().map(|(rules, number)| {
            let form = forms.get((*number).into(), rules).1;
            if std::ptr::eq(form, other) { String::new() } else { text(form) }
        })
    });
    list[OTHER] = text(other);
    list.join("|")
}
