//! Turns the syntax tree of one function into bytecode.
//!
//! An expression is compiled for its use: [`effect`](Generator::effect) when the value is dropped,
//! [`branch`](Generator::branch) for a condition, [`value`](Generator::value) for any register, which for a local
//! variable is its own, and [`value_into`](Generator::value_into) for a given one. A destination that is a temporary
//! may serve as scratch space; one that is a variable is written once, last.
//!
//! Temporaries form a stack. Each of those four, and each statement, frees the ones that it used.

mod assignments;
mod calls;
mod classes;
mod conditions;
mod control;
mod coroutines;
mod emitter;
mod expressions;
mod folding;
mod functions;
mod iterators;
mod literals;
mod loops;
mod operators;
mod patterns;
mod places;
mod statements;
mod tables;
mod variables;

use std::sync::Arc;

use minijs_parser::ast::Function;
use minijs_parser::{ExprId, FunctionId, OutOfMemory, Position, ScopeId, SyntaxTree};

use self::control::Control;
use self::emitter::{Emitter, Label};
use self::tables::Tables;
use crate::{Bytecode, Instruction, Liveness, Program, Reg, SuspendPoint, subject};

/// Leaves room above for the windows of calls, so that register arithmetic cannot wrap.
const MAX_REGISTERS: u32 = 60_000;

/// Why a function has no bytecode.
#[derive(Clone, Copy)]
pub(crate) enum Failure {
    /// It needs more registers than a frame can have.
    TooLarge,
    OutOfMemory(OutOfMemory),
}

/// Compiles a function of `tree`, which is part of `program`.
pub(crate) fn generate(program: &Arc<Program>, tree: &SyntaxTree, id: FunctionId) -> Result<Bytecode, Failure> {
    let mut generator = Generator::new(program, tree, &tree[id])?;
    generator.deeper(Generator::function_body);
    generator.finish()
}

struct Generator<'a> {
    program: &'a Arc<Program>,
    tree: &'a SyntaxTree,
    function: &'a Function,
    code: Emitter,
    tables: Tables,
    /// Differs from the function's own inside a class definition.
    strict: bool,

    first_local: u16,
    first_temporary: u32,
    next_temporary: u32,
    register_count: u32,

    /// The open scopes of this function that have a context, outermost first.
    contexts: Vec<(ScopeId, Reg)>,
    /// The constructs that `break`, `continue` and `return` must find or pass, outermost first.
    controls: Vec<Control>,
    /// Where a `?.` goes when it finds a nullish value.
    chain_exit: Option<Label>,
    /// Holds the completion value, while compiling statements that may provide it.
    completion: Option<Reg>,
    coroutine: Option<Reg>,
    /// Holds the resources of the innermost scope that has `using` declarations.
    resources: Option<Reg>,
    /// Once this is set, no more expressions or statements are compiled.
    failure: Option<Failure>,
}

impl<'a> Generator<'a> {
    fn new(program: &'a Arc<Program>, tree: &'a SyntaxTree, function: &'a Function) -> Result<Self, Failure> {
        let first_local = Reg::FIRST_PARAMETER.index() + function.parameters.len();
        let first_temporary = first_local + function.local_count as usize;
        if first_temporary >= MAX_REGISTERS as usize {
            return Err(Failure::TooLarge);
        }
        Ok(Generator {
            program,
            tree,
            function,
            code: Emitter::new(function.header.source_range.start),
            tables: Tables::new(),
            strict: function.header.strict,
            first_local: first_local as u16,
            first_temporary: first_temporary as u32,
            next_temporary: first_temporary as u32,
            register_count: first_temporary as u32,
            contexts: Vec::new(),
            controls: Vec::new(),
            chain_exit: None,
            completion: None,
            coroutine: None,
            resources: None,
            failure: None,
        })
    }

