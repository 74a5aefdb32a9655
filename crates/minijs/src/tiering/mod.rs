//! Wires the optimizer to the interpreter: `policy` decides what to compile and when, and `compile` does it.

mod compile;
mod natives;
mod policy;
pub mod report;
mod viewer;
mod worker;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use minijs_bytecode::{Bytecode, Pc, Runtime};
use minijs_heap::Gc;
use minijs_machine::Backend;
use minijs_object::{Closure, Code, Feedback, JsResult, Template, Thresholds, Value, Vm};
use minijs_os::CodeArena;
use minijs_runtime::{Deoptimization, LiveFrame, Tiering};
use minijs_turbo::codegen::{self, JsRuntime};

use crate::Tuning;

/// The optimizing tier of one engine.
struct Optimizer {
    tuning: Tuning,
    thresholds: Thresholds,
    arena: CodeArena,
    /// Made by the first compile.
    backend: OnceCell<Option<Arc<dyn Backend>>>,
    /// Started by the first background compile.
    worker: OnceCell<Option<worker::Worker>>,
    /// The compiles on the worker, oldest first.
    queued: RefCell<std::collections::VecDeque<compile::Job>>,
    started: Instant,
    viewer: Option<RefCell<viewer::Viewer>>,
    /// The time spent on code for single activations.
    frame_compile_time: Cell<Duration>,
}

pub(crate) fn install(vm: &mut Vm, tuning: &Tuning) {
    let optimizer = Optimizer {
        tuning: tuning.clone(),
        thresholds: policy::thresholds(tuning),
        arena: CodeArena::new(),
        backend: OnceCell::new(),
        worker: OnceCell::new(),
        queued: RefCell::default(),
        started: Instant::now(),
        viewer: tuning.graph_viewer.clone().map(|path| RefCell::new(viewer::Viewer::new(path))),
        frame_compile_time: Cell::default(),
    };
    minijs_runtime::install_tiering(vm, Rc::new(optimizer));
}

impl Optimizer {
    fn backend(&self) -> Option<Arc<dyn Backend>> {
        self.backend.get_or_init(|| crate::backend::backend::<JsRuntime>(!self.tuning.processor_extensions)).clone()
    }
}

impl Tiering for Optimizer {
    fn on_hot_call(&self, vm: &mut Vm, closure: Gc<Closure>, feedback: Gc<Feedback>) {
        self.handle_hot_call(vm, closure, feedback);
    }

    fn on_hot_loop(&self, vm: &mut Vm, frame: &LiveFrame) -> Option<Gc<Code>> {
        self.handle_hot_loop(vm, frame)
    }

    fn on_loop_code_end(&self, code: Gc<Code>) {
        policy::note_end_of_frame_code(code);
    }

    fn on_hot_resumption(&self, vm: &mut Vm, feedback: Gc<Feedback>, pc: Pc) {
        self.handle_hot_resumption(vm, feedback, pc);
    }

    fn on_spent_budget(&self, vm: &mut Vm, code: Gc<Code>, closure: Gc<Closure>) -> bool {
        self.review_light_code(vm, code, closure)
    }

    fn on_hot_exit(&self, vm: &mut Vm, code: Gc<Code>, closure: Gc<Closure>) {
        self.replace_light_code(vm, code, closure);
    }

    fn run_native(&self, vm: &mut Vm, native: Runtime, arguments: &[Value]) -> JsResult<Value> {
        self.handle_native(vm, native, arguments)
    }

    fn on_deoptimization(&self, _vm: &mut Vm, exit: &Deoptimization) -> bool {
        self.trace_deoptimization(exit);
        self.handle_exit(exit)
    }
}

impl minijs_object::Optimizer for Optimizer {
    fn thresholds(&self, template: Gc<Template>, bytecode: &Bytecode) -> Thresholds {
        self.first_thresholds(template, bytecode)
    }

    fn invalidate(&self, vm: &mut Vm, code: Gc<Code>) {
        codegen::invalidate(&code);
        let template = code.template();
        if template.code.get() == Some(code) {
            template.share_code(vm, None);
        }
        template.tier.osr_code.borrow_mut().retain(|&(_, cached)| cached != code);
        if let Some(feedback) = template.feedback.get() {
            for place in feedback.resume_code.iter().filter(|place| place.get() == Some(code)) {
                place.set_unbarriered(None);
            }
        }
        template.tier.invalidations.update(|count| count.saturating_add(1));
        self.back_off(template);
    }
}
