//! Code that a script makes from strings: `eval` and the `Function` constructors. A text that a realm has seen lately is
//! not parsed again.

use std::cell::{Cell, RefCell};

use minijs_heap::Gc;
use minijs_object::{Args, Chars, Context, Intrinsic, JsResult, JsString, Template, Value, Vm, payload};
use minijs_parser::{DynamicFunction, ProgramKind, Source, SourceOrigin};
use rustc_hash::FxHashMap;

use crate::script::{compile_uncached, referrer_of, run_top_level, throw_parse_error, top_level_template};

/// The name of every source that is made from a string.
const EVAL_SOURCE_NAME: &str = "<anonymous>";
/// The cache starts afresh when its code would take more than this, by the estimate below.
const MAX_CACHED_BYTES: usize = 4 << 20;

/// An estimate of what a source takes, with its outline and its bytecode.
fn estimated_bytes(source_length: usize) -> usize {
    1024 + source_length * 6
}

/// The interned text; the caller of a direct eval, or else the referrer; and what else tells uses of one text apart.
type Key = (Value, Value, Value);

/// A realm's recent code from strings.
#[derive(Default)]
struct EvalCache {
    templates: RefCell<FxHashMap<Key, Gc<Template>>>,
    bytes: Cell<usize>,
}

payload!(EvalCache, "EvalCache", { templates });

/// What `eval` does when it is not called directly.
pub fn indirect_eval(vm: &mut Vm, code: Value) -> JsResult<Value> {
    let Some(code) = code.as_string() else { return Ok(code) };
    let referrer = running_referrer(vm);
    let template = cached(vm, code, referrer, Value::UNDEFINED, |vm| {
        let source = source_of(vm, code)?;
        generate(vm, source, ProgramKind::Eval, SourceOrigin::Host, referrer)
    })?;
    run_top_level(vm, template, vm.realm().context())
}

/// A direct eval by `caller`, at the site with this index in its bytecode.
pub fn direct_eval(
    vm: &mut Vm,
    code: Value,
    caller: Gc<Template>,
    index: u32,
    context: Gc<Context>,
) -> JsResult<Value> {
    let Some(code) = code.as_string() else { return Ok(code) };
    let template = cached(vm, code, caller.into(), index.into(), |vm| {
        let source = source_of(vm, code)?;
        let referrer = referrer_of(vm, caller);
        generate(vm, source, ProgramKind::Eval, caller.info().eval_origin(index), referrer)
    })?;
    run_top_level(vm, template, context)
}

fn source_of(vm: &mut Vm, code: Gc<JsString>) -> JsResult<Source> {
    Ok(match code.try_flat(vm)?.chars() {
        Chars::Latin1(bytes) => Source::from_latin1(EVAL_SOURCE_NAME, bytes),
        Chars::Utf16(units) => Source::from_utf16(EVAL_SOURCE_NAME, units),
    })
}

/// Compiles code from a string. It counts toward the heap limit.
fn generate(
    vm: &mut Vm,
    source: Source,
    kind: ProgramKind,
    origin: SourceOrigin<'_>,
    referrer: Value,
) -> JsResult<Gc<Template>> {
    let bytes = estimated_bytes(source.bytes().len());
    let top_level = compile_uncached(vm, source, kind, origin).map_err(|error| throw_parse_error(vm, &error))?;
    vm.check_external_allocation(bytes)?;
    let template = top_level_template(vm, top_level, referrer);
    template.charge(vm.heap.external_bytes(bytes));
    Ok(template)
}

fn cached(
    vm: &mut Vm,
    text: Gc<JsString>,
    caller: Value,
    variant: Value,
    compile: impl FnOnce(&mut Vm) -> JsResult<Gc<Template>>,
) -> JsResult<Gc<Template>> {
    let bytes = estimated_bytes(text.len());
    if bytes > MAX_CACHED_BYTES {
        return compile(vm);
    }
    let cache = vm.realm().extension::<EvalCache>(vm);
    let key = (text.intern(vm).into(), caller, variant);
    let known = cache.templates.borrow().get(&key).copied();
    if let Some(template) = known {
        // Each evaluation of a tagged template's text has its own strings object, which a shared template would not.
        let is_shareable = !template.info().source().bytes().contains(&b'`');
        return Ok(if is_shareable { template } else { template.fresh_copy(vm) });
    }
    let template = compile(vm)?;
    let mut templates = cache.templates.borrow_mut();
    if cache.bytes.get() + bytes > MAX_CACHED_BYTES {
        templates.clear();
        cache.bytes.set(0);
    }
    templates.insert(key, template);
    cache.bytes.set(cache.bytes.get() + bytes);
    cache.erase().barrier();
    Ok(template)
}

/// CreateDynamicFunction: all that `Function` and its three siblings do.
pub fn create_dynamic_function(vm: &mut Vm, args: Args, is_async: bool, is_generator: bool) -> JsResult<Value> {
    let (body, names) = args.all().split_last().map_or((None, &[][..]), |(body, names)| (Some(body), names));
    let mut parameters = vm.empty_string();
    for (index, name) in names.iter().enumerate() {
        if index > 0 {
            let comma = vm.char_string(b','.into());
            parameters = vm.concat(parameters, comma)?;
        }
        let name = name.to_js_string(vm)?;
        parameters = vm.concat(parameters, name)?;
    }
    let body = body.map_or(Ok(vm.empty_string()), |body| body.to_js_string(vm))?;
    let text = vm.concat(parameters, body)?;
    let variant = (parameters.len() * 4 + usize::from(is_async) * 2 + usize::from(is_generator)) as f64;
    let referrer = running_referrer(vm);
    let template = cached(vm, text, referrer, variant.into(), |vm| {
        let (parameters, body) = (parameters.to_utf16(), body.to_utf16());
        let function = DynamicFunction { is_async, is_generator, parameters: &parameters, body: &body };
        let (source, origin) = function.to_source();
        generate(vm, source, ProgramKind::Script, origin, referrer)
    })?;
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
