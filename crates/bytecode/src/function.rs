//! What is known about a function before it runs, and the way to its bytecode.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use minijs_parser::ast::{FunctionHeader, FunctionKind};
use minijs_parser::{
    Deferred, Environment, LineColumn, Name, Options, ParseError, Position, Source, SourceOrigin, Text,
};

use crate::disassembler::Listing;
use crate::{Bytecode, Pc, Program, program, saved};

/// One function of a program, or its top level.
pub struct FunctionInfo {
    program: Arc<Program>,
    pub(crate) header: FunctionHeader,
    /// That of the tree that it was found in, which has the header's names.
    pub(crate) outer: Arc<Environment>,
    /// `None` if it was compiled from that tree.
    pub(crate) deferred: Option<Deferred>,
    /// Which of the program's saved functions it is, if it is one.
    pub(crate) saved_index: Option<u32>,
    code: OnceLock<Box<Code>>,
}

/// Bytecode, with the names that it refers to.
pub(crate) struct Code {
    pub bytecode: Bytecode,
    pub environment: Arc<Environment>,
}

impl FunctionInfo {
    pub(crate) fn new(
        program: &Arc<Program>,
        header: FunctionHeader,
        outer: &Arc<Environment>,
        deferred: Option<Deferred>,
    ) -> Self {
        let code = OnceLock::new();
        FunctionInfo { program: program.clone(), header, outer: outer.clone(), deferred, saved_index: None, code }
    }

    /// If two threads have compiled the function at once, the first one's code stays.
    pub(crate) fn set_code(&self, bytecode: Bytecode, environment: Arc<Environment>) -> &Bytecode {
        &self.code.get_or_init(|| Box::new(Code { bytecode, environment })).bytecode
    }

    pub(crate) fn code(&self) -> Option<&Code> {
        self.code.get().map(|code| &**code)
    }

    /// The bytecode, which is generated on first use and never moves afterwards. The source is known to be valid, so
    /// this fails only if the function is too large.
    pub fn compile(&self) -> Result<&Bytecode, ParseError> {
        self.compile_with(Options::default())
    }

    /// As [`compile`](Self::compile), in a way that can be stopped.
    pub fn compile_with(&self, options: Options<'_>) -> Result<&Bytecode, ParseError> {
        if let Some(bytecode) = self.bytecode() {
            return Ok(bytecode);
        }
        let Code { bytecode, environment } = match (self.saved_index, &self.deferred) {
            (Some(index), _) => saved::read_code(self, index),
            (None, Some(deferred)) => program::compile_deferred(self, deferred, options)?,
            (None, None) => unreachable!("a function that is not deferred is compiled with its tree"),
        };
        Ok(self.set_code(bytecode, environment))
    }

    /// Compiles it and every function inside it.
    pub fn compile_all(&self, options: Options<'_>) -> Result<(), ParseError> {
        let mut pending = vec![self];
        while let Some(function) = pending.pop() {
            pending.extend(function.compile_with(options)?.functions.iter().map(|inner| &**inner));
        }
        Ok(())
    }

    /// The bytecode, if it has been generated.
    #[inline]
    pub fn bytecode(&self) -> Option<&Bytecode> {
        self.code.get().map(|code| &code.bytecode)
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.program.source
    }

    /// The characters of a string in its bytecode.
    pub fn text(&self, name: Name) -> Text<'_> {
        self.code().expect("only bytecode has names").environment.names.text(name)
    }

    /// What to compile the code of the direct eval with this index in [`Bytecode::eval_sites`] with.
    pub fn eval_origin(&self, index: u32) -> SourceOrigin<'_> {
        let code = self.code().expect("only bytecode has evals");
        SourceOrigin::DirectEval(&code.environment, &code.bytecode.eval_sites[index as usize])
    }

    /// The `name` property.
    pub fn name(&self) -> Text<'_> {
        self.outer.names.text(self.header.name)
    }

    /// The name for traces and listings, which may be empty.
    pub fn debug_name(&self) -> Text<'_> {
        self.outer.names.text(self.header.debug_name)
    }

    /// The `length` property.
    pub fn length(&self) -> u32 {
        self.header.length
    }

    pub fn kind(&self) -> FunctionKind {
        self.header.kind
    }

    pub fn is_strict(&self) -> bool {
        self.header.strict
    }

    pub fn is_async(&self) -> bool {
        self.header.is_async
    }

    pub fn is_generator(&self) -> bool {
        self.header.is_generator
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
        !self.is_strict() && self.header.has_simple_parameters
    }

    /// How many properties its code visibly gives to `this`.
    pub fn this_property_count(&self) -> u32 {
        self.header.this_property_count
    }

    /// The part of the source that `toString` gives.
    pub fn source_range(&self) -> Range<Position> {
        self.header.source_range.clone()
    }

    /// The line and column of the instruction at `pc`, or of the function's start while it has no bytecode.
    pub fn line_column_at(&self, pc: Pc) -> LineColumn {
        let position = self.bytecode().map_or(self.source_range().start, |bytecode| bytecode.position_at(pc));
        self.source().line_column(position)
    }

    /// How the source spells the callee or iterable of the instruction at `pc`, such as `user.save`.
    pub fn subject_at(&self, pc: Pc) -> Option<String> {
        self.bytecode()?.subject_at(pc).map(str::to_owned)
    }

    /// A listing of the bytecode, which is empty until that is generated.
    pub fn disassemble(&self) -> String {
        self.bytecode().map_or_else(String::new, |bytecode| Listing { function: self, bytecode }.to_string())
    }
}

impl fmt::Debug for FunctionInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FunctionInfo({})", self.debug_name())
    }
}
