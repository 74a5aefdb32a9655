//! The [`Trace`] trait, and its implementations for the standard containers.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use crate::release::release_list;
use crate::{Gc, Tracer};

/// Data that may hold pointers to cells.
pub trait Trace {
    /// Reports every pointer in `self`.
    fn trace(&self, tracer: &mut Tracer);

    /// False only when storing this value needs no write barrier.
    #[inline(always)]
    fn may_hold_cell(&self) -> bool {
        true
    }

    /// Drops what a [`Rooted`](crate::Rooted) held.
    #[inline]
    fn release(self)
    where
        Self: Sized,
    {
    }
}

/// Implements [`Trace`] for a struct, given the fields that hold pointers: `trace_fields!(Pair { left, right });`.
#[macro_export]
macro_rules! trace_fields {
    ($type:ty { $($field:tt),* $(,)? }) => {
        impl $crate::Trace for $type {
            #[inline]
            fn trace(&self, _tracer: &mut $crate::Tracer) {
                $($crate::Trace::trace(&self.$field, _tracer);)*
            }
        }
    };
}

macro_rules! trace_nothing {
    ($($type:ty),*) => { $(trace_fields!($type {});)* };
}

trace_nothing!((), bool, u8, u16, u32, u64, usize, i32, i64, f64, String, str);

macro_rules! trace_items {
    ($([$($parameter:tt)*] $type:ty),* $(,)?) => {$(
        impl<T: Trace, $($parameter)*> Trace for $type {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                tracer.count_work(self.len());
                self.iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}

trace_items!([] VecDeque<T>, [const N: usize] [T; N], [S] HashSet<T, S>);

impl<T: Trace> Trace for [T] {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace_list(self);
    }
}

impl<T: Trace> Trace for Vec<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace_list(self);
    }

    #[inline]
    fn release(self) {
        release_list(self);
    }
}

impl<T> Trace for Gc<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(*self);
    }
}

impl<T: Trace> Trace for Option<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(value) = self {
            value.trace(tracer);
        }
    }

    #[inline(always)]
    fn may_hold_cell(&self) -> bool {
        self.as_ref().is_some_and(T::may_hold_cell)
    }
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, tracer: &mut Tracer) {
        T::trace(self, tracer);
    }
}

impl<T: Trace + ?Sized> Trace for Rc<T> {
    fn trace(&self, tracer: &mut Tracer) {
        T::trace(self, tracer);
    }
}

impl<T: Trace + Copy> Trace for Cell<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

impl<T: Trace> Trace for OnceCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(value) = self.get() {
            value.trace(tracer);
        }
    }
}

impl<T: Trace + ?Sized> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: a borrower is suspended in an allocation while the collector runs, and tracing only reads.
        unsafe { &*self.as_ptr() }.trace(tracer);
    }
}

impl<K: Trace, V: Trace, S> Trace for HashMap<K, V, S> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.count_work(2 * self.len());
        for (key, value) in self {
            key.trace(tracer);
            value.trace(tracer);
        }
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}

impl<A: Trace, B: Trace, C: Trace> Trace for (A, B, C) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
        self.2.trace(tracer);
    }
}
