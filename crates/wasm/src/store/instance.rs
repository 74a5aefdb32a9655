//! The cell of an instance, which [`layout`](crate::layout) describes.

use std::cell::Cell;
use std::rc::Rc;

use minijs_heap::Gc;
use minijs_object::layout::OPAQUE_DATA;
use minijs_object::{Boxed, Intrinsic, JsResult, Opaque, OpaqueClass, Realm, Value, Vm};

use super::global::Global;
use super::values::Bits;
use crate::code::{ModuleCode, Program};
use crate::layout::{self, DataSegment, Record};
use crate::module::Module;
use crate::types::ValType;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Instance(pub Gc<Opaque>);

impl Instance {
    /// One that has its records and data segments, and nothing else yet. Each function starts at `first_code`.
    pub fn new(vm: &mut Vm, program: Gc<Boxed<Program>>, first_code: usize) -> JsResult<Self> {
        static CLASS: OpaqueClass = OpaqueClass::Counted;
        let module = &program.code.module;
        vm.check_allocation(module.layout.size)?;
        // SAFETY: the class is a static, and the layout has room for the traced words.
        let instance = Self(unsafe { Opaque::new(vm, &CLASS, module.layout.size - OPAQUE_DATA as usize) });
        // SAFETY: the layout has each of these at its offset, suitably aligned.
        unsafe {
            instance.place::<usize>(layout::LENGTH).write(module.layout.traced_words);
            for (index, &ty) in (0..).zip(&module.functions) {
                let offset = module.layout.records.at(index);
                let budget = if index < module.imported_functions { module.layout.callables.at(index) } else { 0 };
                let record = Record { code: Cell::new(first_code), ty, budget: Cell::new(budget), offset };
                instance.place::<Record>(offset).write(record);
            }
            for (index, segment) in (0..).zip(&module.data) {
                let bytes = &module.bytes[segment.contents.clone()];
                let segment = DataSegment { start: bytes.as_ptr(), length: bytes.len() };
                instance.place::<DataSegment>(module.layout.data_segments.at(index)).write(segment);
            }
        }
        instance.set(layout::PROGRAM, program.to_value());
        instance.set(layout::REALM, vm.realm().into());
        Ok(instance)
    }

    /// The instance that has this record.
    ///
    /// # Safety
    /// The record is an instance's.
    pub unsafe fn of_record(record: &Record) -> Self {
        // SAFETY: such a record knows its own offset.
        Self(unsafe { Gc::from_address(std::ptr::from_ref(record).addr() - record.offset as usize) })
    }

    pub fn place<T>(self, offset: i32) -> *mut T {
        (self.0.address() + offset as usize) as *mut T
    }

    /// One of the traced words that hold values. It is the hole until it is set.
    pub fn get(self, offset: i32) -> Value {
        // SAFETY: callers take the offset from the layout.
        unsafe { self.place::<Value>(offset).read() }
    }

    pub fn set(self, offset: i32, value: Value) {
        self.write(offset, ValType::EXTERN, value.into());
    }

    pub fn write(self, offset: i32, ty: ValType, value: Bits) {
        // SAFETY: callers take the offset from the layout, which has a place of that type there.
        unsafe { value.write(self.0.erase(), offset as usize, ty) };
    }

    pub fn code(&self) -> &Rc<ModuleCode> {
        let program = self.get(layout::PROGRAM).boxed::<Program>().expect("an instance has its program");
        // SAFETY: the instance keeps its program alive, and cells do not move.
        unsafe { &(&*program.as_ptr()).code }
    }

    pub fn module(&self) -> &Module {
        &self.code().module
    }

    pub fn realm(self) -> Gc<Realm> {
        self.get(layout::REALM).downcast().expect("an instance has its realm")
    }

    pub fn record(&self, function: u32) -> &Record {
        // SAFETY: `new` wrote a record for each function.
        unsafe { &*self.place(self.module().layout.records.at(function)) }
    }

    /// Where a global's value is.
    pub fn global(self, index: u32) -> Global {
        let declared = &self.module().globals[index as usize];
        let place = self.module().layout.globals[index as usize];
        let (holder, offset) = if declared.is_indirect() {
            let holder = self.get(place).downcast().expect("an indirect global has its holder");
            (holder, self.get(place + 8).as_int32().expect("an indirect global has its offset"))
        } else {
            (self.0, place)
        };
        Global { holder, offset, ty: declared.ty, is_mutable: declared.is_mutable }
    }

    pub fn global_object(self, vm: &mut Vm, index: u32) -> Value {
        self.cached(self.module().layout.global_objects.at(index), || {
            let prototype = vm.intrinsic(Intrinsic::WasmGlobalPrototype);
            vm.new_payload(prototype, self.global(index)).into()
        })
    }

    /// The value in a traced word, which `make` gives the first time.
    pub fn cached(self, offset: i32, make: impl FnOnce() -> Value) -> Value {
        self.get(offset).present().unwrap_or_else(|| {
            let value = make();
            self.set(offset, value);
            value
        })
    }
}
