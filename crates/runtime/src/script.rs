//! The way from source text to a running script, and the errors on it.

use std::cell::RefCell;
use std::sync::Arc;

use minijs_bytecode::FunctionInfo;
use minijs_heap::Gc;
use minijs_object::{
    Boxed, Closure, Context, ErrorKind, JsResult, Object, Origin, Protector, Template, Throw, Value, Vm, payload,
};
use minijs_parser::{Options, ParseError, ParseErrorKind, Position, ProgramKind, Source, SourceOrigin};

use crate::{CachedPrograms, State};

/// How an engine compiles source text.
#[derive(Default)]
pub struct CompilerSettings {
    /// Compile every function at once, and not at its first call.
    pub is_eager: bool,
    pub cache: RefCell<Option<CachedPrograms>>,
}

/// The place in a source that an error is about, when that is not where the error was made.
#[derive(Clone)]
pub struct SourceLocation {
    pub source: Arc<Source>,
    pub position: Position,
}

payload!(SourceLocation, "SourceLocation", {});

impl SourceLocation {
    /// For a syntax error or a failed import, the place at fault.
    pub fn of(vm: &mut Vm, error: Gc<Object>) -> Option<Gc<Boxed<Self>>> {
        error.get_private(vm, vm.private_keys.location)?.value.boxed()
    }

    /// Makes this the place that `error` is about.
    pub fn attach_to(self, vm: &mut Vm, error: Gc<Object>) {
        let location = Boxed::new(vm, self).to_value();
        error.set_private(vm, vm.private_keys.location, location);
    }
}

/// Throws an error about a place in a source.
pub fn throw_error_at(vm: &mut Vm, kind: ErrorKind, message: &str, location: SourceLocation) -> Throw {
    let error = vm.new_error(kind, message);
    location.attach_to(vm, error);
    vm.throw(error.into())
}

fn parser_options(vm: &Vm) -> Options<'_> {
    Options { natives: State::of(vm).natives, stop: Some(vm.termination_flag()) }
}

/// Throws the error for a source that did not parse.
pub fn throw_parse_error(vm: &mut Vm, error: &ParseError) -> Throw {
    if error.kind == ParseErrorKind::Stopped {
        return vm.stop_compiling();
    }
    let kind = if error.kind == ParseErrorKind::TooLarge { ErrorKind::RangeError } else { ErrorKind::SyntaxError };
    throw_error_at(vm, kind, &error.message, SourceLocation { source: error.source.clone(), position: error.position })
}

/// Checks a source and compiles its top level, or finds that in the code cache.
pub fn compile(
    vm: &Vm,
    source: Source,
    kind: ProgramKind,
    origin: SourceOrigin<'_>,
) -> Result<Arc<FunctionInfo>, ParseError> {
    let source = Arc::new(source);
    let options = parser_options(vm);
    let settings = &State::of(vm).compiler;
    let top_level = match settings.cache.borrow_mut().as_mut() {
        Some(cache) => cache.compile(&source, kind, origin, options)?,
        None => minijs_bytecode::compile(&source, kind, origin, options)?,
    };
    finish_compiling(vm, top_level)
}

/// As [`compile`], without the code cache. Code that a script has made up is not worth keeping there.
pub(crate) fn compile_uncached(
    vm: &Vm,
    source: Source,
    kind: ProgramKind,
    origin: SourceOrigin<'_>,
) -> Result<Arc<FunctionInfo>, ParseError> {
    finish_compiling(vm, minijs_bytecode::compile(&Arc::new(source), kind, origin, parser_options(vm))?)
}

fn finish_compiling(vm: &Vm, top_level: Arc<FunctionInfo>) -> Result<Arc<FunctionInfo>, ParseError> {
    if State::of(vm).compiler.is_eager {
        top_level.compile_all(parser_options(vm))?;
    }
    Ok(top_level)
}

/// Finds a source's first syntax error. Only an eager engine compiles anything for that.
pub fn check(vm: &Vm, source: Source, kind: ProgramKind) -> Result<(), ParseError> {
    if State::of(vm).compiler.is_eager {
        return compile_uncached(vm, source, kind, SourceOrigin::Host).map(|_| ());
    }
    minijs_parser::check(&Arc::new(source), kind, parser_options(vm))
}

/// Gives the top level of a script or a module, or throws.
pub fn parse(vm: &mut Vm, source: Source, kind: ProgramKind) -> JsResult<Arc<FunctionInfo>> {
    compile(vm, source, kind, SourceOrigin::Host).map_err(|error| throw_parse_error(vm, &error))
}

/// Runs a script or a line of the REPL in the running realm, and gives its completion value. A line that has an
/// `await` at its top level gives a promise for that value.
pub fn run_program(vm: &mut Vm, top_level: Arc<FunctionInfo>) -> JsResult<Value> {
    let template = top_level_template(vm, top_level, Value::UNDEFINED);
    run_top_level(vm, template, vm.realm().context())
}

pub(crate) fn top_level_template(vm: &mut Vm, top_level: Arc<FunctionInfo>, referrer: Value) -> Gc<Template> {
    if top_level.program().inspects_calls {
        vm.break_protector(Protector::NoCallInspection);
    }
    Template::new(vm, top_level, vm.realm(), Origin::Source { referrer })
}

pub(crate) fn run_top_level(vm: &mut Vm, template: Gc<Template>, context: Gc<Context>) -> JsResult<Value> {
    let closure = Closure::new(vm, template, context);
    vm.call(closure.into(), vm.global_object().into(), &[])
}

/// The module that a function is part of, or else the name of its script. Its imports are relative to that.
pub(crate) fn referrer_of(vm: &mut Vm, template: Gc<Template>) -> Value {
    template.referrer().defined().unwrap_or_else(|| vm.intern(template.info().source().name()).into())
}
