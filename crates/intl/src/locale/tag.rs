//! Language tags: their parsing, their canonical form, and the lists that every service takes.

use std::rc::Rc;

use icu_locale::extensions::{transform, unicode};
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer};
use minijs_object::{JsResult, Value, Vm};
use rustc_hash::FxHashSet;

use super::LocaleObject;
use super::negotiate::best_available;
use crate::cache::State;
use crate::data::Table;
use crate::options::excerpt;

/// Far above any real tag. ICU4X's parser takes quadratic time in the number of subtags.
const MAX_LENGTH: usize = 4096;

/// A canonical locale that a script has asked for.
pub(crate) struct Tag {
    pub(crate) locale: Locale,
    /// The nearest locale that there is data for.
    pub(crate) available: Option<LanguageIdentifier>,
    /// A language of five to eight letters, in whose place `locale` has `und`.
    long_language: Option<String>,
}

impl Tag {
    pub(crate) fn new(mut locale: Locale) -> Self {
        canonicalize(&mut locale);
        Self { available: best_available(&locale.id), locale, long_language: None }
    }

    /// The syntax allows such a language, and ICU4X cannot hold one. None has data, so programs pass `"default"` or
    /// `"generic"` to get the default locale.
    fn with_long_language(text: &str) -> Option<Self> {
        let (language, rest) = text.split_at(text.find('-').unwrap_or(text.len()));
        if !(5..=8).contains(&language.len()) || !language.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        let Self { locale, .. } = Self::new(try_parse(&format!("und{rest}"))?);
        Some(Self { locale, available: None, long_language: Some(language.to_ascii_lowercase()) })
    }

    pub(crate) fn text(&self) -> String {
        let text = self.locale.to_string();
        match &self.long_language {
            Some(language) => text.replacen("und", language, 1),
            None => text,
        }
    }
}

/// Whether `text` is a well-formed language tag.
pub(crate) fn is_language_tag(text: &str) -> bool {
    try_parse(text).is_some()
}

pub(super) fn try_parse(text: &str) -> Option<Locale> {
    if text.len() > MAX_LENGTH { None } else { Locale::try_from_str(text).ok() }
}

pub(super) fn parse(vm: &mut Vm, text: &str) -> JsResult<Locale> {
    try_parse(text).ok_or_else(|| vm.range_error(format!("Invalid language tag: {}", excerpt(text))))
}

/// CanonicalizeUValue, for a value in lower case.
pub(crate) fn canonical_value<'a>(key: &str, value: &'a str) -> &'a str {
    Table::common().get(&format!("alias/{key}/{value}")).unwrap_or(value)
}

/// CanonicalizeUnicodeLocaleId. ICU4X leaves the old names of extensions' values as they are.
pub(crate) fn canonicalize(locale: &mut Locale) {
    LocaleCanonicalizer::new_extended().canonicalize(locale);
    let keywords = &mut locale.extensions.unicode.keywords;
    for (key, value) in keywords.clone().iter() {
        if let Ok(value) = unicode::Value::try_from_str(canonical_value(key.as_str(), &value.to_string())) {
            keywords.set(*key, value);
        }
    }
    let mechanism = transform::key!("m0");
    let fields = &mut locale.extensions.transform.fields;
    if let Some(old) = fields.get(&mechanism)
        && let Ok(value) = transform::Value::try_from_str(canonical_value("m0", &old.to_string()))
    {
        fields.set(mechanism, value);
    }
}

fn tag_of(vm: &mut Vm, value: Value) -> JsResult<Rc<Tag>> {
    if let Some(object) = value.payload::<LocaleObject>() {
        return Ok(Rc::clone(&object.0));
    }
    if !value.is_string() && !value.is_object() {
        return Err(
            vm.type_error(format!("A locale must be a string or an object, not {}", value.describe_with_type()))
        );
    }
    let text = value.to_rust_string(vm)?;
    let state = State::of(vm);
    if let Some(known) = state.tags.get(&text) {
        return Ok(known);
    }
    let tag = match Tag::with_long_language(&text) {
        Some(tag) => tag,
        None => Tag::new(parse(vm, &text)?),
    };
    Ok(state.tags.insert(text, tag))
}

pub(crate) fn canonicalize_locale_list(vm: &mut Vm, locales: Value) -> JsResult<Vec<Rc<Tag>>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || locales.payload::<LocaleObject>().is_some() {
        return Ok(vec![tag_of(vm, locales)?]);
    }
    let list = locales.to_object(vm)?;
    let mut tags = Vec::new();
    let mut seen = FxHashSet::default();
    for index in 0..list.length_of_array_like(vm)? {
        let key = vm.integer_key(index);
        if list.has_property(vm, key)? {
            let element = list.get(vm, key)?;
            let tag = tag_of(vm, element)?;
            if seen.insert(tag.text()) {
                tags.push(tag);
            }
        }
        vm.poll_interrupts()?;
    }
    Ok(tags)
}
