//! The ways from source text to running code: scripts, `eval` and the `Function` constructors.

use std::cell::RefCell;
use std::rc::Rc;

use minijs_bytecode::FunctionInfo;
use minijs_heap::Gc;
use minijs_object::{
    Args, Boxed, Chars, Closure, Context, ErrorKind, Intrinsic, JsResult, JsString, Object, Origin, Protector,
    Template, Termination, Throw, Value, Vm, payload,
};
use minijs_parser::{DynamicFunction, ParseError, ParseErrorKind, Position, Program, ProgramKind, Source};
use rustc_hash::FxHashMap;

use crate::State;

/// The name of every source that is made from a string.
const EVAL_SOURCE_NAME: &str = "<anonymous>";
/// The cache of eval code starts afresh when it has this many entries.
const MAX_CACHED_EVALS: usize = 256;
/// Longer eval code is not cached.
const MAX_CACHED_LENGTH: usize = 16 << 10;
/// An estimate of what a syntax tree takes.
const TREE_BYTES_PER_SOURCE_BYTE: usize = 12;

/// The place in a source that an error is about, when that is not where the error was made.
#[derive(Clone)]
pub struct SourceLocation {
    pub source: Rc<Source>,
    pub position: Position,
}

payload!(SourceLocation, "SourceLocation", {});

/// A realm's recent eval code, by its interned text, the caller or referrer, and the index of a direct eval's scope.
#[derive(Default)]
struct EvalCache(RefCell<FxHashMap<(Value, Value, Value), Gc<Template>>>);

payload!(EvalCache, "EvalCache", { 0 });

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

pub fn parser_options(vm: &Vm) -> minijs_parser::Options<'_> {
    minijs_parser::Options { natives: State::of(vm).natives, stop: Some(vm.termination_flag()) }
}

/// Throws the error for a source that did not parse.
pub fn throw_parse_error(vm: &mut Vm, error: &ParseError) -> Throw {
    if error.kind == ParseErrorKind::Stopped {
        vm.interrupt_handle().cancel_termination();
        return vm.terminate(Termination::Interrupted);
    }
    let kind = if error.kind == ParseErrorKind::TooLarge { ErrorKind::RangeError } else { ErrorKind::SyntaxError };
    throw_error_at(vm, kind, &error.message, SourceLocation { source: error.source.clone(), position: error.position })
}

/// Parses a source, or throws.
pub fn parse(vm: &mut Vm, source: Source, kind: ProgramKind) -> JsResult<Rc<Program>> {
    minijs_parser::parse(source, kind, parser_options(vm)).map_err(|error| throw_parse_error(vm, &error))
}

/// Runs a script or a line of the REPL in the running realm, and gives its completion value. A line that has an
/// `await` at its top level gives a promise for that value.
pub fn run_program(vm: &mut Vm, program: Rc<Program>) -> JsResult<Value> {
    let template = top_level_template(vm, program, Value::UNDEFINED);
    run_top_level(vm, template, vm.realm().context())
}

pub(crate) fn top_level_template(vm: &mut Vm, program: Rc<Program>, referrer: Value) -> Gc<Template> {
    if program.inspects_calls() {
        vm.break_protector(Protector::NoCallInspection);
    }
    Template::new(vm, FunctionInfo::top_level(program), vm.realm(), Origin::Source { referrer })
}

/// The top level of code that a script made from a string. Its tree counts toward the heap limit.
fn generated_template(vm: &mut Vm, program: Rc<Program>, referrer: Value) -> JsResult<Gc<Template>> {
    let bytes = size_of::<Program>() + program.source.bytes().len() * TREE_BYTES_PER_SOURCE_BYTE;
    vm.check_external_allocation(bytes)?;
    program.companion.get_or_init(|| Box::new(vm.heap.external_bytes(bytes)));
    Ok(top_level_template(vm, program, referrer))
}

fn run_top_level(vm: &mut Vm, template: Gc<Template>, context: Gc<Context>) -> JsResult<Value> {
    let closure = Closure::new(vm, template, context);
    vm.call(closure.into(), vm.global_object().into(), &[])
}

/// What `eval` does when it is not called directly.
pub fn indirect_eval(vm: &mut Vm, code: Value) -> JsResult<Value> {
    let Some(code) = code.as_string() else { return Ok(code) };
    let referrer = running_referrer(vm);
    let template = cached_eval(vm, code, referrer, Value::UNDEFINED, |vm, source| {
        let program = parse(vm, source, ProgramKind::Eval)?;
        generated_template(vm, program, referrer)
    })?;
    run_top_level(vm, template, vm.realm().context())
}

