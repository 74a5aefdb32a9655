//! The locale data that the build script makes: tables of keys and values, all of them text.
//!
//! A table has a bundle for each locale that differs from its parent, and a locale inherits key by key. A bundle is
//! sorted lines of a key, a tab and a value, compressed on its own. It is unpacked on first use and kept for the life
//! of the process. An empty value hides an inherited one. In a value, `|` separates the items of a list, and a tab
//! separates lists. The files of `build` say what each table holds.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use icu_locale::fallback::LocaleFallbacker;
use icu_locale::{DataLocale, LanguageIdentifier};
use icu_plurals::PluralCategory;

/// Sorted records: a name such as `numbers/de-CH`, padded with zeros, then the bundle's offset in `BUNDLES`.
static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/index.bin"));
static BUNDLES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bundles.bin"));

const NAME_SIZE: usize = 24;
const RECORD_SIZE: usize = NAME_SIZE + size_of::<u32>();

type Bundle = &'static [(&'static str, &'static str)];

fn offset_of(table: &str, locale: &DataLocale) -> Option<usize> {
    let mut name = format!("{table}/{locale}").into_bytes();
    name.resize(NAME_SIZE.max(name.len()), 0);
    let records = INDEX.as_chunks::<RECORD_SIZE>().0;
    let position = records.binary_search_by(|record| record[..NAME_SIZE].cmp(&name)).ok()?;
    records[position].last_chunk().map(|&offset| u32::from_le_bytes(offset) as usize)
}

fn bundle_at(offset: usize) -> Bundle {
    static UNPACKED: Mutex<BTreeMap<usize, Bundle>> = Mutex::new(BTreeMap::new());

    UNPACKED.lock().unwrap_or_else(PoisonError::into_inner).entry(offset).or_insert_with(|| {
        let bytes = miniz_oxide::inflate::decompress_to_vec(&BUNDLES[offset..]).expect("the build script packed it");
        let text = String::from_utf8(bytes).expect("a bundle is text").into_boxed_str();
        Box::leak(text).lines().filter_map(|line| line.split_once('\t')).collect::<Vec<_>>().leak()
    })
}

/// The locale and its ancestors, without the root.
fn lineage(locale: &LanguageIdentifier) -> Vec<DataLocale> {
    let mut chain = LocaleFallbacker::new().for_config(Default::default()).fallback_for(locale.into());
    let mut lineage = Vec::new();
    while !chain.get().is_unknown() {
        lineage.push(*chain.get());
        chain.step();
    }
    lineage
}

/// Whether the locale has any data but the root's.
pub(crate) fn has_data(locale: &LanguageIdentifier) -> bool {
    lineage(locale).iter().any(|ancestor| offset_of("gregory", ancestor).is_some())
}

/// Whether the locale has data that its parent does not.
pub(crate) fn has_own_data(locale: &LanguageIdentifier) -> bool {
    ["gregory", "dates", "numbers", "names"].iter().any(|table| offset_of(table, &locale.into()).is_some())
}

/// One table as one locale sees it.
#[derive(Clone)]
pub(crate) struct Table(Vec<Bundle>);

impl Table {
    pub(crate) fn load(name: &str, locale: &LanguageIdentifier) -> Self {
        let locales = lineage(locale).into_iter().chain([DataLocale::default()]);
        Self(locales.filter_map(|locale| offset_of(name, &locale)).map(bundle_at).collect())
    }

    pub(crate) fn root(name: &str) -> Self {
        Self::load(name, &LanguageIdentifier::UNKNOWN)
    }

    /// What belongs to no language: digits, the customs of regions, and the old names of extensions' values.
    pub(crate) fn common() -> &'static Self {
        static COMMON: std::sync::LazyLock<Table> = std::sync::LazyLock::new(|| Table::root("common"));
        &COMMON
    }

    pub(crate) fn get(&self, key: &str) -> Option<&'static str> {
        let nearest = self.0.iter().find_map(|bundle| {
            let position = bundle.binary_search_by_key(&key, |&(key, _)| key).ok()?;
            Some(bundle[position].1)
        });
        nearest.filter(|value| !value.is_empty())
    }

    /// A value, or the empty text.
    pub(crate) fn text(&self, key: &str) -> &'static str {
        self.get(key).unwrap_or_default()
    }

    /// The items of a value that is a list.
    pub(crate) fn list(&self, key: &str) -> Vec<&'static str> {
        self.get(key).map(|list| list.split('|').collect()).unwrap_or_default()
    }

    /// The entries whose keys start with `prefix`, by the rest of their keys.
    pub(crate) fn entries(&self, prefix: &str) -> BTreeMap<&'static str, &'static str> {
        let all = self.0.iter().rev().copied().flatten();
        all.filter_map(|&(key, value)| Some((key.strip_prefix(prefix)?, value))).collect()
    }
}

/// The first items of a list. Those that it lacks are empty.
pub(crate) fn items<const COUNT: usize>(list: &str) -> [&str; COUNT] {
    let mut items = list.split('|');
    std::array::from_fn(|_| items.next().unwrap_or_default())
}

/// A text that varies with a number: the forms for zero, one, two, few, many, other and exactly 1.
#[derive(Clone, Copy)]
pub(crate) struct PluralForms([&'static str; 7]);

impl PluralForms {
    const OTHER: usize = 5;
    const EXACTLY_ONE: usize = 6;

    /// A list of one item has that form for every number.
    pub(crate) fn parse(list: &'static str) -> Self {
        let mut forms = items(list);
        if !list.contains('|') {
            forms.swap(0, Self::OTHER);
        }
        Self(forms)
    }

    pub(crate) fn get(&self, category: PluralCategory) -> &'static str {
        let form = match category {
            PluralCategory::Zero => self.0[0],
            PluralCategory::One => self.0[1],
            PluralCategory::Two => self.0[2],
            PluralCategory::Few => self.0[3],
            PluralCategory::Many => self.0[4],
            PluralCategory::Other => "",
        };
        if form.is_empty() { self.0[Self::OTHER] } else { form }
    }

    pub(crate) fn exactly_one(&self) -> Option<&'static str> {
        Some(self.0[Self::EXACTLY_ONE]).filter(|form| !form.is_empty())
    }
}
