//! Which code each function gets, and when.
//!
//! At its first call a function gets baseline code, which counts a budget down. When that is spent, the function is
//! compiled again in the background. If the baseline code is then still in a loop, that loop gets an entry of its own.
//! All the instances of a module share its code, and each finds the better code when its own budget runs out.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use minijs_heap::{ExternalBytes, Gc};
use minijs_machine::Refusal;
use minijs_object::{Boxed, ForeignModule, ForeignSource, JsResult, Vm, payload};
use rustc_hash::FxHashMap;

use super::worker::{Output, Task};
use super::{Compile, Engine, Registry, Role, refuse};
use crate::layout::Record;
use crate::module::Module;
use crate::store::instance::Instance;
use crate::translate::{Tier, Wrapper};

/// The budget is in rough bytes of code that has run: this many, and for each byte of the function this many more.
const BASE_BUDGET: usize = 30_000;
const BUDGET_PER_BYTE: usize = 100;
/// What one call of a small function costs.
const SMALL_CALL: usize = 50;
/// How long baseline code runs between looks for code that is on its way, which are also its polls for interrupts.
const WAITING_BUDGET: i32 = 50_000;
const LONGEST_BUDGET: usize = 4_000_000;

/// A module with its code. The cell lives for as long as any of its instances does.
pub struct Program {
    pub code: Rc<ModuleCode>,
    source: Gc<Boxed<ForeignSource>>,
}

payload!(Program, "Program", { source });

impl Program {
    pub fn new(vm: &mut Vm, module: Module) -> Gc<Boxed<Self>> {
        let module = Arc::new(module);
        let source = Boxed::new(vm, ForeignSource(module.clone()));
        let accounted = vm.heap.external_bytes(module.bytes.len());
        let registry = Engine::of(vm).registry.clone();
        let (functions, owned) = Default::default();
        Boxed::new(
            vm,
            Self { code: Rc::new(ModuleCode { module, source, functions, owned, registry, accounted }), source },
        )
    }
}

#[derive(Default)]
struct FunctionCode {
    /// The address of its best code, or 0.
    best: usize,
    /// The budget that has to be spent yet, beyond what the records have.
    debt: usize,
    /// What has been asked for, and whether the compiler is done with it.
    requests: FxHashMap<Tier, bool>,
    /// By the offsets of the loops.
    loop_entries: FxHashMap<u32, Box<Record>>,
}

pub struct ModuleCode {
    pub module: Arc<Module>,
    source: Gc<Boxed<ForeignSource>>,
    functions: RefCell<FxHashMap<u32, FunctionCode>>,
    /// The addresses of all its code. Frames may still be running the older.
    owned: RefCell<Vec<usize>>,
    registry: Rc<Registry>,
    accounted: ExternalBytes,
}

impl Drop for ModuleCode {
    fn drop(&mut self) {
        let mut registry = self.registry.borrow_mut();
        self.owned.get_mut().iter().for_each(|address| _ = registry.remove(address));
    }
}

impl ModuleCode {
    fn with_function<T>(&self, index: u32, work: impl FnOnce(&mut FunctionCode) -> T) -> T {
        work(self.functions.borrow_mut().entry(index).or_default())
    }
}

impl Engine {
    /// Gives the address of the code that a call through a record runs.
    ///
    /// # Safety
    /// If the record has no code yet, it is an instance's.
    pub unsafe fn ensure_code(&self, vm: &mut Vm, record: &Record) -> JsResult<usize> {
        if record.code.get() != self.target().backend.routines().detour {
            return Ok(record.code.get());
        }
        // SAFETY: by the caller's promise.
        let instance = unsafe { Instance::of_record(record) };
        let code = instance.code();
        let index = code.module.layout.records.index_at(record.offset);
        if index < code.module.imported_functions {
            record.code.set(self.wrapper(vm, Wrapper::ToJs, record.ty)?);
            return Ok(record.code.get());
        }
        if code.with_function(index, |function| function.best == 0) {
            let compile = |tier| self.finish(code, self.task(code, index, tier).run());
            if !self.settings.always_optimize || compile(Tier::Optimized).is_err() {
                compile(Tier::Baseline).map_err(|refusal| refuse(vm, refusal))?;
            }
            let usual = BASE_BUDGET + BUDGET_PER_BYTE * code.module.body_size(index);
            let budget = self.settings.budget.map_or(usual, |calls| calls as usize * SMALL_CALL);
            code.with_function(index, |function| function.debt = budget);
        }
        Self::refresh(instance, index);
        Ok(record.code.get())
    }

