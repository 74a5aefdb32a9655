//! The main thread's part: making machine code a cell, and patching it once it is invalid.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use minijs_heap::Gc;
use minijs_machine::{Backend, Landmarks, Refusal};
use minijs_object::{Code, CodeParts, CodePosition, CodeUnit, Entry, Trampoline, Value, Vm, Watchpoint};
use minijs_os::{CodeArena, ExecutableMemory};

use super::Assembly;
use crate::deoptimizer::Table;
use crate::graph::Origin;

/// What a piece of code is installed with.
pub struct Installation<'a> {
    pub arena: &'a CodeArena,
    /// The code's own, which [`invalidate`] must be hooked to.
    pub watchpoint: Gc<Watchpoint>,
    /// The cells that the graph names. The caller keeps them, and the units' templates, alive during the call.
    pub constants: Box<[Value]>,
    /// The caller's own notes, which [`label`] gives back. They are not traced.
    pub label: Box<dyn Any>,
}

/// The payload of a [`Code`].
pub(crate) struct Installed {
    pub memory: ExecutableMemory,
    pub table: Table,
    pub is_osr: bool,
    /// How many exits have been taken, and the instructions against which one has been counted.
    pub exits: Cell<u32>,
    pub blamed: RefCell<Vec<Origin>>,
    /// The code counts it down, through its address.
    budget: Option<Box<Cell<i32>>>,
    backend: Arc<dyn Backend>,
    landmarks: Landmarks,
    label: Box<dyn Any>,
}

impl Installed {
    pub fn of(code: &Code) -> &Self {
        code.payload().expect("this compiler made the code")
    }
}

/// # Safety
/// The assembly was compiled from a graph of this engine, whose cells have been kept alive since.
pub unsafe fn install(vm: &mut Vm, assembly: Assembly, installation: Installation) -> Result<Gc<Code>, Refusal> {
    let Assembly { backend, mut code, landmarks, table, units, call_sites, is_osr, budget, .. } = assembly;
    let Installation { arena, watchpoint, constants, label } = installation;
    let memory = arena.reserve(code.len()).ok_or(Refusal::NoExecutableMemory)?;
    // SAFETY: a back end's trampoline passes five integer arguments on, which is what an entry takes.
    vm.set_trampoline(unsafe { std::mem::transmute::<usize, Trampoline>(backend.routines().trampoline) });
    let position = |origin: Origin| CodePosition { unit: origin.unit.0, pc: origin.pc };
    let units = units.iter().map(|unit| CodeUnit {
        // SAFETY: by the caller's promise.
        template: unsafe { Gc::from_address(unit.template as usize) },
        caller: unit.caller.map(position),
    });
    let parts = CodeParts {
        // SAFETY: the code starts with a prologue, and is given out only once it has been written.
        entry: unsafe { std::mem::transmute::<*const u8, Entry>(memory.as_ptr()) },
        watchpoint,
        units: units.collect(),
        call_sites: call_sites.into_iter().map(position).collect(),
        constants,
        external_bytes: code.len() + table.size(),
        payload: Box::new(Installed {
            exits: Cell::new(0),
            blamed: RefCell::default(),
            memory,
            table,
            is_osr,
            budget,
            backend,
            landmarks,
            label,
        }),
    };
    let cell = Code::new(vm, parts);
    let identity = landmarks.identity.expect("the entry stores the code's cell in the frame");
    code[identity..][..8].copy_from_slice(&cell.address().to_le_bytes());
    if Installed::of(&cell).memory.write(0, &code) { Ok(cell) } else { Err(Refusal::NoExecutableMemory) }
}

/// Sends the code's entry to the interpreter, and every return into it to the deoptimizer. So valid code checks
/// nothing, and no stack is walked.
pub fn invalidate(code: &Code) {
    let Installed { memory, table, backend, landmarks, .. } = Installed::of(code);
    let returns: Vec<u32> = table.exits.iter().filter(|exit| exit.is_lazy).map(|exit| exit.offset).collect();
    let patches = backend.invalidate(landmarks, &returns);
    memory.patch(patches.iter().map(|patch| (patch.offset, &patch.bytes[..])));
}

/// Lets light code make this many more of the calls that it counts before it asks the policy what to do.
pub fn set_budget(code: &Code, calls: u64) {
    if let Some(budget) = &Installed::of(code).budget {
        budget.set(calls.try_into().unwrap_or(i32::MAX));
    }
}

/// How many exits from the code have been taken.
pub fn exit_count(code: &Code) -> u32 {
    Installed::of(code).exits.get()
}

/// What the code was labelled with when it was installed, if that is a `T`.
pub fn label<T: Any>(code: &Code) -> Option<&T> {
    Installed::of(code).label.downcast_ref()
}

/// Where the code's instructions are, for profilers.
pub fn addresses(code: &Code) -> Range<usize> {
    let installed = Installed::of(code);
    let start = installed.memory.addresses().start;
    start..start + installed.landmarks.data
}
