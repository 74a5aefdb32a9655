//! What a realm's regular expressions share, and the one way into the matcher.

use std::cell::{RefCell, RefMut};
use std::ops::Deref;

use minijs_object::{
    Attributes, Boxed, Chars, Field, Flat, Gc, Intrinsic, JsResult, JsString, Kind, Realm, Shape, Vm, payload,
};
use minijs_regexp::{Abort, Captures, Input, Limits, Matcher};

use super::Pattern;
use super::pattern::PatternCache;

/// The backtracking stack may take this much without asking the heap.
const FREE_STACK_BYTES: usize = 1 << 20;
const MAX_STACK_BYTES: usize = 256 << 20;

pub(super) struct State {
    realm: Gc<Realm>,
    /// Of a RegExp object as it is made.
    pub regexp_shape: Gc<Shape>,
    /// Of an array with `index`, `input` and `groups`.
    pub result_shape: Gc<Shape>,
    pub cache: PatternCache,
    pub matcher: RefCell<Matcher>,
    /// The text of the matcher's latest match.
    pub last_subject: Field<Gc<JsString>>,
    /// What a program has assigned to `RegExp.input` since then.
    pub assigned_input: Field<Option<Gc<JsString>>>,
}

payload!(State, "RegExpState", { realm, regexp_shape, result_shape, cache, last_subject, assigned_input });

pub(super) type StateCell = Gc<Boxed<State>>;

/// The [`Captures::positions`] of the latest match. No JavaScript may run while they are on loan.
pub(super) struct Found<'a>(RefMut<'a, Matcher>);

impl Found<'_> {
    #[inline(always)]
    pub fn captures(&self) -> Captures<'_> {
        self.0.latest_match()
    }
}

impl Deref for Found<'_> {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        self.captures().positions()
    }
}

impl State {
    /// The running realm's, which is nearly always the one that `pattern` was made in.
    #[inline(always)]
    pub fn for_pattern(vm: &mut Vm, pattern: &Pattern) -> StateCell {
        Self::of_running_realm(vm, pattern).unwrap_or_else(|| Self::get(vm))
    }

    /// That of `pattern`, if it was made in the running realm.
    #[inline(always)]
    pub fn of_running_realm(vm: &Vm, pattern: &Pattern) -> Option<StateCell> {
        (pattern.state.realm == vm.realm()).then_some(pattern.state)
    }

    /// The running realm's.
    #[inline(never)]
    pub fn get(vm: &mut Vm) -> StateCell {
        vm.realm().extension_with(vm, Self::new)
    }

    #[cold]
    fn new(vm: &mut Vm) -> Self {
        let prototype = vm.intrinsic(Intrinsic::RegExpPrototype);
        let root = Shape::root(vm, Some(prototype), Kind::Payload, 0);
        let regexp_shape = root.with_property(vm, vm.names.last_index, Attributes::WRITABLE);
        regexp_shape.note_field_changed(vm);
        let keys = [vm.names.index, vm.names.input, vm.names.groups];
        let array_prototype = vm.intrinsic(Intrinsic::ArrayPrototype);
        let root = Shape::root(vm, Some(array_prototype), Kind::Array, keys.len() as u32);
        let result_shape = keys.into_iter().fold(root, |shape, key| shape.with_property(vm, key, Attributes::DEFAULT));
        // A shortcut may not invalidate code, as widening a field could.
        regexp_shape.forget_field_types(vm);
        result_shape.forget_field_types(vm);
        let mut matcher = Matcher::default();
        if let Some(arena) = &vm.builtins.regexp_code {
            matcher.enable_machine_code(arena.clone(), Matcher::USUAL_THRESHOLD);
        }
        Self {
            realm: vm.realm(),
            regexp_shape,
            result_shape,
            cache: PatternCache::default(),
            matcher: RefCell::new(matcher),
            last_subject: Field::new(vm.empty_string()),
            assigned_input: Field::default(),
        }
    }

    /// Finds a match from `start`, and records it as the latest.
    #[inline(always)]
    pub fn search<'a>(
        state: &'a StateCell,
        vm: &mut Vm,
        pattern: &Pattern,
        subject: &Flat,
        start: usize,
    ) -> JsResult<Option<Found<'a>>> {
        let input = match subject.chars() {
            Chars::Latin1(bytes) => Input::Latin1(bytes),
            Chars::Utf16(units) => Input::Utf16(units),
        };
        let mut matcher = state.matcher.borrow_mut();
        let mut stack_bytes = FREE_STACK_BYTES;
        loop {
            match matcher.search(&pattern.regex, input, start, &Limits { stop: vm.termination_flag(), stack_bytes }) {
                Ok(Some(_)) => break,
                Ok(None) => return Ok(None),
                Err(abort) => stack_bytes = prepare_retry(vm, abort, stack_bytes)?,
            }
        }
        state.last_subject.set(*state, subject.string());
        state.assigned_input.set_unbarriered(None);
        Ok(Some(Found(matcher)))
    }
}

/// Throws, or gives the limit of the stack for another try.
#[cold]
fn prepare_retry(vm: &mut Vm, abort: Abort, stack_bytes: usize) -> JsResult<usize> {
    match abort {
        Abort::Stopped => vm.poll_interrupts().map(|()| stack_bytes),
        Abort::StackFull if stack_bytes >= MAX_STACK_BYTES => Err(vm.stack_overflow()),
        Abort::StackFull => vm.check_external_allocation(4 * stack_bytes).map(|()| 4 * stack_bytes),
    }
}
