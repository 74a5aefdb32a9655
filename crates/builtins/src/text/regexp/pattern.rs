//! Compiled patterns, which RegExp objects share, and the cache of recent ones.

use std::cell::RefCell;

use minijs_heap::{ExternalBytes, Field};
use minijs_object::{
    Attributes, Boxed, Gc, JsResult, JsString, PropertyKey, Trace, Tracer, Value, ValueArray, Vm, payload,
};
use minijs_regexp::{Flags, Regex};
use rustc_hash::FxHashMap;

use super::{State, StateCell};

/// The cache keeps a pattern until at least this many others have been asked for.
const GENERATION_SIZE: usize = 128;

pub(crate) struct Pattern {
    pub source: Gc<JsString>,
    pub regex: Regex,
    /// Of the realm that made it.
    pub(super) state: StateCell,
    /// The key for each of the regex's names, if it has any.
    name_keys: Option<Gc<ValueArray>>,
    /// What the `source` and `flags` properties give, once they have been read.
    literal_source: Field<Option<Gc<JsString>>>,
    flags_text: Field<Option<Gc<JsString>>>,
    _memory: ExternalBytes,
}

payload!(Pattern, "Pattern", { source, state, name_keys, literal_source, flags_text });

pub(super) type PatternCell = Gc<Boxed<Pattern>>;

impl Pattern {
    /// The pattern with this source and flags, or a SyntaxError.
    pub(super) fn get(vm: &mut Vm, source: Gc<JsString>, flags: Flags) -> JsResult<PatternCell> {
        let (state, source) = (State::get(vm), source.intern(vm));
        let key = (source, flags);
        if let Some(&pattern) = state.cache.recent.borrow().get(&key) {
            return Ok(pattern);
        }
        let older = state.cache.older.borrow().get(&key).copied();
        let pattern = older.map_or_else(|| Self::compile(vm, state, source, flags), Ok)?;
        if state.cache.recent.borrow().len() == GENERATION_SIZE {
            state.cache.older.replace(state.cache.recent.take());
        }
        state.cache.recent.borrow_mut().insert(key, pattern);
        state.erase().barrier();
        Ok(pattern)
    }

    fn compile(vm: &mut Vm, state: StateCell, source: Gc<JsString>, flags: Flags) -> JsResult<PatternCell> {
        let regex = Regex::new(&source.to_utf16(), flags)
            .map_err(|error| vm.syntax_error(format!("Invalid regular expression: /{}/{flags}: {error}", *source)))?;
        let mut keys = vm.new_list();
        for named in regex.names() {
            let key = vm.intern(&named.name);
            keys.push(key.into());
        }
        let name_keys = (!keys.is_empty()).then(|| ValueArray::new(vm, &keys));
        let memory = vm.heap.external_bytes(regex.estimated_bytes());
        Ok(Boxed::new(
            vm,
            Self {
                source,
                regex,
                state,
                name_keys,
                literal_source: Field::default(),
                flags_text: Field::default(),
                _memory: memory,
            },
        ))
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.regex.flags()
    }

    /// The source as a literal would spell it.
    pub(super) fn literal_source(pattern: PatternCell, vm: &mut Vm) -> JsResult<Gc<JsString>> {
        let text =
            pattern.literal_source.get().map_or_else(|| super::escape::literal_source(vm, pattern.source), Ok)?;
        pattern.literal_source.set(pattern, Some(text));
        Ok(text)
    }

    pub(super) fn flags_text(pattern: PatternCell, vm: &mut Vm) -> Gc<JsString> {
        let text = pattern.flags_text.get().unwrap_or_else(|| vm.intern(&pattern.flags().to_string()));
        pattern.flags_text.set(pattern, Some(text));
        text
    }

    #[inline]
    pub fn has_names(&self) -> bool {
        self.name_keys.is_some()
    }

    /// The `groups` of a match, given a value for each group that is `undefined` if the group is unset.
    pub fn groups_object(&self, vm: &mut Vm, values: &[Value]) -> Value {
        let Some(keys) = self.name_keys else { return Value::UNDEFINED };
        let groups = vm.new_object_with_prototype(None);
        for (named, key) in self.regex.names().iter().zip(keys.iter()) {
            let key = PropertyKey::from_value_quickly(key).expect("the names are interned");
            let value = named.groups.iter().find_map(|&group| values[group as usize].defined());
            groups.add(vm, key, value.unwrap_or_default(), Attributes::DEFAULT);
        }
        groups.into()
    }
}

/// By interned source and flags.
type Generation = RefCell<FxHashMap<(Gc<JsString>, Flags), PatternCell>>;

/// When the recent generation is full it becomes the older one, from which patterns are moved back as they are used.
#[derive(Default)]
pub(super) struct PatternCache {
    recent: Generation,
    older: Generation,
}

impl Trace for PatternCache {
    fn trace(&self, tracer: &mut Tracer) {
        for generation in [&self.recent, &self.older] {
            generation.borrow().values().for_each(|pattern| pattern.trace(tracer));
        }
    }
}
