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

use error::EarlyError;
use front::{Cuts, Goal, Input};
use lower::{Origin, Request};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

/// What the engine asks of a parse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Turns on `%Name(...)` calls, and tells which names exist.
    pub natives: Option<fn(&str) -> bool>,
    /// Once this is raised, parsing ends with [`ParseErrorKind::Stopped`].
    pub stop: Option<&'a AtomicBool>,
}

impl Options<'_> {
    fn should_stop(self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }
}

/// Parses a script, a module, a line of the REPL or the code of an indirect eval.
pub fn parse(source: Source, kind: ProgramKind, options: Options<'_>) -> Result<Rc<Program>, ParseError> {
    run(source, kind, options, Origin::Host)
}

/// Parses the code of a direct eval that is called in `scope` of `caller`.
pub fn parse_direct_eval(
    source: Source,
    caller: &Rc<Program>,
    scope: ScopeId,
    options: Options<'_>,
) -> Result<Rc<Program>, ParseError> {
    run(source, ProgramKind::Eval, options, Origin::DirectEval(caller, scope))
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
pub fn parse_dynamic_function(function: DynamicFunction<'_>, options: Options<'_>) -> Result<Rc<Program>, ParseError> {
    let (prefix, star) = (if function.is_async { "async " } else { "" }, if function.is_generator { "*" } else { "" });
    let mut text = format!("({prefix}function{star} anonymous(").into_bytes();
    source::push_wtf8(&mut text, function.parameters);
    text.extend_from_slice(b"\n) ");
    let origin = Origin::DynamicFunction { body_start: text.len() as Position };
    text.extend_from_slice(b"{\n");
    source::push_wtf8(&mut text, function.body);
    text.extend_from_slice(b"\n})");
    run(Source::from_wtf8("<anonymous>", text), ProgramKind::Script, options, origin)
}

/// Parses a script whose completion value is a function with this body. Lines and columns are those of the body alone.
pub fn parse_function_body(
    name: &str,
    parameters: &[&str],
    body: &str,
    options: Options<'_>,
) -> Result<Rc<Program>, ParseError> {
    let head = format!("(function ({}) {{", parameters.join(", "));
    let origin = Origin::DynamicFunction { body_start: head.len() as Position - 1 };
    let text = match body.strip_prefix("#!") {
        Some(rest) => [&head, "//", rest, "\n})"].concat(),
        None => [&head, body, "\n})"].concat(),
    };
    run(Source::new(name, text).with_hidden_prefix(head.len() as Position), ProgramKind::Script, options, origin)
}

fn run(source: Source, kind: ProgramKind, options: Options<'_>, origin: Origin<'_>) -> Result<Rc<Program>, ParseError> {
    let source = &Rc::new(source);
    if source.bytes().len() > front::MAX_SOURCE_LENGTH {
        return Err(EarlyError::too_large("Source text is too large").in_source(source));
    }
    let cuts = if kind == ProgramKind::Repl {
        Cuts::default()
    } else {
        Cuts::new(source.bytes(), front::PIECE_LENGTH, options)
    };
    if options.should_stop() {
        return Err(EarlyError::stopped().in_source(source));
    }
    match run_with_cuts(source, &cuts, kind, options, origin) {
        // The fault may lie in a cut, so the whole text has the last word.
        Err(error) if !cuts.pieces.is_empty() && error.kind != ParseErrorKind::Stopped => {
            run_with_cuts(source, &Cuts::default(), kind, options, origin)
        }
        result => result,
    }
}

fn run_with_cuts(
    source: &Rc<Source>,
    cuts: &Cuts,
    kind: ProgramKind,
    options: Options<'_>,
    origin: Origin<'_>,
) -> Result<Rc<Program>, ParseError> {
    let goal = match (kind, origin) {
        (ProgramKind::Module, _) => Goal::Module,
        (ProgramKind::Repl, _) => Goal::Statements { allow_await: true },
        (_, Origin::DirectEval(caller, scope)) if caller.eval_sites[&scope].strict => Goal::StrictScript,
        _ => Goal::Script,
    };
    let request = Request { source, input: Input { source, cuts, options }, kind, origin };
    front::parse(request.input, None, goal, &mut |body, tree| lower::lower(body, tree, request))
        .map(Rc::new)
        .map_err(|error| error.in_source(source))
}

/// Runs one level of a recursion over a syntax tree, on a fresh piece of stack if this one is nearly used up.
#[inline]
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
