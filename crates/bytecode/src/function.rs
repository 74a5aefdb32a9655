//! What is known about a function before it runs, and the way to its bytecode.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use minijs_parser::ast::{Function, FunctionKind};
use minijs_parser::{FunctionId, LineColumn, Name, Position, Program, Source, Text};

use crate::disassembler::Listing;
use crate::{Bytecode, Pc, generator, subject};

/// A function needs more registers than a frame can have. It is reported as a RangeError.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CompileError;

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Function is too large or too deeply nested to compile")
    }
}

impl std::error::Error for CompileError {}

/// One function of a program, or its top level.
pub struct FunctionInfo {
    program: Rc<Program>,
    id: FunctionId,
    bytecode: OnceCell<Box<Bytecode>>,
}

impl FunctionInfo {
    /// The function that runs a program's top level.
    pub fn top_level(program: Rc<Program>) -> Rc<Self> {
        Self::new(program, Program::TOP_LEVEL)
    }

    pub(crate) fn new(program: Rc<Program>, id: FunctionId) -> Rc<Self> {
        Rc::new(FunctionInfo { program, id, bytecode: OnceCell::new() })
    }

    /// The bytecode, which is generated on first use and never moves afterwards.
    pub fn compile(&self) -> Result<&Bytecode, CompileError> {
        if let Some(bytecode) = self.bytecode() {
            return Ok(bytecode);
        }
        let bytecode = Box::new(generator::generate(&self.program, self.id)?);
        Ok(self.bytecode.get_or_init(|| bytecode))
    }

    /// The bytecode, if it has been generated.
    pub fn bytecode(&self) -> Option<&Bytecode> {
        self.bytecode.get().map(|bytecode| &**bytecode)
    }

    pub fn program(&self) -> &Rc<Program> {
        &self.program
    }

    pub fn source(&self) -> &Rc<Source> {
        &self.program.source
    }

    /// The characters of a string of this function's program.
    pub fn text(&self, name: Name) -> Text<'_> {
        self.program.text(name)
    }

    /// The `name` property.
    pub fn name(&self) -> Text<'_> {
        self.text(self.syntax().name)
    }

    /// The name for traces and listings, which may be empty.
    pub fn debug_name(&self) -> Text<'_> {
        self.text(self.syntax().debug_name)
    }

    /// The `length` property.
    pub fn length(&self) -> u32 {
        self.syntax().length
    }

    pub fn kind(&self) -> FunctionKind {
        self.syntax().kind
    }

    pub fn is_strict(&self) -> bool {
        self.syntax().strict
    }

    pub fn is_async(&self) -> bool {
        self.syntax().is_async
    }

    pub fn is_generator(&self) -> bool {
        self.syntax().is_generator
    }

    pub fn is_class_constructor(&self) -> bool {
        matches!(self.kind(), FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor)
    }

    /// Whether `new` works on it.
    pub fn is_constructor(&self) -> bool {
        self.is_class_constructor() || (self.kind() == FunctionKind::Normal && !self.is_async() && !self.is_generator())
    }

    /// Whether `callee` on its arguments object is the function, and not an accessor that throws. This can be true
    /// of an object that `CreateArguments` makes, where aliasing could not be observed.
    pub fn arguments_have_callee(&self) -> bool {
        !self.is_strict() && self.syntax().has_simple_parameters
    }

    /// How many properties its code visibly gives to `this`.
    pub fn this_property_count(&self) -> u32 {
        self.syntax().this_property_count
    }

    /// The part of the source that `toString` gives.
    pub fn source_range(&self) -> Range<Position> {
        self.syntax().source_range.clone()
    }

    /// The line and column of the instruction at `pc`, or of the function's start while it has no bytecode.
    pub fn line_column_at(&self, pc: Pc) -> LineColumn {
        let position = self.bytecode().map_or(self.source_range().start, |bytecode| bytecode.position_at(pc));
        self.source().line_column(position)
    }

    /// How the source spells the callee or iterable of the instruction at `pc`, such as `user.save`.
    pub fn subject_at(&self, pc: Pc) -> Option<String> {
        let subjects = &self.bytecode()?.subjects;
        let index = subjects.binary_search_by_key(&pc, |&(pc, _)| pc).ok()?;
        Some(subject::describe(&self.program, subjects[index].1))
    }

    /// A listing of the bytecode, which is empty until that is generated.
    pub fn disassemble(&self) -> String {
        self.bytecode().map_or_else(String::new, |bytecode| Listing { function: self, bytecode }.to_string())
    }

    fn syntax(&self) -> &Function {
        &self.program[self.id]
    }
}

impl fmt::Debug for FunctionInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FunctionInfo({})", self.debug_name())
    }
}
