//! Facts about one realm's built-in objects, on which fast paths rest.
//!
//! Each says that some lookups still find what they found in the new realm. Any change to one of those properties fires
//! the fact's watchpoint. That does not end the fact for good: the next users look again, and if all is as it was, as
//! after `Object.freeze` or after a mock has been taken away, the fact gets a new watchpoint.

use std::cell::Cell;

use minijs_heap::{Field, Gc, trace_fields};

use super::instantiate::member_key;
use super::{Intrinsic, Realm};
use crate::{Accessor, NativeFunction, Object, PropertyKey, Value, Vm, Watchpoint};

/// The most users that are told no between two looks at a fact.
const MAX_PATIENCE: u32 = 1 << 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pristine {
    /// `Array.prototype[Symbol.iterator]` and the array iterator's `next` are the originals, and it has no `return`.
    ArrayIteration,
    /// `Array.prototype.constructor` and `Array[Symbol.species]`.
    ArraySpecies,
    /// `Promise.prototype`'s `then` and `constructor`, and `Promise`'s `resolve` and species.
    Promise,
    /// `RegExp.prototype.exec`.
    RegExpExec,
    /// That, and `RegExp.prototype`'s flag getters, symbol methods and `constructor`, and the species.
    RegExp,
}

/// What a lookup must find.
#[derive(Clone, Copy)]
enum Original {
    /// The holder's own method or getter.
    Member,
    Intrinsic(Intrinsic),
    Nothing,
}

const REGEXP_MEMBERS: &[&str] = &[
    "exec",
    "flags",
    "dotAll",
    "global",
    "hasIndices",
    "ignoreCase",
    "multiline",
    "sticky",
    "unicode",
    "unicodeSets",
    "[Symbol.match]",
    "[Symbol.matchAll]",
    "[Symbol.replace]",
    "[Symbol.search]",
    "[Symbol.split]",
];

impl Pristine {
    const ALL: [Self; 5] = [Self::ArrayIteration, Self::ArraySpecies, Self::Promise, Self::RegExpExec, Self::RegExp];

    /// The lookups that the fact stands for: where each starts, its keys, and what they must find.
    fn lookups(self) -> &'static [(Intrinsic, &'static [&'static str], Original)] {
        use Intrinsic::*;
        match self {
            Self::ArrayIteration => &[
                (ArrayPrototype, &["[Symbol.iterator]"], Original::Intrinsic(ArrayPrototypeValues)),
                (ArrayIteratorPrototype, &["next"], Original::Member),
                (ArrayIteratorPrototype, &["return"], Original::Nothing),
                // The array iterator's prototype may not have been made yet, but would inherit from these.
                (IteratorPrototype, &["return"], Original::Nothing),
                (ObjectPrototype, &["return"], Original::Nothing),
            ],
            Self::ArraySpecies => &[
                (ArrayPrototype, &["constructor"], Original::Intrinsic(Array)),
                (Array, &["[Symbol.species]"], Original::Member),
            ],
            Self::Promise => &[
                (PromisePrototype, &["constructor"], Original::Intrinsic(Promise)),
                (PromisePrototype, &["then"], Original::Member),
                (Promise, &["resolve", "[Symbol.species]"], Original::Member),
            ],
            Self::RegExpExec => &[(RegExpPrototype, &["exec"], Original::Member)],
            Self::RegExp => &[
                (RegExpPrototype, &["constructor"], Original::Intrinsic(RegExp)),
                (RegExpPrototype, REGEXP_MEMBERS, Original::Member),
                (RegExp, &["[Symbol.species]"], Original::Member),
            ],
        }
    }
}

/// How one fact stands.
#[derive(Default)]
pub(super) struct Fact {
    watchpoint: Field<Option<Gc<Watchpoint>>>,
    /// How many more users are told no before one looks again, and how many the next time.
    countdown: Cell<u32>,
    patience: Cell<u32>,
}

trace_fields!(Fact { watchpoint });

pub(super) type Facts = [Fact; Pristine::ALL.len()];

impl Realm {
    pub(super) fn create_facts(&self, vm: &mut Vm) {
        for fact in &self.facts {
            fact.watchpoint.set(self, Some(Watchpoint::new(vm)));
        }
    }

    #[inline(always)]
    fn valid_watchpoint(&self, which: Pristine) -> Option<Gc<Watchpoint>> {
        self.facts[which as usize].watchpoint.get().filter(|watchpoint| watchpoint.is_valid())
    }

