//! Internal to minijs, with no stable API: source text to resolved syntax trees, one function at a time.
//!
//! `preparser` checks a whole source and outlines its functions. When a function's tree is wanted, `boa` respells its
//! text and runs boa_parser, `lower` turns that tree into ours, and `resolve` binds names and places variables. No boa
//! type leaves this crate.

pub mod ast;
mod boa;
mod environment;
mod error;
mod lexer;
mod lower;
mod names;
mod outline;
mod preparser;
mod resolve;
mod scope;
mod source;
mod stack;
#[cfg(test)]
mod tests;
mod tree;

pub use environment::{Deferred, Environment, EvalSite};
pub use error::{ParseError, ParseErrorKind};
pub use names::{Name, Names, Text};
pub use outline::Outline;
pub use scope::*;
pub use source::{LineColumn, Position, Source};
pub use stack::{OutOfMemory, with_stack};
pub use tree::{ClassId, ExprId, FunctionId, PrivateId, ProgramKind, RefId, ScopeId, StmtId, SyntaxTree, VarId};

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use error::EarlyError;
use outline::ModuleOutline;

/// Offsets are 32 bits wide, and respelling may lengthen the text.
const MAX_SOURCE_LENGTH: usize = 1 << 29;

/// What the engine asks of a parse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Turns on `%Name(...)` calls, and tells which names exist.
    pub natives: Option<fn(&str) -> bool>,
    /// Once this is raised, parsing ends with [`ParseErrorKind::Stopped`].
    pub stop: Option<&'a AtomicBool>,
}

impl Options<'_> {
    #[inline(always)]
    fn should_stop(self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }
}

/// Where a source comes from.
#[derive(Clone, Copy)]
pub enum SourceOrigin<'a> {
    /// A file, a line of the REPL or an indirect eval.
    Host,
    /// With the function that calls it, and the place of the call.
    DirectEval(&'a Arc<Environment>, &'a EvalSite),
    /// A function in parentheses that was put together from parts, with where its body must open.
    DynamicFunction { body_start: Position },
}

/// A source that the pre-parser has accepted.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub source: &'a Arc<Source>,
    pub kind: ProgramKind,
    pub outline: &'a Outline,
    pub options: Options<'a>,
}

/// Checks a source for syntax errors, and builds nothing.
pub fn check(source: &Arc<Source>, kind: ProgramKind, options: Options<'_>) -> Result<(), ParseError> {
    preparse(source, kind, SourceOrigin::Host, options).map(|_| ())
}

/// Checks a whole source, and builds the tree of its top level.
pub fn parse(
    source: &Arc<Source>,
    kind: ProgramKind,
    origin: SourceOrigin<'_>,
    options: Options<'_>,
) -> Result<(Outline, SyntaxTree), ParseError> {
    let (outline, module) = preparse(source, kind, origin, options)?;
    let unit = Unit { source, kind, outline: &outline, options };
    let tree = lower::top_level(unit, origin, &module).map_err(|error| error.in_source(source))?;
    Ok((outline, tree))
}

/// Builds the tree of a function that was deferred by the tree whose environment is `outer`. It fails only for lack
/// of memory, or when it is stopped.
pub fn parse_function(
    unit: Unit<'_>,
    outer: &Arc<Environment>,
    function: &Deferred,
    header: &ast::FunctionHeader,
) -> Result<SyntaxTree, ParseError> {
    lower::function(unit, outer, function, header).map_err(|error| error.in_source(unit.source))
}

fn preparse(
    source: &Arc<Source>,
    kind: ProgramKind,
    origin: SourceOrigin<'_>,
    options: Options<'_>,
) -> Result<(Outline, ModuleOutline), ParseError> {
    if source.bytes().len() > MAX_SOURCE_LENGTH {
        return Err(EarlyError::too_large("Source text is too large").in_source(source));
    }
    preparser::preparse(source.bytes(), kind, origin, options).map_err(|error| error.in_source(source))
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

impl DynamicFunction<'_> {
    /// A script whose completion value is the function, and the origin to parse it with.
    pub fn to_source(self) -> (Source, SourceOrigin<'static>) {
        let prefix = if self.is_async { "async " } else { "" };
        let star = if self.is_generator { "*" } else { "" };
        let mut text = format!("({prefix}function{star} anonymous(").into_bytes();
        source::push_wtf8(&mut text, self.parameters);
        text.extend_from_slice(b"\n) ");
        let origin = SourceOrigin::DynamicFunction { body_start: text.len() as Position };
        text.extend_from_slice(b"{\n");
        source::push_wtf8(&mut text, self.body);
        text.extend_from_slice(b"\n})");
        (Source::from_wtf8("<anonymous>", text), origin)
    }
}

/// A script whose completion value is a function with this body, and the origin to parse it with. Lines and columns
/// are those of the body alone.
pub fn function_body_source(name: &str, parameters: &[&str], body: &str) -> (Source, SourceOrigin<'static>) {
    let head = format!("(function ({}) {{", parameters.join(", "));
    let origin = SourceOrigin::DynamicFunction { body_start: head.len() as Position - 1 };
    let text = match body.strip_prefix("#!") {
        Some(rest) => [&head, "//", rest, "\n})"].concat(),
        None => [&head, body, "\n})"].concat(),
    };
    (Source::new(name, text).with_hidden_prefix(head.len() as Position), origin)
}
