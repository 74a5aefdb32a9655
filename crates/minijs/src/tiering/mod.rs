//! Wires the optimizer to the interpreter: `policy` decides what to compile and when, and `compile` does it.

mod compile;
mod natives;
mod policy;
mod report;
mod viewer;
mod worker;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use minijs_heap::{CodeArena, Gc};
use minijs_object::{Code, Deoptimization, Tiering, Vm};

use crate::Tuning;

/// The optimizing tier of one engine.
struct Optimizer {
    tuning: Tuning,
    arena: CodeArena,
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
    let thresholds = policy::Thresholds::of(tuning);
    vm.tiering = Tiering {
        call_threshold: thresholds.calls,
        back_edge_threshold: thresholds.back_edges,
        on_hot_call: |vm, closure, feedback| Optimizer::of(vm).on_hot_call(vm, closure, feedback),
        on_hot_loop: |vm, frame| Optimizer::of(vm).on_hot_loop(vm, frame),
        on_native: |vm, native, arguments| Optimizer::of(vm).run_native(vm, native, arguments),
        on_deoptimization: |vm, exit| Optimizer::of(vm).on_deoptimization(exit),
    };
    vm.hooks.invalidate_code = |vm, code| Optimizer::of(vm).on_invalidation(vm, code);
    vm.optimizer = Some(Rc::new(Optimizer {
        tuning: tuning.clone(),
        arena: CodeArena::new(),
        worker: OnceCell::new(),
        queued: RefCell::default(),
        started: Instant::now(),
        viewer: tuning.graph_viewer.clone().map(|path| RefCell::new(viewer::Viewer::new(path))),
        frame_compile_time: Cell::default(),
    }));
}

impl Optimizer {
    fn of(vm: &Vm) -> Rc<Self> {
        vm.optimizer.clone().and_then(|state| state.downcast().ok()).expect("the hooks are installed with it")
    }

    fn on_deoptimization(&self, exit: &Deoptimization) {
        if exit.is_soft && exit.code.is_valid() {
            exit.code.template().tier.soft_exits.update(|count| count.saturating_add(1));
        }
        self.trace_deoptimization(exit);
    }

    fn on_invalidation(&self, vm: &mut Vm, code: Gc<Code>) {
        minijs_x64::invalidate(vm, code);
        let template = code.template();
        if template.code.get() == Some(code) {
            template.share_code(vm, None);
        }
        template.tier.osr_code.borrow_mut().retain(|&(_, cached)| cached != code);
        template.tier.invalidations.update(|count| count.saturating_add(1));
        self.back_off(template);
    }
}