/// A direct eval by `caller`, in the scope with this index among its bytecode's eval scopes.
pub fn direct_eval(
    vm: &mut Vm,
    code: Value,
    caller: Gc<Template>,
    index: u32,
    context: Gc<Context>,
) -> JsResult<Value> {
    let Some(code) = code.as_string() else { return Ok(code) };
    let template = cached_eval(vm, code, caller.into(), index.into(), |vm, source| {
        let scope = caller.info().bytecode().expect("the caller is running").eval_scopes[index as usize];
        let parsed = minijs_parser::parse_direct_eval(source, caller.info().program(), scope, parser_options(vm));
        let program = parsed.map_err(|error| throw_parse_error(vm, &error))?;
        let referrer = referrer_of(vm, caller);
        generated_template(vm, program, referrer)
    })?;
    run_top_level(vm, template, context)
}

fn cached_eval(
    vm: &mut Vm,
    code: Gc<JsString>,
    caller: Value,
    index: Value,
    compile: impl FnOnce(&mut Vm, Source) -> JsResult<Gc<Template>>,
) -> JsResult<Gc<Template>> {
    let cache = vm.realm().extension::<EvalCache>(vm);
    let key = (code.len() <= MAX_CACHED_LENGTH).then(|| (code.intern(vm).into(), caller, index));
    if let Some(&template) = key.and_then(|key| cache.0.borrow().get(&key).copied()).as_ref() {
        return Ok(template);
    }
    let source = match code.try_flat(vm)?.chars() {
        Chars::Latin1(bytes) => Source::from_latin1(EVAL_SOURCE_NAME, bytes),
        Chars::Utf16(units) => Source::from_utf16(EVAL_SOURCE_NAME, units),
    };
    // Each evaluation of a tagged template's text has its own strings object, which a shared template would not.
    let is_shareable = !source.bytes().contains(&b'`');
    let template = compile(vm, source)?;
    if let Some(key) = key.filter(|_| is_shareable) {
        let mut entries = cache.0.borrow_mut();
        if entries.len() == MAX_CACHED_EVALS {
            entries.clear();
        }
        entries.insert(key, template);
        cache.erase().barrier();
    }
    Ok(template)
}

/// CreateDynamicFunction: all that `Function` and its three siblings do.
pub fn create_dynamic_function(vm: &mut Vm, args: Args, is_async: bool, is_generator: bool) -> JsResult<Value> {
    let mut parts = Vec::with_capacity(args.len());
    for argument in args.all() {
        parts.push(argument.to_js_string(vm)?.to_utf16());
    }
    let body = parts.pop().unwrap_or_default();
    let parameters = parts.join(&u16::from(b','));
    let function = DynamicFunction { is_async, is_generator, parameters: &parameters, body: &body };
    let parsed = minijs_parser::parse_dynamic_function(function, parser_options(vm));
    let program = parsed.map_err(|error| throw_parse_error(vm, &error))?;
    let referrer = running_referrer(vm);
    let template = generated_template(vm, program, referrer)?;
    let closure = run_top_level(vm, template, vm.realm().context())?;

    if let Some(new_target) = args.new_target().filter(|&target| target != args.callee()) {
        let default = match (is_async, is_generator) {
            (false, false) => Intrinsic::FunctionPrototype,
            (false, true) => Intrinsic::GeneratorFunctionPrototype,
            (true, false) => Intrinsic::AsyncFunctionPrototype,
            (true, true) => Intrinsic::AsyncGeneratorFunctionPrototype,
        };
        let prototype = vm.prototype_from_constructor(new_target, default)?;
        closure.to_object(vm)?.set_prototype_of(vm, Some(prototype))?;
    }
    Ok(closure)
}

/// The referrer for code that the innermost running function makes from a string.
fn running_referrer(vm: &mut Vm) -> Value {
    let running = vm.activations().find_map(|activation| activation.place);
    running.map_or(Value::UNDEFINED, |(template, _)| referrer_of(vm, template))
}

/// The module that a function is part of, or else the name of its script. Its imports are relative to that.
pub(crate) fn referrer_of(vm: &mut Vm, template: Gc<Template>) -> Value {
    template.referrer().defined().unwrap_or_else(|| vm.intern(template.info().source().name()).into())
}
