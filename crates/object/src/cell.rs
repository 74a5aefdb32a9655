//! The kinds of cell, and typed allocation.

use std::mem::needs_drop;

use minijs_heap::{Field, Gc, Header, HeapCell, Trace, Tracer};

use crate::{JsResult, Value, Vm};

/// What a cell is. Objects come last, and functions last among them, so that each test is one comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Kind {
    String,
    Symbol,
    BigInt,

    /// An object's out-of-line slots or its elements, which the object traces.
    Store,
    /// Memory that another cell owns and traces. Unlike a store, it is not scanned when a stack points into it.
    Bytes,
    ValueArray,
    SparseElements,
    Shape,
    Accessor,
    PropertyCell,
    Watchpoint,
    Context,
    Realm,
    Template,
    ConstructorData,
    Feedback,
    Code,
    Module,
    /// Rust data of any type: see [`crate::Boxed`].
    Boxed,

    Ordinary,
    Error,
    /// An arguments object that is not mapped.
    Arguments,
    Array,
    Global,
    /// A Boolean, Number, Symbol or BigInt object.
    Wrapper,
    Promise,
    /// A generator or async generator, or the state of an async function, which programs never see.
    Coroutine,
    /// An object of a class that is defined elsewhere: see [`crate::Instance`].
    Payload,
    ArrayBuffer,
    DataView,

    StringWrapper,
    MappedArguments,
    TypedArray,
    Namespace,
    Opaque,
    Proxy,

    BoundFunction,
    NativeFunction,
    Closure,
}

impl Kind {
    pub const FIRST_OBJECT: Self = Self::Ordinary;
    pub const FIRST_FUNCTION: Self = Self::BoundFunction;

    #[inline(always)]
    pub fn of(header: &Header) -> Self {
        debug_assert!(header.kind <= Self::Closure as u8, "a freed cell is in use");
        // SAFETY: every header in an engine's heap was made from a `Kind`.
        unsafe { std::mem::transmute(header.kind) }
    }

    /// The header of a new cell of this kind that uses no other part of it.
    #[inline(always)]
    pub const fn header(self) -> Header {
        Header::new(0, self as u8, 0, 0)
    }

    /// Whether objects of this kind have internal methods of their own. The ordinary ones know about arrays.
    #[inline(always)]
    pub fn is_exotic(self) -> bool {
        (Self::StringWrapper..=Self::Proxy).contains(&self)
    }

    /// Whether objects of this kind have no fields, and so can have in-object slots.
    #[inline(always)]
    pub fn has_inline_slots(self) -> bool {
        (Self::Ordinary..=Self::Array).contains(&self)
    }
}

/// A type of cell that can be told by its kind. Implement it with `cell_type!`.
///
/// # Safety
/// Every cell whose kind `has_kind` accepts starts with a `Self`.
pub unsafe trait CellType: HeapCell {
    fn has_kind(kind: Kind) -> bool;
}

/// Declares that a `#[repr(C)]` struct, which starts with a `Header` or an `Object`, is the layout of some kinds.
/// That is an unchecked promise which `forbid(unsafe_code)` would not see, so other crates may not make it.
macro_rules! cell_type {
    ($type:ty, $kinds:pat) => {
        // SAFETY: the macro's user states that the type is laid out as a cell.
        unsafe impl minijs_heap::HeapCell for $type {}

        // SAFETY: the macro's user states that these kinds have this layout.
        unsafe impl $crate::CellType for $type {
            #[inline(always)]
            fn has_kind(kind: $crate::Kind) -> bool {
                matches!(kind, $kinds)
            }
        }

        impl $type {
            /// The pointer to this cell.
            #[allow(dead_code, reason = "not every private type of cell needs it")]
            #[inline(always)]
            pub fn gc(&self) -> minijs_heap::Gc<Self> {
                minijs_heap::Gc::from_ref(self)
            }
        }
    };
}
pub(crate) use cell_type;

/// The values that follow a cell's fixed part.
///
/// # Safety
/// The cell was allocated with at least `count` of them, and they are initialized before they are read.
#[inline(always)]
pub unsafe fn trailing_values<T: HeapCell>(cell: &T, count: usize) -> &[Field<Value>] {
    let start = Gc::from_ref(cell).address() + size_of::<T>();
    // SAFETY: by the caller's promise.
    unsafe { std::slice::from_raw_parts(start as *const Field<Value>, count) }
}

