//! The trait through which the interpreter reaches an optimizer that it does not know.

use std::rc::Rc;

use minijs_bytecode::{Bytecode, Pc, Runtime};
use minijs_heap::Gc;
use minijs_object::{Closure, Code, Feedback, JsResult, Optimizer, Template, Thresholds, Value, Vm};

use crate::State;

/// An interpreted activation that is about to run the instruction at `pc`.
pub struct LiveFrame<'a> {
    pub feedback: Gc<Feedback>,
    pub callee: Gc<Closure>,
    /// Those that are not live at `pc` hold garbage, which may point at freed cells.
    pub registers: &'a [Value],
    /// The callee, `this`, then the actual arguments.
    pub arguments: &'a [Value],
    /// A loop's header.
    pub pc: Pc,
}

/// An activation's leaving its optimized code.
pub struct Deoptimization {
    pub code: Gc<Code>,
    /// The instruction whose check failed or whose call returned, which may have been inlined.
    pub template: Gc<Template>,
    pub pc: Pc,
    pub reason: &'static str,
    /// It says nothing against the speculation at that instruction.
    pub is_soft: bool,
    /// A call returned into code that had been invalidated meanwhile.
    pub is_lazy: bool,
}

/// Decides what to optimize, and when. A method that is called for a counter must push that counter's threshold on, or
/// it is called again at once.
pub trait Tiering: Optimizer {
    /// Called as a closure is about to be interpreted. If it changes the closure's entry, this call goes there.
    fn on_hot_call(&self, _vm: &mut Vm, _closure: Gc<Closure>, _feedback: Gc<Feedback>) {}

    /// May give code to finish the activation. That is entered with the frame's arguments and caller, and with the
    /// address of the registers in place of `new.target`. It returns the function's result, or an exception, or
    /// [`Value::DEOPTIMIZED`].
    fn on_hot_loop(&self, _vm: &mut Vm, _frame: &LiveFrame) -> Option<Gc<Code>> {
        None
    }

    /// Called when the code that [`Tiering::on_hot_loop`] gave has returned.
    fn on_loop_code_end(&self, _code: Gc<Code>) {}

    /// Called as a coroutine is about to go on at `pc` in the interpreter. It may set the feedback's `resume_code`.
    fn on_hot_resumption(&self, _vm: &mut Vm, _feedback: Gc<Feedback>, _pc: Pc) {}

    /// Called by light code that has spent its budget, as `closure`. It tells whether the activation is to leave the code.
    /// It must not run JavaScript, change a shape or invalidate code.
    fn on_spent_budget(&self, _vm: &mut Vm, _code: Gc<Code>, _closure: Gc<Closure>) -> bool {
        false
    }

    /// Called when the activation has then stopped, and before the interpreter takes it over.
    fn on_hot_exit(&self, _vm: &mut Vm, _code: Gc<Code>, _closure: Gc<Closure>) {}

    /// Tells whether code that an activation has left is to stay in use. It must not allocate or run JavaScript.
    fn on_deoptimization(&self, _vm: &mut Vm, _exit: &Deoptimization) -> bool {
        false
    }

    /// Runs one of the `%Name(...)` functions that are about optimization.
    fn run_native(&self, _vm: &mut Vm, native: Runtime, arguments: &[Value]) -> JsResult<Value> {
        Ok(native_without_optimizer(native, arguments))
    }
}

/// Gives an engine its optimizer, before any function has run.
pub fn install_tiering(vm: &mut Vm, tiering: Rc<dyn Tiering>) {
    vm.set_optimizer(tiering.clone());
    State::of_mut(vm).tiering = Some(tiering);
}

/// An optimizer that makes no code, and shows `watch` each loop that has made `back_edges` turns. It is for tests.
pub struct LoopWatcher<F> {
    pub back_edges: u64,
    pub watch: F,
}

impl<F> Optimizer for LoopWatcher<F> {
    fn thresholds(&self, _template: Gc<Template>, _bytecode: &Bytecode) -> Thresholds {
        Thresholds { back_edges: self.back_edges, ..Thresholds::NEVER }
    }

    fn invalidate(&self, _vm: &mut Vm, _code: Gc<Code>) {}
}

impl<F: Fn(&mut Vm, &LiveFrame)> Tiering for LoopWatcher<F> {
    fn on_hot_loop(&self, vm: &mut Vm, frame: &LiveFrame) -> Option<Gc<Code>> {
        (self.watch)(vm, frame);
        None
    }
}

/// The engine's optimizer, if it has one.
pub fn tiering(vm: &Vm) -> Option<Rc<dyn Tiering>> {
    State::of(vm).tiering.clone()
}

/// Runs one of the `%Name(...)` functions that are about optimization, with or without an optimizer.
pub fn run_tiering_native(vm: &mut Vm, native: Runtime, arguments: &[Value]) -> JsResult<Value> {
    match tiering(vm) {
        Some(tiering) => tiering.run_native(vm, native, arguments),
        None => Ok(native_without_optimizer(native, arguments)),
    }
}

/// Requests do nothing, and `%GetOptimizationStatus` says, in mjsunit's bits, that nothing is ever optimized.
fn native_without_optimizer(native: Runtime, arguments: &[Value]) -> Value {
    const IS_FUNCTION: i32 = 1;
    const NEVER_OPTIMIZE: i32 = 2;
    const INTERPRETED: i32 = 64;
    match (native, arguments) {
        (Runtime::GetOptimizationStatus, [function, ..]) if function.is::<Closure>() => {
            Value::int32(IS_FUNCTION | NEVER_OPTIMIZE | INTERPRETED)
        }
        (Runtime::GetOptimizationStatus, _) => Value::int32(NEVER_OPTIMIZE),
        _ => Value::UNDEFINED,
    }
}
