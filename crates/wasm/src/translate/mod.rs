//! From a function's body to a draft of machine IR, in one pass, for both tiers.
//!
//! Locals are the draft's variables, as is whatever lies on the operand stack at the end of a block. Baseline code is the
//! draft as it stands. For optimized code the variables are promoted, and get their registers from the full allocator.

mod aggregates;
mod calls;
mod control;
mod conversions;
mod draft;
mod exceptions;
mod heat;
mod memory;
mod numeric;
mod references;
mod simd;
mod stack;
mod tables;
mod variables;
mod wrappers;

use std::sync::Arc;

use minijs_machine::Type::I64;
use minijs_machine::{Address, Backend, Function, Refusal};
use wasmparser::Operator;

use crate::layout::CAUGHT;
use crate::module::{Module, valid};
use crate::runtime::{Position, Trap};
use crate::types::Signature;
use draft::{Draft, INSTANCE};

pub use wrappers::Wrapper;

/// What an engine's code is made for.
pub struct Target {
    pub backend: Arc<dyn Backend>,
    /// The address of the transfer buffer.
    pub transfer: usize,
    /// The first word of a struct or an array.
    pub opaque_header: u64,
    /// An access outside a 32-bit memory faults, and needs no check.
    pub has_guard_pages: bool,
    pub verify: bool,
    pub listing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tier {
    Baseline,
    Optimized,
    /// Optimized, and starting at the loop with this offset. Its argument is the address of baseline code's locals.
    Loop(u32),
}

pub struct Translation {
    pub function: Function,
    /// By the numbers of the exits.
    pub traps: Vec<(Trap, Position)>,
}

struct Translator<'a> {
    target: &'a Target,
    module: &'a Module,
    function: u32,
    signature: &'static Signature,
    tier: Tier,
    draft: Draft,
    stack: stack::Stack,
    locals: Vec<variables::Local>,
    /// Counts the points after which a local has to be read from its variable again.
    epoch: u32,
    /// The variable that has the function's own instance, while the pinned register may have another.
    own_instance: Address,
    frames: Vec<control::Frame>,
    /// While no path leads here, how many blocks have been opened since that began.
    dead_depth: Option<u32>,
    heat: heat::Heat,
}

/// Each family of operators gives back those that are not its own.
type Unhandled<'a> = Option<Operator<'a>>;

pub fn translate(target: &Target, module: &Module, function: u32, tier: Tier) -> Result<Translation, Refusal> {
    let mut draft = Draft::new(target.transfer, CAUGHT + 8);
    draft.ir.reserve(module.body_size(function) / 2);
    draft.ir.set_fallback(target.backend.routines().detour as u64);
    let mut translator = Translator {
        target,
        module,
        function,
        signature: module.functions[function as usize].signature(),
        tier,
        own_instance: draft.ir.variable(I64),
        draft,
        stack: stack::Stack::default(),
        locals: Vec::new(),
        epoch: 1,
        frames: Vec::new(),
        dead_depth: None,
        heat: heat::Heat::default(),
    };
    translator.body()?;
    Ok(translator.draft.finish())
}

/// A few bytes can stand for a thousand moves, so the size of a body does not bound its translation.
const MAX_INSTRUCTIONS: usize = 8 << 20;

impl Translator<'_> {
    fn body(&mut self) -> Result<(), Refusal> {
        let body = self.module.body(self.function);
        self.draft.offset = body.range().start as u32;
        self.declare_locals(&body);
        let instance = self.draft.copy(INSTANCE);
        self.draft.ir.store(I64, self.own_instance, instance);
        self.open_function();
        self.start_heat(&body);
        let mut operators = valid(body.get_operators_reader());
        while !operators.eof() {
            let (operator, offset) = valid(operators.read_with_offset());
            self.draft.offset = offset as u32;
            match self.dead_depth {
                Some(depth) => self.skip(operator, depth),
                None => self.operator(operator),
            }
            if self.draft.ir.instruction_count() > MAX_INSTRUCTIONS {
                return Err(Refusal::TooLarge);
            }
        }
        self.finish_heat();
        Ok(())
    }

    /// The commonest families come first.
    fn operator(&mut self, operator: Operator) {
        let unhandled = (self.variable_operator(operator))
            .and_then(|operator| self.numeric_operator(operator))
            .and_then(|operator| self.memory_operator(operator))
            .and_then(|operator| self.control_operator(operator))
            .and_then(|operator| self.call_operator(operator))
            .and_then(|operator| self.conversion_operator(operator))
            .and_then(|operator| self.reference_operator(operator))
            .and_then(|operator| self.aggregate_operator(operator))
            .and_then(|operator| self.table_operator(operator))
            .and_then(|operator| self.exception_operator(operator))
            .and_then(|operator| self.simd_operator(operator));
        assert!(unhandled.is_none(), "validation allows no other operator");
    }
}
