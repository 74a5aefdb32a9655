//! The cells that hold global properties, script-level `let`s and module bindings.

use std::cell::Cell;

use minijs_heap::{Field, Gc, Header, trace_fields};

use crate::watchpoint::LazyWatchpoint;
use crate::{Intrinsic, Kind, Realm, Value, Vm, Watchpoint, cell_type};

/// What a cell has held. It only ever moves down this list, and each move fires the cell's watchpoint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum CellState {
    /// Only the hole or `undefined` that it was declared with.
    Declared,
    /// One value since then.
    Constant,
    Int32,
    Number,
    String,
    Object,
    Mutable,
}

impl CellState {
    fn type_of(value: Value) -> Self {
        match value.kind() {
            Some(Kind::String) => Self::String,
            Some(kind) if kind >= Kind::FIRST_OBJECT => Self::Object,
            _ if value.is_int32() => Self::Int32,
            _ if value.is_number() => Self::Number,
            _ => Self::Mutable,
        }
    }

    fn after_store(self, old: Value, new: Value) -> Self {
        let held = match self {
            Self::Declared | Self::Constant if old == new => return self,
            Self::Declared => return Self::Constant,
            Self::Constant => Self::type_of(old),
            _ => self,
        };
        match (held, Self::type_of(new)) {
            (held, stored) if held == stored => held,
            (Self::Int32, Self::Number) | (Self::Number, Self::Int32) => Self::Number,
            _ => Self::Mutable,
        }
    }
}

/// A variable that code can refer to directly. The hole means that it is uninitialized, or no longer the right cell.
#[repr(C)]
pub struct PropertyCell {
    header: Header,
    pub(crate) value: Field<Value>,
    watchpoint: LazyWatchpoint,
    pub(crate) state: Cell<CellState>,
    read_only: bool,
    /// What a global will hold once it is first touched.
    pub(crate) pending: Cell<Option<(Gc<Realm>, LazyValue)>>,
}

#[derive(Clone, Copy)]
pub(crate) enum LazyValue {
    Intrinsic(Intrinsic),
    /// A function that makes it in the running realm, and runs no JavaScript.
    Made(fn(&mut Vm) -> Value),
}

cell_type!(PropertyCell, Kind::PropertyCell);
trace_fields!(PropertyCell { value, watchpoint, pending });
trace_fields!(LazyValue {});

impl PropertyCell {
    pub fn new(vm: &mut Vm, value: Value, read_only: bool) -> Gc<Self> {
        let state = if value.is_hole() || value.is_undefined() { CellState::Declared } else { CellState::Constant };
        vm.allocate(Self {
            header: Kind::PropertyCell.header(),
            value: Field::new(value),
            watchpoint: LazyWatchpoint::default(),
            state: Cell::new(state),
            read_only,
            pending: Cell::new(None),
        })
    }

    #[inline(always)]
    pub fn get(&self) -> Value {
        self.value.get()
    }

    /// Stores a value. It is for the caller to refuse a cell that is read-only or holds the hole.
    #[inline]
    pub fn set(&self, vm: &mut Vm, value: Value) {
        let state = self.state.get();
        if state != CellState::Mutable {
            let next = state.after_store(self.get(), value);
            if next != state {
                self.state.set(next);
                self.watchpoint.fire(vm);
            }
        }
        self.value.set(self, value);
    }

    /// Stores a value, if it is quick to see that the state stays what it is, and says whether it did.
    #[inline(always)]
    pub fn try_set_quietly(&self, value: Value) -> bool {
        let state = self.state.get();
        let fits = state == CellState::Mutable || (state == CellState::Int32 && value.is_int32());
        fits.then(|| self.value.set(self, value)).is_some()
    }

    /// Stores a value in place of one that may not have been made yet.
    pub(crate) fn replace(&self, vm: &mut Vm, value: Value) {
        self.pending.set(None);
        self.set(vm, value);
    }

    #[inline(always)]
    pub fn state(&self) -> CellState {
        self.state.get()
    }

    /// Whether it is a `const`, or a property that is not writable. This never changes for one cell.
    #[inline(always)]
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// Holds while the state stays what it is now and the cell stays in use.
    pub fn watch(&self, vm: &mut Vm) -> Gc<Watchpoint> {
        self.watchpoint.get(vm, self)
    }

    /// Makes everything that refers to this cell look its name up again.
    pub(crate) fn retire(&self, vm: &mut Vm) {
        self.value.set(self, Value::HOLE);
        self.state.set(CellState::Mutable);
        self.watchpoint.fire(vm);
    }
}
