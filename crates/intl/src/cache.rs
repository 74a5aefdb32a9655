//! What each realm remembers from call to call: parsed tags, time zones and formatters.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use minijs_object::{Boxed, Field, Gc, JsResult, Symbol, Value, Vm};
use rustc_hash::FxHashMap;

use crate::locale::Tag;
use crate::{collator, date_time_format, duration_format, number_format};

/// A cache that is full starts again, so a script that makes endless formatters keeps only so many.
const CAPACITY: usize = 128;

#[derive(Default)]
pub(crate) struct State {
    pub(crate) default_locale: OnceCell<Rc<Tag>>,
    pub(crate) tags: Cache<String, Tag>,
    pub(crate) time_zones: Cache<String, date_time_format::TimeZone>,
    pub(crate) collators: Cache<collator::Settings, collator::Comparer>,
    pub(crate) number_formats: Cache<number_format::Settings, number_format::Formatter>,
    pub(crate) date_time_formats: Cache<date_time_format::Settings, date_time_format::Formatter>,
    pub(crate) duration_formats: Cache<duration_format::Settings, duration_format::Formatter>,
    pub(crate) locale_compare: Shortcut<collator::Comparer>,
    pub(crate) number_to_locale_string: Shortcut<number_format::Formatter>,
    /// One for each of `Date`'s three methods.
    pub(crate) date_to_locale_string: [Shortcut<date_time_format::Formatter>; 3],
    /// %Intl%.[[FallbackSymbol]], once it is needed.
    pub(crate) fallback_symbol: Field<Option<Gc<Symbol>>>,
}

minijs_object::payload!(State, "Intl", { fallback_symbol });

impl State {
    #[inline]
    pub(crate) fn of(vm: &mut Vm) -> Gc<Boxed<Self>> {
        vm.realm().extension(vm)
    }
}

pub(crate) struct Cache<K, V>(RefCell<FxHashMap<K, Rc<V>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Hash + Eq + Clone, V> Cache<K, V> {
    pub(crate) fn get_or_make(&self, key: K, make: impl FnOnce(K) -> V) -> Rc<V> {
        self.get(&key).unwrap_or_else(|| self.insert(key.clone(), make(key)))
    }

    pub(crate) fn get(&self, key: &K) -> Option<Rc<V>> {
        self.0.borrow().get(key).cloned()
    }

    pub(crate) fn insert(&self, key: K, value: V) -> Rc<V> {
        let value = Rc::new(value);
        let mut entries = self.0.borrow_mut();
        if entries.len() >= CAPACITY {
            entries.clear();
        }
        entries.insert(key, Rc::clone(&value));
        value
    }
}

/// The formatters of a method's calls with no options, which nothing can observe being made.
pub(crate) struct Shortcut<V> {
    default: OnceCell<Rc<V>>,
    /// The last one for a locale that was given as a string.
    last: RefCell<Option<(String, Rc<V>)>>,
}

impl<V> Default for Shortcut<V> {
    fn default() -> Self {
        Self { default: OnceCell::new(), last: RefCell::new(None) }
    }
}

impl<V> Shortcut<V> {
    /// What a call with no arguments has made.
    pub(crate) fn default_formatter(&self) -> Option<&V> {
        self.default.get().map(Rc::as_ref)
    }

    #[inline]
    pub(crate) fn get(
        &self,
        vm: &mut Vm,
        locales: Value,
        options: Value,
        make: impl Fn(&mut Vm, Value, Value) -> JsResult<Rc<V>>,
    ) -> JsResult<Rc<V>> {
        if options.is_undefined() && locales.is_undefined() {
            if let Some(known) = self.default.get() {
                return Ok(Rc::clone(known));
            }
            let made = make(vm, locales, options)?;
            return Ok(Rc::clone(self.default.get_or_init(|| made)));
        }
        let Some(tag) = locales.as_string().filter(|_| options.is_undefined()) else {
            return make(vm, locales, options);
        };
        let tag = tag.try_flat(vm)?;
        if let Some((known_tag, known)) = &*self.last.borrow()
            && tag.chars() == known_tag.as_str()
        {
            return Ok(Rc::clone(known));
        }
        let made = make(vm, locales, options)?;
        self.last.replace(Some((tag.chars().to_rust_string(), Rc::clone(&made))));
        Ok(made)
    }
}