impl Vm {
    /// Moves `cell` into the heap, with a destructor if it needs one. This may collect first, and a pointer that
    /// `cell` holds in Rust's heap (in a `Vec`, say) is not seen by that collection.
    #[inline(always)]
    pub fn allocate<T: HeapCell>(&mut self, cell: T) -> Gc<T> {
        self.allocate_sized(cell, size_of::<T>())
    }

    /// Like [`Vm::allocate`], with uninitialized room after the cell to make `size` bytes in all.
    #[inline(always)]
    pub(crate) fn allocate_sized<T: HeapCell>(&mut self, cell: T, size: usize) -> Gc<T> {
        self.allocate_with(size, || cell)
    }

    /// Takes `size` bytes, and only then builds the cell that starts them.
    #[inline(always)]
    pub(crate) fn allocate_with<T: HeapCell>(&mut self, size: usize, build: impl FnOnce() -> T) -> Gc<T> {
        const { assert!(align_of::<T>() == 8) };
        debug_assert!(size >= size_of::<T>());
        let memory = self.heap.try_allocate(size).unwrap_or_else(|| self.allocate_slowly(size));
        // SAFETY: the memory is new, aligned and large enough, and no cell's destructor looks at another cell.
        unsafe {
            memory.cast::<T>().write(build());
            let cell = Gc::from_address(memory.as_ptr() as usize);
            if needs_drop::<T>() {
                self.heap.register_destructor(cell);
            }
            cell
        }
    }

    /// Like [`Vm::allocate`], with `count` trailing values, each given by `value`, which must not allocate.
    #[inline(always)]
    pub(crate) fn allocate_with_values<T: HeapCell>(
        &mut self,
        cell: T,
        count: usize,
        mut value: impl FnMut(usize) -> Value,
    ) -> Gc<T> {
        let cell = self.allocate_sized(cell, size_of::<T>() + count * size_of::<Value>());
        // SAFETY: there is room for them, and they are only written here.
        for (index, field) in unsafe { trailing_values(&*cell, count) }.iter().enumerate() {
            field.set_unbarriered(value(index));
        }
        cell
    }
}

/// A fixed number of values, for the engine's own use. The header's word is the length.
#[repr(C)]
pub struct ValueArray {
    header: Header,
}

cell_type!(ValueArray, Kind::ValueArray);

impl ValueArray {
    /// An array whose items are given by `value`, which must not allocate.
    pub fn from_fn(vm: &mut Vm, length: usize, value: impl FnMut(usize) -> Value) -> Gc<Self> {
        let header = Header::new(u32::try_from(length).expect("a bounded length"), Kind::ValueArray as u8, 0, 0);
        vm.allocate_with_values(Self { header }, length, value)
    }

    /// [`ValueArray::from_fn`] for a length that a script controls.
    pub fn try_from_fn(vm: &mut Vm, length: usize, mut value: impl FnMut(usize) -> Value) -> JsResult<Gc<Self>> {
        vm.check_allocation(length * size_of::<Value>())?;
        let header = Header::new(0, Kind::ValueArray as u8, 0, 0);
        let array = vm.allocate_sized(Self { header }, size_of::<Self>() + length * size_of::<Value>());
        // SAFETY: there is room for them, and the length covers only those that have been written.
        let fields = unsafe { trailing_values(&*array, length) };
        vm.in_pieces_from(length, false, |_, piece| {
            piece.clone().for_each(|index| fields[index].set_unbarriered(value(index)));
            array.header.word.set(piece.end as u32);
        })?;
        Ok(array)
    }

    /// A copy of `values`, which something else keeps alive meanwhile.
    pub fn new(vm: &mut Vm, values: &[Value]) -> Gc<Self> {
        Self::from_fn(vm, values.len(), |index| values[index])
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.header.word.get() as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn fields(&self) -> &[Field<Value>] {
        // SAFETY: `from_fn` wrote this many.
        unsafe { trailing_values(self, self.len()) }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        self.fields()[index].get()
    }

    #[inline(always)]
    pub fn set(&self, index: usize, value: Value) {
        self.fields()[index].set(self, value);
    }

    /// An array of its items, of which there are too few to ask whether the heap has room.
    #[inline]
    pub fn to_array(&self, vm: &mut Vm) -> Gc<crate::Object> {
        // SAFETY: a field is laid out as its value, and nothing writes one while the array is made.
        let array = vm.array_from(unsafe { std::slice::from_raw_parts(self.fields().as_ptr().cast(), self.len()) });
        self.gc().keep_alive();
        array
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> + '_ {
        self.fields().iter().map(Field::get)
    }
}

impl Trace for ValueArray {
    fn trace(&self, tracer: &mut Tracer) {
        self.fields().trace(tracer);
    }
}
