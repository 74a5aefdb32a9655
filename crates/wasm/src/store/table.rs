//! Tables of references.

use std::cell::{Cell, RefCell};

use minijs_heap::{ExternalBytes, Gc, Owner};
use minijs_object::{Instance, JsResult, Object, Value, Vm, payload};

use super::within;
use crate::module::Limits;
use crate::types::ValType;

/// The limit of the JavaScript API.
const MAX_LENGTH: u64 = 10_000_000;

pub struct Table {
    /// Copies for machine code, of where the elements are and how many.
    pub base: Cell<*const Cell<Value>>,
    pub length: Cell<usize>,
    elements: RefCell<Vec<Cell<Value>>>,
    pub element: ValType,
    is_64: bool,
    maximum: Option<u64>,
    accounted: ExternalBytes,
}

payload!(Table, "WebAssembly.Table", { elements });

/// What would reach past the end gives `None`, and does nothing.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct TableObject(pub Gc<Instance<Table>>);

impl TableObject {
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, element: ValType, limits: Limits, value: Value) -> JsResult<Self> {
        let table = Table {
            base: Cell::new(std::ptr::null()),
            length: Cell::new(0),
            elements: RefCell::default(),
            element,
            is_64: limits.is_64,
            maximum: limits.maximum,
            accounted: vm.heap.external_bytes(0),
        };
        let table = Self(vm.new_payload(prototype, table));
        match table.grow(vm, limits.minimum, value)? {
            Some(_) => Ok(table),
            None => Err(vm.range_error(format!("A WebAssembly table has at most {MAX_LENGTH} elements"))),
        }
    }

    /// With its present length as the minimum.
    pub fn limits(self) -> Limits {
        Limits { is_64: self.0.is_64, minimum: self.0.length.get() as u64, maximum: self.0.maximum }
    }

    /// Gives the earlier length.
    pub fn grow(self, vm: &mut Vm, delta: u64, value: Value) -> JsResult<Option<u64>> {
        let table = self.0;
        let before = self.limits().minimum;
        if delta > table.maximum.unwrap_or(u64::MAX).min(MAX_LENGTH) - before {
            return Ok(None);
        }
        vm.check_external_allocation(delta as usize * size_of::<Value>())?;
        let mut elements = table.elements.borrow_mut();
        elements.resize((before + delta) as usize, Cell::new(value));
        table.base.set(elements.as_ptr());
        table.length.set(elements.len());
        table.accounted.set(elements.capacity() * size_of::<Value>());
        table.barrier();
        Ok(Some(before))
    }

    pub fn get(self, index: u64) -> Option<Value> {
        self.0.elements.borrow().get(index as usize).map(Cell::get)
    }

    /// Overwrites `count` elements. `value` is given the position of each among them.
    pub fn write(self, start: u64, count: u64, value: impl Fn(usize) -> Value) -> Option<()> {
        let elements = self.0.elements.borrow();
        for (position, element) in elements[within(start, count, elements.len())?].iter().enumerate() {
            element.set(value(position));
        }
        self.0.barrier();
        Some(())
    }

    pub fn copy_from(self, start: u64, source: Self, source_start: u64, count: u64) -> Option<()> {
        let values = source.0.elements.borrow()[within(source_start, count, source.0.length.get())?].to_vec();
        self.write(start, count, |position| values[position].get())
    }
}
