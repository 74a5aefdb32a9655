//! What all the functions of one source share, and the way from source text to bytecode.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use minijs_parser::ast::ModuleEntries;
use minijs_parser::{Deferred, Environment, Name, Options, OuterDeclarations, Outline, ParseError, SourceOrigin};
use minijs_parser::{ParseErrorKind, ProgramKind, Source, SyntaxTree, Text, Unit};

use crate::function::Code;
use crate::generator::{self, Failure};
use crate::saved::Saved;
use crate::{Bytecode, FunctionInfo};

/// A script, a module or the code of an eval.
pub struct Program {
    pub kind: ProgramKind,
    pub source: Arc<Source>,
    pub declarations: OuterDeclarations,
    /// Empty unless it is a module.
    pub module: ModuleEntries,
    /// See [`Outline::inspects_calls`].
    pub inspects_calls: bool,
    /// That of the top level.
    pub(crate) environment: Arc<Environment>,
    /// A program that was restored reads it only if it needs a function that was not saved.
    pub(crate) outline: OnceLock<Outline>,
    pub(crate) saved: Option<Saved>,
    pub(crate) parsed_functions: AtomicU32,
}

impl Program {
    /// The characters of a name in `declarations` or `module`.
    pub fn text(&self, name: Name) -> Text<'_> {
        self.environment.names.text(name)
    }

    /// How many of its functions have been compiled from their text, and not restored.
    pub fn parsed_function_count(&self) -> u32 {
        self.parsed_functions.load(Ordering::Relaxed)
    }

    pub(crate) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| self.saved.as_ref().expect("only a restored program lacks it").read_outline())
    }
}

/// Checks a whole source, and compiles its top level.
pub fn compile(
    source: &Arc<Source>,
    kind: ProgramKind,
    origin: SourceOrigin<'_>,
    options: Options<'_>,
) -> Result<Arc<FunctionInfo>, ParseError> {
    let (outline, mut tree) = minijs_parser::parse(source, kind, origin, options)?;
    let program = Arc::new(Program {
        kind,
        source: source.clone(),
        declarations: tree.declarations.clone(),
        module: std::mem::take(&mut tree.module),
        inspects_calls: outline.inspects_calls,
        environment: tree.environment.clone(),
        outline: outline.into(),
        saved: None,
        parsed_functions: AtomicU32::new(0),
    });
    let top_level = FunctionInfo::new(&program, tree[SyntaxTree::ROOT].header.clone(), &tree.environment, None);
    top_level.set_code(generate(&program, &tree)?, tree.environment);
    Ok(Arc::new(top_level))
}

pub(crate) fn compile_deferred(
    function: &FunctionInfo,
    deferred: &Deferred,
    options: Options<'_>,
) -> Result<Code, ParseError> {
    let program = function.program();
    let unit = Unit { source: &program.source, kind: program.kind, outline: program.outline(), options };
    let tree = minijs_parser::parse_function(unit, &function.outer, deferred, &function.header)?;
    Ok(Code { bytecode: generate(program, &tree)?, environment: tree.environment })
}

fn generate(program: &Arc<Program>, tree: &SyntaxTree) -> Result<Bytecode, ParseError> {
    program.parsed_functions.fetch_add(1, Ordering::Relaxed);
    generator::generate(program, tree, SyntaxTree::ROOT).map_err(|failure| ParseError {
        kind: ParseErrorKind::TooLarge,
        message: match failure {
            Failure::TooLarge => "Function is too large or too deeply nested to compile".to_owned(),
            Failure::OutOfMemory(error) => error.to_string(),
        },
        source: program.source.clone(),
        position: tree[SyntaxTree::ROOT].header.source_range.start,
    })
}
