//! The hooks through which the interpreter reaches an optimizer that it does not know.

use minijs_bytecode::{Pc, Runtime};
use minijs_heap::Gc;

use crate::{Closure, Code, Feedback, JsResult, Template, Value, Vm};

/// An interpreted activation that is about to run the instruction at `pc`.
pub struct LiveFrame<'a> {
    pub feedback: Gc<Feedback>,
    pub callee: Gc<Closure>,
    /// Those that are not live at `pc` hold garbage, which may point at freed cells.
    pub registers: &'a [Value],
    /// The callee, `this`, then the actual arguments.
    pub arguments: &'a [Value],
    /// A loop's header, or the instruction after a `Suspend`.
    pub pc: Pc,
    /// Whether `pc` is where a coroutine has just been resumed.
    pub is_resumption: bool,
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

/// When and how the optimizer is called. Each hook must push its counter's threshold on, or it is called again at once.
#[derive(Clone, Copy)]
pub struct Tiering {
    /// The first thresholds of each function's counters.
    pub call_threshold: u64,
    pub back_edge_threshold: u64,
    /// Called as a closure is about to be interpreted. If it changes the closure's entry, this call goes there.
    pub on_hot_call: fn(&mut Vm, Gc<Closure>, Gc<Feedback>),
    /// May give code to finish the activation. That is entered with the frame's arguments and caller, and with the
    /// address of the registers in place of `new.target`. It returns the function's result, or an exception, or
    /// [`Value::DEOPTIMIZED`].
    pub on_hot_loop: fn(&mut Vm, &LiveFrame) -> Option<Gc<Code>>,
    /// Called before the code is invalidated, if it is not yet. It must not allocate or run JavaScript.
    pub on_deoptimization: fn(&mut Vm, &Deoptimization),
    /// Runs one of the `%Name(...)` functions that are about optimization.
    pub on_native: fn(&mut Vm, Runtime, &[Value]) -> JsResult<Value>,
}

/// No optimizer.
impl Default for Tiering {
    fn default() -> Self {
        Self {
            call_threshold: u64::MAX,
            back_edge_threshold: u64::MAX,
            on_hot_call: |_, _, _| {},
            on_hot_loop: |_, _| None,
            on_deoptimization: |_, _| {},
            on_native: native_without_optimizer,
        }
    }
}

/// Requests do nothing, and `%GetOptimizationStatus` says, in mjsunit's bits, that nothing is ever optimized.
fn native_without_optimizer(_vm: &mut Vm, native: Runtime, arguments: &[Value]) -> JsResult<Value> {
    const IS_FUNCTION: i32 = 1;
    const NEVER_OPTIMIZE: i32 = 2;
    const INTERPRETED: i32 = 64;
    Ok(match (native, arguments) {
        (Runtime::GetOptimizationStatus, [function, ..]) if function.is::<Closure>() => {
            Value::int32(IS_FUNCTION | NEVER_OPTIMIZE | INTERPRETED)
        }
        (Runtime::GetOptimizationStatus, _) => Value::int32(NEVER_OPTIMIZE),
        _ => Value::UNDEFINED,
    })
}
