//! The `%Name(...)` functions that steer the optimizer and report on it. Tests may pass them anything.

use minijs_bytecode::Runtime;
use minijs_heap::Gc;
use minijs_object::{Closure, Code, JsResult, Template, Value, Vm};

use super::Optimizer;
use super::policy::has_code;

/// The bits of `%GetOptimizationStatus`, as mjsunit numbers them.
mod status {
    pub const IS_FUNCTION: i32 = 1 << 0;
    pub const ALWAYS_OPTIMIZE: i32 = 1 << 2;
    pub const MAYBE_DEOPTIMIZED: i32 = 1 << 3;
    pub const OPTIMIZED: i32 = 1 << 4 | 1 << 5;
    pub const INTERPRETED: i32 = 1 << 6;
    pub const MARKED: i32 = 1 << 7;
    pub const QUEUED: i32 = 1 << 9;
    pub const EXECUTING: i32 = 1 << 10;
    pub const TOPMOST_FRAME_OPTIMIZED: i32 = 1 << 11;
}

impl Optimizer {
    pub(super) fn handle_native(&self, vm: &mut Vm, native: Runtime, arguments: &[Value]) -> JsResult<Value> {
        let closure = arguments.first().and_then(|function| function.downcast::<Closure>());
        match (native, closure) {
            (Runtime::GetOptimizationStatus, _) => {
                let option = arguments.get(1).and_then(|option| option.as_string());
                self.install_finished(vm, option.is_none_or(|option| option.to_rust_string() != "no sync"));
                return Ok(Value::int32(
                    self.engine_status() | closure.map_or(0, |closure| function_status(vm, closure)),
                ));
            }
            (Runtime::PrepareFunctionForOptimization, Some(closure)) => _ = closure.template.ensure_feedback(vm)?,
            (Runtime::OptimizeFunctionOnNextCall, Some(closure)) if !has_code(closure) => {
                closure.template.ensure_feedback(vm)?.calls.fire_after(1);
                closure.template.tier.is_marked_for_call.set(true);
            }
            (Runtime::NeverOptimizeFunction, Some(closure)) => closure.template.tier.is_forbidden.set(true),
            (Runtime::OptimizeOsr, _) => {
                mark_for_osr(vm, arguments.first().and_then(|depth| depth.as_array_index()).unwrap_or(0))
            }
            (Runtime::DeoptimizeFunction, Some(closure)) => {
                let running = activations_of(vm, closure).flatten().collect::<Vec<_>>();
                for code in running.into_iter().chain(closure.code.get()) {
                    code.watchpoint().fire(vm);
                }
            }
            (Runtime::DeoptimizeNow, _) => {
                let code = vm
                    .activations()
                    .find(|activation| activation.place.is_some())
                    .and_then(|activation| activation.code);
                if let Some(code) = code {
                    code.watchpoint().fire(vm);
                }
            }
            _ => {}
        }
        Ok(Value::UNDEFINED)
    }

    fn engine_status(&self) -> i32 {
        bit(self.tuning.always_optimize, status::ALWAYS_OPTIMIZE)
            | bit(self.tuning.deoptimize_every.is_some(), status::MAYBE_DEOPTIMIZED)
    }
}

fn bit(is_set: bool, bits: i32) -> i32 {
    if is_set { bits } else { 0 }
}

/// The optimized code, if any, of each frame that is running the closure, innermost first.
fn activations_of(vm: &Vm, closure: Gc<Closure>) -> impl Iterator<Item = Option<Gc<Code>>> {
    vm.stack_frames().filter(move |frame| frame.arguments()[0] == closure.into()).map(|frame| frame.optimized_code())
}

fn function_status(vm: &Vm, closure: Gc<Closure>) -> i32 {
    let tier = &closure.template.tier;
    let topmost = activations_of(vm, closure).next();
    status::IS_FUNCTION
        | if has_code(closure) { status::OPTIMIZED } else { status::INTERPRETED }
        | bit(tier.is_marked_for_call.get(), status::MARKED)
        | bit(tier.is_queued.get(), status::QUEUED)
        | bit(topmost.is_some(), status::EXECUTING)
        | bit(topmost.flatten().is_some_and(|code| code.is_valid()), status::TOPMOST_FRAME_OPTIMIZED)
}

/// Makes the function `depth` activations up enter optimized code at its next back edge.
fn mark_for_osr(vm: &Vm, depth: u32) {
    let activation = vm.activations().filter(|activation| activation.place.is_some()).nth(depth as usize);
    let interpreted: Option<Gc<Template>> =
        activation.filter(|activation| activation.code.is_none()).and_then(|it| Some(it.place?.0));
    if let Some(feedback) = interpreted.and_then(|template| template.feedback.get()) {
        feedback.template.tier.is_marked_for_osr.set(true);
        feedback.back_edges.fire_after(1);
    }
}