    /// Gives a record the best code that there is, and a new budget.
    fn refresh(instance: Instance, index: u32) {
        let record = instance.record(index);
        instance.code().with_function(index, |function| {
            let granted = function.debt.min(LONGEST_BUDGET);
            function.debt -= granted;
            record.code.set(function.best);
            record.budget.set(if granted > 0 { granted as i32 } else { WAITING_BUDGET });
        });
    }

    fn task(&self, code: &ModuleCode, function: u32, tier: Tier) -> Task {
        Task { target: self.target().clone(), module: code.module.clone(), function, tier }
    }

    /// Gives the record through which a frame in the loop at this offset can go on in better code, if there is one.
    pub fn on_hot(&self, instance: Instance, index: u32, loop_offset: Option<u32>) -> Option<*const Record> {
        let code = instance.code();
        while let Some((owner, output)) = self.queue.take() {
            let function = output.function;
            // A function that cannot be optimized keeps its baseline code.
            if self.finish(&owner, output).is_ok() && Rc::ptr_eq(&owner, code) {
                Self::refresh(instance, function);
            }
        }
        let loop_offset = loop_offset.filter(|_| self.settings.osr);
        let wanted = code.with_function(index, |function| match function.requests.get(&Tier::Optimized) {
            None if function.debt == 0 => Some(Tier::Optimized),
            Some(true) => loop_offset.map(Tier::Loop).filter(|tier| !function.requests.contains_key(tier)),
            _ => None,
        });
        if let Some(tier) = wanted {
            code.with_function(index, |function| function.requests.insert(tier, false));
            let task = self.task(code, index, tier);
            let refused = if self.settings.concurrent { self.queue.submit(code, task) } else { Some(task) };
            if let Some(task) = refused {
                _ = self.finish(code, task.run());
            }
        }
        Self::refresh(instance, index);
        if let Some(calls) = self.settings.budget {
            instance
                .record(index)
                .budget
                .update(|budget| budget.min((calls as usize * SMALL_CALL).min(LONGEST_BUDGET) as i32));
        }
        code.with_function(index, |function| Some(std::ptr::from_ref(&**function.loop_entries.get(&loop_offset?)?)))
    }

    fn finish(
        &self,
        code: &ModuleCode,
        Output { function: index, tier, assembly, time }: Output,
    ) -> Result<(), Refusal> {
        code.with_function(index, |function| function.requests.insert(tier, true));
        let assembly = assembly?;
        let is_optimized = tier != Tier::Baseline;
        let addresses = self.install(&assembly, Role::Function { source: code.source, index, is_optimized })?;
        code.owned.borrow_mut().push(addresses.start);
        code.accounted.set(code.accounted.get() + addresses.len());
        code.with_function(index, |function| match tier {
            Tier::Loop(offset) => {
                let ty = code.module.functions[index as usize];
                let record = Record { code: Cell::new(addresses.start), ty, budget: Cell::new(0), offset: 0 };
                function.loop_entries.insert(offset, Box::new(record));
            }
            _ => function.best = addresses.start,
        });
        if let Some(report) = &self.settings.report {
            report(&Compile {
                name: code.module.function_name(index).unwrap_or_default(),
                url: code.module.url(),
                function: index,
                is_optimized,
                is_osr: matches!(tier, Tier::Loop(_)),
                addresses,
                time,
                listing: assembly.listing.as_deref(),
            });
        }
        Ok(())
    }
}
