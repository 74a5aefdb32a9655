//! Objects of classes that are defined outside this crate, and cells of plain Rust data.
//!
//! ```text
//! struct WeakRef { target: Weak<Header> }
//! payload!(WeakRef, "WeakRef", { target });
//!
//! let instance = vm.new_payload(prototype, WeakRef { .. });
//! let instance = args.this().this_payload::<WeakRef>(vm, "WeakRef.prototype.deref")?;
//! instance.target.set(instance, None);
//! ```

use std::ops::Deref;

use minijs_heap::{Gc, Header, HeapCell, Survivors, Trace, Tracer};

use super::{ElementsKind, Object};
use crate::{CellType, JsResult, Kind, Value, Vm};

/// Rust data that lives in a cell. Implement it with [`payload!`](crate::payload).
pub trait Payload: Trace + Sized + 'static {
    /// A `static` of its own, whose address stands for the type.
    fn class() -> &'static PayloadClass;
}

/// What the engine knows about one [`Payload`] type.
pub struct PayloadClass {
    pub name: &'static str,
    type_id: std::any::TypeId,
    trace: unsafe fn(Gc<Header>, usize, &mut Tracer),
    sweep: Option<fn(Value, &Survivors)>,
}

impl PayloadClass {
    /// `sweep` is called after each collection that traced an object with this data, to drop its dead entries.
    pub const fn of<T: Payload>(name: &'static str, sweep: Option<fn(Value, &Survivors)>) -> Self {
        unsafe fn trace<T: Trace>(cell: Gc<Header>, offset: usize, tracer: &mut Tracer) {
            // SAFETY: the caller passes a cell of this class, and the offset of its data.
            unsafe { &*((cell.address() + offset) as *const T) }.trace(tracer);
        }
        Self { name, type_id: std::any::TypeId::of::<T>(), trace: trace::<T>, sweep }
    }
}

#[inline(always)]
fn class_of<T: Payload>() -> &'static PayloadClass {
    assert!(T::class().type_id == std::any::TypeId::of::<T>(), "the class of another type");
    T::class()
}

/// Implements [`Payload`]. With a list of the fields that hold pointers, it implements `Trace` too. Data that has weak
/// tables implements `Trace` itself, and names a `fn(&Self, &Survivors)`.
#[macro_export]
macro_rules! payload {
    ($type:ty, $name:expr, { $($field:tt),* $(,)? }) => {
        minijs_heap::trace_fields!($type { $($field),* });
        $crate::payload!($type, $name);
    };
    ($type:ty, $name:expr) => {
        $crate::payload!(@class $type, $name, None);
    };
    ($type:ty, $name:expr, sweep = $sweep:expr) => {
        $crate::payload!(@class $type, $name, Some(|cell, survivors| {
            cell.payload::<$type>().inspect(|instance| $sweep(&***instance, survivors));
        }));
    };
    (@class $type:ty, $name:expr, $sweep:expr) => {
        impl $crate::Payload for $type {
            #[inline(always)]
            fn class() -> &'static $crate::PayloadClass {
                static CLASS: $crate::PayloadClass = $crate::PayloadClass::of::<$type>($name, $sweep);
                &CLASS
            }
        }
    };
}

/// An ordinary object with Rust data in it, to which it dereferences. It is the owner of the data's fields.
#[repr(C)]
pub struct Instance<T> {
    object: Object,
    pub(crate) class: &'static PayloadClass,
    pub(crate) data: T,
}

/// A cell with Rust data in it that programs never see, though it fits in a [`Value`].
#[repr(C)]
pub struct Boxed<T> {
    header: Header,
    class: &'static PayloadClass,
    data: T,
}

macro_rules! data_cell {
    ($cell:ident, $kind:path, $trace:ident) => {
        // SAFETY: it is `repr(C)`, starts with a header, and is only made in the heap.
        unsafe impl<T> HeapCell for $cell<T> {}

        // SAFETY: every cell of the kind has this layout with no data.
        unsafe impl CellType for $cell<()> {
            #[inline(always)]
            fn has_kind(kind: Kind) -> bool {
                kind == $kind
            }
        }

        impl<T> Deref for $cell<T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.data
            }
        }

        impl<T: Payload> $cell<T> {
            #[inline(always)]
            pub fn to_value(&self) -> Value {
                Gc::from_ref(self).into()
            }

            #[inline(always)]
            fn from_value(value: Value) -> Option<Gc<Self>> {
                let cell = value.downcast::<$cell<()>>().filter(|cell| std::ptr::eq(cell.class, class_of::<T>()))?;
                // SAFETY: only a cell made from a `T` has its class.
                Some(unsafe { cell.cast() })
            }
        }

        pub(crate) fn $trace(cell: Gc<$cell<()>>, tracer: &mut Tracer) {
            // SAFETY: the class is that of the data, which is at one offset since its alignment is at most 8.
            unsafe { (cell.class.trace)(cell.erase(), size_of::<$cell<()>>(), tracer) }
        }
    };
}
data_cell!(Instance, Kind::Payload, trace_instance);
data_cell!(Boxed, Kind::Boxed, trace_boxed);

