//! Gathers the tables, and writes them in the format that `src/data.rs` describes.

use std::collections::BTreeMap;
use std::path::Path;

use icu_locale_fallback::LocaleFallbacker;
use icu_provider::DataLocale;

const NAME_SIZE: usize = 24;
const COMPRESSION_LEVEL: u8 = 4;

/// The keys and values that one locale has in one table.
pub type Bundle = BTreeMap<String, String>;

/// The bundles by their names, such as `numbers/de-CH`.
#[derive(Default)]
pub struct Tables(BTreeMap<String, Bundle>);

impl Tables {
    pub fn bundle(&mut self, table: &str, locale: &DataLocale) -> &mut Bundle {
        self.0.entry(format!("{table}/{locale}")).or_default()
    }

    pub fn set(&mut self, table: &str, locale: &DataLocale, key: impl Into<String>, value: impl Into<String>) {
        self.bundle(table, locale).insert(key.into(), value.into());
    }

    /// The bundles from which the one with this name inherits, nearest first.
    fn ancestors(&self, name: &str) -> Vec<&Bundle> {
        let (table, locale) = name.split_once('/').expect("a bundle's name has two parts");
        let mut chain = LocaleFallbacker::new().for_config(Default::default()).fallback_for(locale.parse().unwrap());
        let mut ancestors = Vec::new();
        while !chain.get().is_unknown() {
            chain.step();
            ancestors.extend(self.0.get(&format!("{table}/{}", chain.get())));
        }
        ancestors
    }

    /// Marks as absent, in each bundle of `table`, the keys that it lacks and would otherwise inherit.
    pub fn stop_inheritance(&mut self, table: &str) {
        let names: Vec<String> = self.0.keys().filter(|name| name.split('/').next() == Some(table)).cloned().collect();
        for name in names {
            let inherited = self.ancestors(&name).into_iter().flat_map(Bundle::keys);
            let absent: Vec<String> = inherited.filter(|key| !self.0[&name].contains_key(*key)).cloned().collect();
            self.0.entry(name).or_default().extend(absent.into_iter().map(|key| (key, String::new())));
        }
    }

    /// The lines of a bundle, without those that it would inherit anyway.
    fn text(&self, name: &str) -> String {
        let ancestors = self.ancestors(name);
        let mut text = String::new();
        for (key, value) in &self.0[name] {
            assert!(!value.contains('\n'), "{name} has a line break in {key}");
            if ancestors.iter().find_map(|ancestor| ancestor.get(key)) != Some(value) {
                text.extend([key, "\t", value, "\n"]);
            }
        }
        text
    }

    pub fn write(&self, folder: &Path) -> std::io::Result<()> {
        let mut index = Vec::new();
        let mut bundles = Vec::new();
        for name in self.0.keys() {
            let text = self.text(name);
            if text.is_empty() {
                continue;
            }
            assert!(name.len() <= NAME_SIZE, "{name} is too long for the index");
            index.extend(name.bytes().chain(std::iter::repeat(0)).take(NAME_SIZE));
            index.extend((bundles.len() as u32).to_le_bytes());
            bundles.extend(miniz_oxide::deflate::compress_to_vec(text.as_bytes(), COMPRESSION_LEVEL));
        }
        std::fs::write(folder.join("index.bin"), index)?;
        std::fs::write(folder.join("bundles.bin"), bundles)
    }
}
