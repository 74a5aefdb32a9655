//! Optimized machine code as a cell. It lives while a closure, a cache or a running frame refers to it.

use std::any::Any;

use minijs_bytecode::Pc;
use minijs_heap::{ExternalBytes, Gc, Header, Trace, Tracer};
use smallvec::SmallVec;

use crate::{Entry, Kind, Template, Value, Vm, Watchpoint, cell_type};

/// An instruction of one of the function bodies in a piece of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePosition {
    /// An index into [`CodeParts::units`].
    pub unit: u32,
    pub pc: Pc,
}

/// One function body in a piece of code.
#[derive(Clone, Copy)]
pub struct CodeUnit {
    pub template: Gc<Template>,
    /// The call at which it was inlined. The outermost function, which is the first unit, has none.
    pub caller: Option<CodePosition>,
}

/// What the back end hands over to make a [`Code`].
pub struct CodeParts {
    pub entry: Entry,
    /// Fires when the code must no longer run.
    pub watchpoint: Gc<Watchpoint>,
    pub units: Box<[CodeUnit]>,
    /// For each value of [`Frame::site`](crate::Frame::site), where the frame is.
    pub call_sites: Box<[CodePosition]>,
    /// The cells that the machine code and its deoptimization data refer to.
    pub constants: Box<[Value]>,
    /// The back end's own data, which owns the executable memory. It is not traced.
    pub payload: Box<dyn Any>,
    /// The size of the machine code and the payload.
    pub external_bytes: usize,
}

/// A piece of optimized code.
#[repr(C)]
pub struct Code {
    header: Header,
    parts: CodeParts,
    _memory: ExternalBytes,
}

cell_type!(Code, Kind::Code);

impl Code {
    /// This may collect, so something else must keep the cells in `parts` alive until it returns.
    pub fn new(vm: &mut Vm, parts: CodeParts) -> Gc<Self> {
        let memory = vm.heap.external_bytes(parts.external_bytes);
        let code = vm.allocate(Self { header: Kind::Code.header(), parts, _memory: memory });
        code.watchpoint().guard_code(code);
        code
    }

    #[inline(always)]
    pub fn entry(&self) -> Entry {
        self.parts.entry
    }

    /// The outermost function's template.
    pub fn template(&self) -> Gc<Template> {
        self.parts.units[0].template
    }

    pub fn watchpoint(&self) -> Gc<Watchpoint> {
        self.parts.watchpoint
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.parts.watchpoint.is_valid()
    }

    pub fn units(&self) -> &[CodeUnit] {
        &self.parts.units
    }

    /// The back end's data, if it is a `T`.
    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.parts.payload.downcast_ref()
    }

    /// Where a frame at a call site is in each of the functions inlined there, innermost first.
    pub fn places_at(&self, site: u32) -> SmallVec<[(Gc<Template>, Pc); 4]> {
        let unit = |position: &CodePosition| self.parts.units[position.unit as usize];
        std::iter::successors(Some(self.parts.call_sites[site as usize]), |position| unit(position).caller)
            .map(|position| (unit(&position).template, position.pc))
            .collect()
    }
}

impl Trace for Code {
    fn trace(&self, tracer: &mut Tracer) {
        self.parts.watchpoint.trace(tracer);
        self.parts.constants.trace(tracer);
        self.parts.units.iter().for_each(|unit| unit.template.trace(tracer));
    }
}
