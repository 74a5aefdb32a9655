//! This crate's part of an engine.

use std::rc::Rc;

use minijs_heap::{Gc, Header, Trace, Tracer};
use minijs_object::{Object, Runtime, Value, Vm};

use crate::jobs::Jobs;
use crate::stack_trace::SourceMapper;
use crate::{CompilerSettings, ModuleLoader, Tiering};

/// What an engine keeps for this crate. Hand a default one to [`Layers::new`](minijs_object::Layers::new).
#[derive(Default)]
pub struct State {
    pub(crate) jobs: Jobs,
    pub(crate) generator_report: Option<crate::coroutine::Report>,
    /// Turns on `%Name(...)` calls, and tells which names exist.
    pub natives: Option<fn(&str) -> bool>,
    pub compiler: CompilerSettings,
    pub module_loader: Option<Rc<dyn ModuleLoader>>,
    pub source_mapper: Option<Rc<SourceMapper>>,
    pub(crate) tiering: Option<Rc<dyn Tiering>>,
}

impl State {
    #[inline(always)]
    pub fn of(vm: &Vm) -> &Self {
        vm.runtime()
    }

    #[inline(always)]
    pub fn of_mut(vm: &mut Vm) -> &mut Self {
        vm.runtime_mut()
    }
}

impl Runtime for State {
    fn trace_roots(&self, tracer: &mut Tracer) {
        self.jobs.trace(tracer);
        self.generator_report.trace(tracer);
    }

    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer) {
        crate::cell::trace(cell, tracer);
    }

    fn capture_stack(&self, vm: &Vm, hidden: Option<Gc<Object>>, limit: usize) -> Vec<Value> {
        crate::stack_trace::capture(vm, hidden, limit)
    }
}
