//! Chooses the locale that a service uses, and the values of its extension keys.

use std::rc::Rc;

use icu_locale::extensions::unicode::{self, Key};
use icu_locale::{LanguageIdentifier, Locale, locale};
use minijs_object::{Args, JsResult, Value, Vm};

use super::tag::{Tag, canonical_value, canonicalize_locale_list, try_parse};
use crate::cache::State;
use crate::class::array_of_texts;
use crate::data::{has_data, has_own_data};
use crate::numerals::Numerals;
use crate::options::Options;

/// Drops subtags from the end until there is data. A language that has data has it for every region.
pub(super) fn best_available(requested: &LanguageIdentifier) -> Option<LanguageIdentifier> {
    let mut candidate = requested.clone();
    if candidate.variants.len() > 1 || !has_own_data(&candidate) {
        candidate.variants.clear();
    }
    if !has_data(&candidate) {
        candidate.region = None;
    }
    if !has_data(&candidate) {
        candidate.script = None;
    }
    if candidate.language.is_unknown() || !has_data(&candidate) { None } else { Some(candidate) }
}

/// The engine's locale if there is data for it, or else American English. It is always available.
pub(crate) fn default_locale(vm: &mut Vm) -> Rc<Tag> {
    let state = State::of(vm);
    let tag = state.default_locale.get_or_init(|| {
        let chosen = vm.builtins.default_locale.as_deref().and_then(try_parse).map(Tag::new);
        Rc::new(chosen.filter(|tag| tag.available.is_some()).unwrap_or_else(|| Tag::new(locale!("en-US"))))
    });
    Rc::clone(tag)
}

/// ResolveLocale, one key at a time.
pub(crate) struct Resolver {
    requested: Rc<Tag>,
    /// The locale that `resolvedOptions` reports: the available one, with the requested keys that are in effect.
    pub(crate) locale: Locale,
}

impl Resolver {
    pub(crate) fn new(vm: &mut Vm, requested: &[Rc<Tag>]) -> Self {
        let found = requested.iter().find(|tag| tag.available.is_some()).cloned();
        let requested = found.unwrap_or_else(|| default_locale(vm));
        let locale = requested.available.clone().expect("the default locale is available").into();
        Self { requested, locale }
    }

    /// The option if it is supported, or else the tag's value if that is.
    pub(crate) fn key(
        &mut self,
        key: Key,
        option: Option<&str>,
        is_supported: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let option = option.map(|value| canonical_value(key.as_str(), value)).filter(|value| is_supported(value));
        if let Some(value) = self.requested.locale.extensions.unicode.keywords.get(&key) {
            let text = if value.is_empty() { "true".to_owned() } else { value.to_string() };
            if is_supported(&text) && option.is_none_or(|option| option == text) {
                self.locale.extensions.unicode.keywords.set(key, value.clone());
                return Some(text);
            }
        }
        option.map(str::to_owned)
    }

    pub(crate) fn numbering_system(&mut self, option: Option<String>) -> Option<String> {
        self.key(unicode::key!("nu"), option.as_deref(), Numerals::exists)
    }
}

/// The first steps of the services that have no extension keys and want an object for their options.
pub(crate) fn resolve_plainly(vm: &mut Vm, args: Args) -> JsResult<(Locale, Options)> {
    let requested = canonicalize_locale_list(vm, args.get(0))?;
    let options = Options::strict(vm, args.get(1))?;
    options.locale_matcher(vm)?;
    Ok((Resolver::new(vm, &requested).locale, options))
}

/// Every service has the same locales.
pub(crate) fn supported_locales_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let requested = canonicalize_locale_list(vm, args.get(0))?;
    Options::coerce(vm, args.get(1))?.locale_matcher(vm)?;
    array_of_texts(vm, requested.iter().filter(|tag| tag.available.is_some()).map(|tag| tag.locale.to_string()))
}