    fn finish(self) -> Result<Bytecode, Failure> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        if self.register_count > MAX_REGISTERS {
            return Err(Failure::TooLarge);
        }
        let mut bytecode = Bytecode {
            parameter_count: self.function.parameters.len() as u16,
            locals_end: self.first_temporary as u16,
            register_count: self.register_count as u16,
            mapped_parameters: self.function.mapped_parameters.clone().unwrap_or_default(),
            assigns_mapped_parameters: self.function.assigns_mapped_parameters,
            ..self.tables.into_bytecode()
        };
        self.code.finish(&mut bytecode);
        if self.coroutine.is_some() {
            bytecode.suspend_points = suspend_points(&bytecode);
        }
        debug_assert!(
            Liveness::new(&bytecode).live_in(0).iter().all(|register| register.0 < bytecode.locals_end),
            "a temporary is read before it is written"
        );
        Ok(bytecode)
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.emit(instruction);
    }

    /// Emits an instruction whose errors should name `subject`.
    fn emit_about(&mut self, subject: Option<ExprId>, instruction: Instruction) {
        if let Some(subject) = subject {
            self.code.name_subject(|text| subject::spell(self.tree, subject, text));
        }
        self.emit(instruction);
    }

    fn copy(&mut self, dst: Reg, src: Reg) {
        if dst != src {
            self.emit(Instruction::Move { dst, src });
        }
    }

    /// The next free register. Past the limit they repeat, and the function is refused at the end.
    fn temporary(&mut self) -> Reg {
        let register = self.next_free();
        self.next_temporary += 1;
        self.register_count = self.register_count.max(self.next_temporary);
        register
    }

    fn next_free(&self) -> Reg {
        Reg(self.next_temporary.min(MAX_REGISTERS) as u16)
    }

    fn is_temporary(&self, register: Reg) -> bool {
        u32::from(register.0) >= self.first_temporary
    }

    /// Runs `body`, and then frees the temporaries that it took.
    fn with_temporaries<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.next_temporary;
        let result = body(self);
        self.next_temporary = mark;
        result
    }

    /// Makes `dst` the next temporary, if it is the latest one, so that a window of operands can start at it.
    /// The caller must be inside [`with_temporaries`](Self::with_temporaries).
    fn start_window_at(&mut self, dst: Reg) -> Reg {
        if self.is_temporary(dst) && u32::from(dst.0) + 1 == self.next_temporary {
            self.next_temporary -= 1;
        }
        self.next_free()
    }

    /// `dst` if it may serve as scratch space, else a new temporary.
    fn scratch(&mut self, dst: Reg) -> Reg {
        if self.is_temporary(dst) { dst } else { self.temporary() }
    }

    /// Runs code that builds its result in several steps, without exposing them in a variable.
    fn in_steps(&mut self, dst: Reg, build: impl FnOnce(&mut Self, Reg)) {
        let result = self.scratch(dst);
        build(self, result);
        self.copy(dst, result);
    }

    /// Runs `body` with its instructions attributed to `position`.
    fn at<T>(&mut self, position: Position, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.code.position, position);
        let result = body(self);
        self.code.position = outer;
        result
    }

    /// One level of the recursion over expressions: at the node's position, with stack to spare, freeing temporaries.
    fn visit(&mut self, expression: ExprId, body: impl FnOnce(&mut Self)) {
        let position = self.tree[expression].position;
        self.deeper(|this| this.at(position, |this| this.with_temporaries(body)));
    }

    /// Runs one level of a recursion, with stack to spare.
    fn deeper(&mut self, body: impl FnOnce(&mut Self)) {
        if self.failure.is_none()
            && let Err(error) = minijs_parser::with_stack(|| body(self))
        {
            self.failure = Some(Failure::OutOfMemory(error));
        }
    }
}

fn suspend_points(bytecode: &Bytecode) -> Box<[SuspendPoint]> {
    let liveness = Liveness::new(bytecode);
    let points = (0..).zip(&bytecode.instructions).filter_map(|(pc, instruction)| {
        let Instruction::Suspend { dst, .. } = *instruction else { return None };
        let mut live = liveness.live_out(pc);
        live.remove(dst);
        (0..Reg::FIRST_PARAMETER.0).for_each(|fixed| live.insert(Reg(fixed)));
        Some(SuspendPoint { pc, live: live.iter().collect() })
    });
    points.collect()
}
