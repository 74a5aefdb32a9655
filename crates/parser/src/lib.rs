//! Internal to minijs, with no stable API: source text to a resolved syntax tree.

pub mod ast;
mod error;
mod names;
mod program;
mod scope;
mod source;

pub use error::{ParseError, ParseErrorKind};
pub use names::{Name, Names, Text};
pub use program::{ClassId, ExprId, FunctionId, PrivateId, Program, ProgramKind, RefId, ScopeId, StmtId, VarId};
pub use scope::*;
pub use source::{LineColumn, Position, Source};
use std::rc::Rc;

/// Extensions to the language.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Turns on `%Name(...)` calls, and tells which names exist.
    pub natives: Option<fn(&str) -> bool>,
}

/// Parses a script, a module, a line of the REPL or the code of an indirect eval.
pub fn parse(source: Source, kind: ProgramKind, options: Options) -> Result<Rc<Program>, ParseError> {
    todo!()
}

/// Parses the code of a direct eval that is called in `scope` of `caller`.
pub fn parse_direct_eval(
    source: Source,
    caller: &Rc<Program>,
    scope: ScopeId,
    options: Options,
) -> Result<Rc<Program>, ParseError> {
    todo!()
}

/// The parts of a function that `new Function` or one of its siblings makes.
#[derive(Clone, Copy, Debug)]
pub struct DynamicFunction<'a> {
    pub is_async: bool,
    pub is_generator: bool,
    /// The parameters, joined with commas.
    pub parameters: &'a [u16],
    pub body: &'a [u16],
}

/// Parses a dynamic function as a script whose completion value is that function.
pub fn parse_dynamic_function(function: DynamicFunction<'_>, options: Options) -> Result<Rc<Program>, ParseError> {
    todo!()
}

/// Runs one level of a recursion over a syntax tree, on a fresh piece of stack if this one is nearly used up.
#[inline]
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
