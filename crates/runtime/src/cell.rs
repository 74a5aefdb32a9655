//! The kinds of cell whose layouts this crate defines.

use minijs_heap::{Gc, Header, HeapCell, Trace, Tracer};
use minijs_object::{CellType, Kind, Value};

use crate::{Coroutine, Module, Promise};

macro_rules! cell_types {
    ($($type:ident),*) => {
        $(
            // SAFETY: the type is `repr(C)`, starts with a header or an object, and is only made in the heap.
            unsafe impl HeapCell for $type {}

            // SAFETY: only this crate makes cells of the kind, and each from this type.
            unsafe impl CellType for $type {
                #[inline(always)]
                fn has_kind(kind: Kind) -> bool {
                    kind == Kind::$type
                }
            }

            impl $type {
                /// The pointer to this cell.
                #[inline(always)]
                pub fn gc(&self) -> Gc<Self> {
                    Gc::from_ref(self)
                }
            }
        )*

        pub(crate) fn trace(cell: Gc<Header>, tracer: &mut Tracer) {
            $(
                if let Some(cell) = Value::from(cell).downcast::<$type>() {
                    return <$type as Trace>::trace(&cell, tracer);
                }
            )*
        }
    };
}

cell_types!(Promise, Coroutine, Module);
