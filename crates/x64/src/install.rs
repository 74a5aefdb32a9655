//! The main thread's part: making machine code a cell, and patching it once it is invalid.

use std::any::Any;
use std::ops::Range;

use minijs_heap::Gc;
use minijs_object::{Code, CodeParts, CodePosition, CodeUnit, Entry, Value, Vm, Watchpoint};
use minijs_os::{CodeArena, ExecutableMemory};
use minijs_turbo::graph::Origin;

use crate::asm::NEAR_CALL_SIZE;
use crate::deopt::Table;
use crate::emit::Landmarks;
use crate::{Assembly, Refusal};

const CALL: u8 = 0xE8;
const JUMP: u8 = 0xE9;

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
    landmarks: Landmarks,
    label: Box<dyn Any>,
}

impl Installed {
    pub fn of(code: &Code) -> &Self {
        code.payload().expect("this back end made the code")
    }
}

/// # Safety
/// The assembly was compiled from a graph of this engine, whose cells have been kept alive since.
pub unsafe fn install(vm: &mut Vm, assembly: Assembly, installation: Installation) -> Result<Gc<Code>, Refusal> {
    let Assembly { mut code, landmarks, table, units, call_sites, is_osr, .. } = assembly;
    let Installation { arena, watchpoint, constants, label } = installation;
    let memory = arena.reserve(code.len()).ok_or(Refusal::NoExecutableMemory)?;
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
        payload: Box::new(Installed { memory, table, is_osr, landmarks, label }),
    };
    let cell = Code::new(vm, parts);
    code[landmarks.cell..][..8].copy_from_slice(&cell.address().to_le_bytes());
    Installed::of(&cell).memory.write(0, &code).then_some(cell).ok_or(Refusal::NoExecutableMemory)
}

/// Sends the code's entry to the interpreter, and every return into it to the deoptimizer. So valid code checks
/// nothing, and no stack is walked.
pub fn invalidate(_: &mut Vm, code: Gc<Code>) {
    let Installed { memory, table, landmarks, is_osr, .. } = Installed::of(&code);
    let branch = |opcode, from: usize, to: usize| {
        let [a, b, c, d] = (to.wrapping_sub(from + NEAR_CALL_SIZE) as u32).to_le_bytes();
        (from, [opcode, a, b, c, d])
    };
    let returns = table.exits.iter().filter(|exit| exit.is_lazy);
    let entry = (!is_osr).then(|| branch(JUMP, 0, landmarks.invalid_entry));
    let patches: Vec<_> =
        returns.map(|exit| branch(CALL, exit.offset as usize, landmarks.deoptimize)).chain(entry).collect();
    memory.patch(patches.iter().map(|(offset, bytes)| (*offset, &bytes[..])));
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
