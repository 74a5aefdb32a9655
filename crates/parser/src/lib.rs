//! Internal to minijs, with no stable API: source text to a resolved syntax tree.
//!
//! `front` runs boa_parser, `lower` turns its tree into ours, and `resolve` binds names and places variables. No
//! boa type leaves this crate, and its tree is dropped before parsing returns.

pub mod ast;
mod error;
mod front;
mod lower;
mod names;
mod program;
mod resolve;
mod scope;
mod source;
#[cfg(test)]
mod tests;

pub use error::{ParseError, ParseErrorKind};
pub use names::{Name, Names, Text};
pub use program::{ClassId, ExprId, FunctionId, PrivateId, Program, ProgramKind, RefId, ScopeId, StmtId, VarId};
pub use scope::*;
pub use source::{LineColumn, Position, Source};

use front::Goal;
use lower::Request;
use std::rc::Rc;

/// Extensions to the language.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Turns on `%Name(...)` calls, and tells which names exist.
    pub natives: Option<fn(&str) -> bool>,
}

/// Parses a script, a module, a line of the REPL or the code of an indirect eval.
pub fn parse(source: Source, kind: ProgramKind, options: Options) -> Result<Rc<Program>, ParseError> {
    let goal = match kind {
        ProgramKind::Script | ProgramKind::Eval => Goal::Script,
        ProgramKind::Repl => Goal::Statements { allow_await: true },
        ProgramKind::Module => Goal::Module,
    };
    run(goal, Request { source: &Rc::new(source), kind, options, caller: None, dynamic_body: None })
}

/// Parses the code of a direct eval that is called in `scope` of `caller`.
pub fn parse_direct_eval(
    source: Source,
    caller: &Rc<Program>,
    scope: ScopeId,
    options: Options,
) -> Result<Rc<Program>, ParseError> {
    let goal = if caller.eval_sites[&scope].strict { Goal::StrictScript } else { Goal::Script };
    let caller = Some((&**caller, scope));
    run(goal, Request { source: &Rc::new(source), kind: ProgramKind::Eval, options, caller, dynamic_body: None })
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
    let (prefix, star) = (if function.is_async { "async " } else { "" }, if function.is_generator { "*" } else { "" });
    let mut text = format!("({prefix}function{star} anonymous(").into_bytes();
    source::push_wtf8(&mut text, function.parameters);
    text.extend_from_slice(b"\n) ");
    let dynamic_body = Some(text.len() as Position);
    text.extend_from_slice(b"{\n");
    source::push_wtf8(&mut text, function.body);
    text.extend_from_slice(b"\n})");
    let source = &Rc::new(Source::from_wtf8("<anonymous>", text));
    run(Goal::Script, Request { source, kind: ProgramKind::Script, options, caller: None, dynamic_body })
}

fn run(goal: Goal, request: Request<'_>) -> Result<Rc<Program>, ParseError> {
    front::parse(request.source, goal, request.options.natives.is_some(), &|tree| lower::lower(tree, request))
        .map(Rc::new)
        .map_err(|error| error.in_source(request.source))
}

/// Runs one level of a recursion over a syntax tree, on a fresh piece of stack if this one is nearly used up.
#[inline]
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
