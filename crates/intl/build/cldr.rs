//! Adds `cldr.txt`, which has what ICU4X's data leaves out. `tools/extract-cldr.js` writes it and describes its format.

use icu_locale_fallback::LocaleFallbacker;

use crate::tables::Tables;

pub fn add(tables: &mut Tables) {
    for line in include_str!("cldr.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut entries = line.split('\t');
        let (table, locale) = entries.next().and_then(|name| name.split_once('/')).expect("a line starts with a name");
        // ICU4X leaves a script out where the rest implies it: CLDR's `zh-Hant-HK` is its `zh-HK`.
        let chain = LocaleFallbacker::new().for_config(Default::default()).fallback_for(locale.parse().unwrap());
        let bundle = tables.bundle(table, chain.get());
        for entry in entries {
            let (key, value) = entry.split_once('=').expect("an entry has a key and a value");
            let Some(key) = key.strip_prefix('*') else {
                bundle.insert(key.to_owned(), value.to_owned());
                continue;
            };
            let mut latest = "";
            for (width, value) in ["long", "short", "narrow"].into_iter().zip(value.split('¦')) {
                if !value.is_empty() {
                    latest = value;
                }
                bundle.insert(format!("{width}-{key}"), latest.to_owned());
            }
        }
    }
}