pub(crate) fn sweep_instance(cell: Gc<Instance<()>>, survivors: &Survivors) {
    cell.class.sweep.inspect(|sweep| sweep(cell.into(), survivors));
}

impl<T> Instance<T> {
    #[inline(always)]
    pub fn object(&self) -> Gc<Object> {
        self.object.gc()
    }

    pub(crate) fn trace_object(cell: Gc<Instance<()>>, tracer: &mut Tracer) {
        cell.object.trace(tracer);
        trace_instance(cell, tracer);
        if cell.class.sweep.is_some() {
            tracer.sweep_later(cell);
        }
    }
}

impl<T: Payload> Boxed<T> {
    /// See [`Vm::allocate`] about pointers that `data` holds in Rust's heap.
    #[inline(always)]
    pub fn new(vm: &mut Vm, data: T) -> Gc<Self> {
        vm.allocate(Self { header: Kind::Boxed.header(), class: class_of::<T>(), data })
    }
}

impl Vm {
    /// A new object that holds `data`. See [`Vm::allocate`] about pointers that `data` holds in Rust's heap.
    #[inline(always)]
    pub fn new_payload<T: Payload>(&mut self, prototype: Gc<Object>, data: T) -> Gc<Instance<T>> {
        let shape = crate::Shape::root(self, Some(prototype), Kind::Payload, 0);
        let base = Object::base(shape, ElementsKind::HOLEY_ANY, 0);
        self.allocate_object_sized(base, 0, |object| Instance { object, class: class_of::<T>(), data })
    }

    /// Like [`Vm::new_payload`], for a tree shape of that kind, with a value for each of its one or more properties.
    #[inline(always)]
    pub fn new_payload_of_shape<T: Payload>(
        &mut self,
        shape: Gc<crate::Shape>,
        values: &[Value],
        data: T,
    ) -> Gc<Instance<T>> {
        assert!(shape.kind() == Kind::Payload && !values.is_empty() && values.len() == shape.count() as usize);
        let store = self.allocate_store(shape.out_of_line_capacity() as usize * size_of::<Value>()).cast::<Value>();
        let base = Object::base(shape, ElementsKind::HOLEY_ANY, 0);
        let instance = self.allocate_object_sized(base, 0, |object| Instance { object, class: class_of::<T>(), data });
        // SAFETY: the store was just made with room for them, and a payload has no in-object slots.
        unsafe { std::ptr::copy_nonoverlapping(values.as_ptr(), store, values.len()) };
        instance.object.slots.set(store.cast());
        instance
    }
}

impl Value {
    /// This value if it is an object that holds a `T`.
    #[inline(always)]
    pub fn payload<T: Payload>(self) -> Option<Gc<Instance<T>>> {
        Instance::from_value(self)
    }

    /// The receiver of the method at `path` as an object that holds a `T`, or else the usual TypeError.
    #[inline(always)]
    pub fn this_payload<T: Payload>(self, vm: &mut Vm, path: &str) -> JsResult<Gc<Instance<T>>> {
        self.payload().ok_or_else(|| vm.incompatible_receiver(path, self))
    }

    /// This value if it is a [`Boxed`] `T`.
    #[inline(always)]
    pub fn boxed<T: Payload>(self) -> Option<Gc<Boxed<T>>> {
        Boxed::from_value(self)
    }
}

impl Object {
    /// This object if it holds a `T`.
    #[inline(always)]
    pub fn payload<T: Payload>(&self) -> Option<Gc<Instance<T>>> {
        self.value().payload()
    }

    /// The class of the data that it holds, if it holds any.
    #[inline]
    pub fn payload_class(&self) -> Option<&'static PayloadClass> {
        self.downcast::<Instance<()>>().map(|instance| instance.class)
    }
}
