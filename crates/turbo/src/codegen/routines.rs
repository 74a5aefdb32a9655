//! What optimized code runs in: the engine as a back end sees it, and the Rust functions behind the code's rare cases.

use minijs_heap::{Gc, Header};
use minijs_machine::{Runtime, SavedRegisters};
use minijs_object::{Closure, Frame, JsString, Value, Vm, layout, number, operators};

/// The context of compiled code is the [`Vm`].
pub struct JsRuntime;

impl Runtime for JsRuntime {
    /// With the first, one addition boxes an int32 or unboxes a double. The second tells cells from other values.
    const PINNED_CONSTANTS: [u64; 2] = [Value::NUMBER_TAG, Value::NOT_CELL_MASK];
    const STACK_LIMIT: i32 = layout::VM_STACK_LIMIT;
    const FRAME_LINK: i32 = layout::VM_TOP_FRAME;
    const ARGUMENT_AREA: i32 = layout::VM_ARGUMENT_AREA;
    const ABSENT_WORD: Option<u16> = Some(layout::ABSENT_WORD);

    unsafe extern "C" fn on_exit(
        context: *mut u8,
        registers: &mut SavedRegisters,
        address: usize,
        frame: *const u8,
    ) -> u64 {
        // SAFETY: optimized code was entered with the engine.
        let vm: &mut Vm = unsafe { &mut *context.cast() };
        let result = vm.contain_panic(|vm| {
            // SAFETY: the code has taken an exit, and its frame starts with a header.
            Ok(unsafe { crate::deoptimizer::deoptimize(vm, registers, address, frame.cast()) })
        });
        result.unwrap_or(Value::EXCEPTION).bits()
    }
}

minijs_os::managed! {
    /// Where a call goes that its optimized code will not take, being invalid or seeing the stack limit.
    ///
    /// # Safety
    /// It is called as an [`Entry`](minijs_object::Entry), on a closure.
    pub unsafe fn interpret(
        vm: &mut Vm,
        argv: *const Value,
        argc: usize,
        new_target: Value,
        caller: *const Frame,
    ) -> Value {
        // SAFETY: by the calling convention.
        let closure = unsafe { *argv }.downcast::<Closure>().expect("only closures are optimized");
        if closure.code.get().is_some_and(|code| !code.is_valid()) {
            closure.install_code(vm, None);
        }
        let entry = vm.interpreter_entry();
        // SAFETY: it is given what this entry was given.
        unsafe { entry(vm, argv, argc, new_target, caller) }
    }
}

pub extern "C" fn allocate(vm: &mut Vm, size: usize) -> *mut u8 {
    vm.allocate_slowly(size).as_ptr()
}

pub extern "C" fn remember(_: &mut Vm, owner: Gc<Header>) {
    owner.remember();
}

pub extern "C" fn poll(vm: &mut Vm) -> Value {
    Value::from_result(vm.contain_panic(Vm::poll_interrupts).map(|()| Value::UNDEFINED))
}

/// Tells light code that has spent its budget whether to exit.
pub extern "C" fn review_budget(vm: &mut Vm) -> u32 {
    let frame = vm.stack_frames().next().expect("the call has linked its frame");
    let code = frame.optimized_code().expect("the frame is optimized");
    let closure = frame.arguments()[0].downcast().expect("only closures are optimized");
    let exits =
        vm.contain_panic(|vm| Ok(minijs_runtime::tiering(vm).is_some_and(|it| it.on_spent_budget(vm, code, closure))));
    exits.unwrap_or(true).into()
}

pub extern "C" fn catch(vm: &mut Vm) -> Value {
    Value::from_result(vm.take_exception())
}

pub extern "C" fn flatten(vm: &mut Vm, string: Gc<JsString>) {
    string.flat(vm);
}

pub extern "C" fn strict_equals(vm: &mut Vm, left: Value, right: Value) -> u32 {
    operators::strict_equals(vm, left, right).into()
}

pub extern "C" fn to_boolean(_: &mut Vm, value: Value) -> u32 {
    value.to_boolean().into()
}

pub extern "C" fn to_int32(_: &mut Vm, value: f64) -> i32 {
    number::to_int32(value)
}
