//! The table `names`: what languages, regions, scripts and variants are called. A short name's key ends in `/s`.

use icu_experimental::displaynames::provider::{
    LanguageDisplayNamesV1, LocaleDisplayNamesV1, RegionDisplayNamesV1, ScriptDisplayNamesV1, VariantDisplayNamesV1,
};
use icu_locale::provider::names::LocaleNamesEssentialsV1;

use crate::source::{double, for_each};
use crate::tables::Tables;

pub fn add(tables: &mut Tables) {
    // The kinds of code differ in length or case, so they can share the table.
    macro_rules! add_names {
        ($marker:ident, $names:ident, $suffix:literal, $text:ident) => {
            for_each::<$marker>(|locale, _, data| {
                let bundle = tables.bundle("names", locale);
                for (code, name) in data.get().$names.iter() {
                    bundle.insert(code.$text().expect("a code is ASCII").to_string() + $suffix, name.to_owned());
                }
            })
        };
    }
    add_names!(LanguageDisplayNamesV1, names, "", try_into_tinystr);
    add_names!(LanguageDisplayNamesV1, short_names, "/s", try_into_tinystr);
    add_names!(LocaleDisplayNamesV1, names, "", try_as_str);
    add_names!(LocaleDisplayNamesV1, short_names, "/s", try_as_str);
    add_names!(RegionDisplayNamesV1, names, "", try_into_tinystr);
    add_names!(RegionDisplayNamesV1, short_names, "/s", try_into_tinystr);
    add_names!(ScriptDisplayNamesV1, names, "", try_into_tinystr);
    add_names!(ScriptDisplayNamesV1, short_names, "/s", try_into_tinystr);
    add_names!(VariantDisplayNamesV1, names, "", try_into_tinystr);
    for_each::<LocaleNamesEssentialsV1>(|locale, _, data| {
        tables.set("names", locale, "/pattern", double(&data.get().locale_pattern));
        tables.set("names", locale, "/separator", double(&data.get().locale_separator));
    });
}
