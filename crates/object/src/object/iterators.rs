//! The state of the iterators over arrays and strings. The library defines their methods, and optimized code advances
//! them by itself.

use std::cell::Cell;

use crate::{Field, Gc, JsString, Object, Stepped, Value, Vm, payload};

/// What an iterator over a collection gives for each entry.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Yields {
    Keys,
    Values,
    Entries,
}

impl Yields {
    /// What a quick step gives for an entry.
    #[inline(always)]
    pub fn stepped(self, key: Value, value: Value) -> Stepped {
        match self {
            Self::Keys => Stepped::Value(key),
            Self::Values => Stepped::Value(value),
            Self::Entries => Stepped::Pair(key, value),
        }
    }

    #[inline(always)]
    pub fn select(self, vm: &mut Vm, key: Value, value: Value) -> Value {
        match self {
            Self::Keys => key,
            Self::Values => value,
            Self::Entries => vm.array_from(&[key, value]).into(),
        }
    }
}

/// Goes over an array, a typed array or any other object with a `length`.
pub struct ArrayIterator {
    /// `None` once it has ended.
    pub target: Field<Option<Gc<Object>>>,
    pub index: Cell<u64>,
    pub yields: Yields,
}

payload!(ArrayIterator, "Array Iterator", { target });

pub struct StringIterator {
    pub string: Gc<JsString>,
    /// In code units.
    pub position: Cell<usize>,
}

payload!(StringIterator, "String Iterator", { string });