    /// A watchpoint on the fact, if it holds.
    pub fn watch_pristine(&self, vm: &mut Vm, which: Pristine) -> Option<Gc<Watchpoint>> {
        self.valid_watchpoint(which).or_else(|| self.restore(vm, which))
    }

    /// Makes the facts depend on a built-in object that has just been made.
    pub(super) fn watch_new_intrinsic(&self, vm: &mut Vm, id: Intrinsic) {
        for which in Pristine::ALL {
            let Some(watchpoint) = self.valid_watchpoint(which) else { continue };
            for &(_, keys, _) in which.lookups().iter().filter(|&&(holder, ..)| holder == id) {
                let holder = self.intrinsic(vm, id);
                watch_lookups(vm, holder, keys, watchpoint);
            }
        }
    }

    /// Looks again now and then, ever more rarely, so that a program which keeps changing a built-in pays little.
    #[cold]
    fn reconsider(&self, vm: &mut Vm, which: Pristine) -> bool {
        let fact = &self.facts[which as usize];
        if let Some(left) = fact.countdown.get().checked_sub(1) {
            fact.countdown.set(left);
            return false;
        }
        fact.countdown.set(fact.patience.get());
        fact.patience.set((2 * fact.patience.get() + 1).min(MAX_PATIENCE));
        self.restore(vm, which).is_some()
    }

    /// Gives the fact a new watchpoint if it is true.
    fn restore(&self, vm: &mut Vm, which: Pristine) -> Option<Gc<Watchpoint>> {
        for &(id, keys, original) in which.lookups() {
            if !keys.iter().all(|key| self.finds_original(vm, id, key, original)) {
                return None;
            }
        }
        let watchpoint = Watchpoint::new(vm);
        for &(id, keys, _) in which.lookups() {
            if let Some(holder) = self.existing_intrinsic(id) {
                watch_lookups(vm, holder, keys, watchpoint);
            }
        }
        self.facts[which as usize].watchpoint.set(self, Some(watchpoint));
        self.valid_watchpoint(which)
    }

    fn finds_original(&self, vm: &mut Vm, id: Intrinsic, name: &str, original: Original) -> bool {
        let Some(holder) = self.existing_intrinsic(id) else { return true };
        let key = member_key(vm, name);
        let found = own_value_or_getter(holder, key);
        match original {
            Original::Nothing => holder.prototype_chain().all(|link| link.shape().lookup(key).is_none()),
            Original::Intrinsic(id) => found == Some((self.intrinsic(vm, id).into(), false)),
            Original::Member => found.is_some_and(|(value, is_getter)| {
                let native = vm.original_member(id, name);
                let is_it =
                    |function: Gc<NativeFunction>| std::ptr::eq(function.native, native) && function.realm == self.gc();
                value.downcast().is_some_and(is_it) && is_getter == (native.role == crate::NativeRole::Getter)
            }),
        }
    }
}

/// An own property's value or getter, and whether it is a getter.
fn own_value_or_getter(holder: Gc<Object>, key: PropertyKey) -> Option<(Value, bool)> {
    let value = holder.slot(holder.shape().lookup(key)?.index);
    Some(value.downcast::<Accessor>().map_or((value, false), |pair| (pair.getter, true)))
}

/// Has `watchpoint` fire when one of the lookups changes, and at once if one cannot be watched.
fn watch_lookups(vm: &mut Vm, holder: Gc<Object>, names: &[&str], watchpoint: Gc<Watchpoint>) {
    for name in names {
        let key = member_key(vm, name);
        holder.forget_writes(vm, key);
        match holder.watch_lookup(vm, key) {
            Some((_, lookup)) => lookup.add_dependent(watchpoint),
            None => watchpoint.fire(vm),
        }
    }
}

impl Vm {
    /// Whether a fact is known to hold in the running realm.
    #[inline(always)]
    pub fn is_pristine(&mut self, which: Pristine) -> bool {
        let realm = self.realm();
        realm.valid_watchpoint(which).is_some() || realm.reconsider(self, which)
    }

    /// [`Vm::is_pristine`] for a shortcut, which may not look again, since that can give a prototype another shape.
    #[inline]
    pub fn is_known_pristine(&self, which: Pristine) -> bool {
        self.realm().valid_watchpoint(which).is_some()
    }
}
