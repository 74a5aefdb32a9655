//! `WebAssembly.Module`, `compile` and `validate`.

use minijs_object::definition::to_string_tag;
use minijs_object::{
    Args, ArrayBuffer, Attributes, Boxed, Definition, Gc, Intrinsic, JsResult, Native, Object, Value, Vm, payload,
};
use minijs_runtime::{Job, Promise, enqueue_job};

use super::arguments::{self, Dictionary, interface, required};
use super::operation;
use super::strings::Builtins;
use crate::code::Program;
use crate::module::{self, Invalid, Module};

pub struct ModuleObject {
    pub program: Gc<Boxed<Program>>,
    pub builtins: Builtins,
}

payload!(ModuleObject, "WebAssembly.Module", { program });

impl ModuleObject {
    pub fn module(&self) -> &Module {
        &self.program.code.module
    }
}

pub static MODULE: Definition = Definition::class(
    Intrinsic::WasmModule,
    Intrinsic::WasmModulePrototype,
    &Native::constructor("WebAssembly.Module", 1, |vm, args| {
        let prototype = args.prototype_for_new(vm, Intrinsic::WasmModulePrototype)?;
        new_module(vm, args, prototype)
    }),
)
.statics(&[
    operation("WebAssembly.Module.imports", 1, imports),
    operation("WebAssembly.Module.exports", 1, exports),
    operation("WebAssembly.Module.customSections", 2, custom_sections),
])
.members(&[to_string_tag("WebAssembly.Module")]);

/// Reads the bytes and the options that are the first argument and the one at `options`.
fn read(vm: &mut Vm, args: Args, options: usize) -> JsResult<Result<(Module, Builtins), Invalid>> {
    let bytes = arguments::bytes(vm, args)?;
    vm.check_external_allocation(bytes.len())?;
    let options = Dictionary::at(vm, args, options)?;
    let builtins = Builtins::read(vm, options)?;
    let validated = module::validate(&bytes, vm.termination_flag());
    vm.poll_interrupts()?;
    Ok(validated.map(|has_tail_calls| Module::decode(bytes, has_tail_calls)).and_then(|module| {
        builtins.check(&module)?;
        Ok((module, builtins))
    }))
}

pub fn new_module_with_options(vm: &mut Vm, args: Args, options: usize, prototype: Gc<Object>) -> JsResult<Value> {
    match read(vm, args, options)? {
        Ok((module, builtins)) => {
            let program = Program::new(vm, module);
            Ok(vm.new_payload(prototype, ModuleObject { program, builtins }).into())
        }
        Err(invalid) => {
            let error = vm.new_error_of(Intrinsic::WasmCompileErrorPrototype, &format!("{}(): {invalid}", args.path()));
            Err(vm.throw(error.into()))
        }
    }
}

fn new_module(vm: &mut Vm, args: Args, prototype: Gc<Object>) -> JsResult<Value> {
    new_module_with_options(vm, args, 1, prototype)
}

pub fn validate(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(read(vm, args, 1)?.is_ok().into())
}

/// Gives a promise for what `run` makes of the values in a later job, or for the failure to make the values.
pub fn later(
    vm: &mut Vm,
    values: JsResult<[Value; 3]>,
    run: fn(&mut Vm, [Value; 4]) -> JsResult<()>,
) -> JsResult<Value> {
    let values = vm.catch(values)?;
    let promise = Promise::new(vm);
    match values {
        Ok([first, second, third]) => enqueue_job(vm, Job { run, values: [promise.into(), first, second, third] }),
        Err(error) => promise.reject(vm, error),
    }
    Ok(promise.into())
}

pub fn complete(vm: &mut Vm, promise: Value, result: JsResult<Value>) -> JsResult<()> {
    promise.downcast::<Promise>().expect("the job was given its promise").complete(vm, result)
}

pub fn compile(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = vm.intrinsic(Intrinsic::WasmModulePrototype);
    let module = new_module(vm, args, prototype).map(|module| [module; 3]);
    later(vm, module, |vm, [promise, module, ..]| complete(vm, promise, Ok(module)))
}

/// An array of objects whose properties are strings.
fn descriptors<'a, const COUNT: usize>(
    vm: &mut Vm,
    keys: [&str; COUNT],
    rows: impl Iterator<Item = [&'a str; COUNT]>,
) -> JsResult<Value> {
    let list = vm.new_array();
    for row in rows {
        let descriptor = vm.new_object();
        for (key, text) in keys.into_iter().zip(row) {
            let (key, text) = (vm.key(key), vm.string(text));
            descriptor.add(vm, key, text.into(), Attributes::DEFAULT);
        }
        list.push(vm, descriptor.into())?;
    }
    Ok(list.into())
}

fn imports(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = interface::<ModuleObject>(vm, args, 0)?;
    let imports = object.module().imports.iter().filter(|import| !object.builtins.supplies(import));
    descriptors(
        vm,
        ["module", "name", "kind"],
        imports.map(|import| [&import.module, &import.name, import.kind.name()]),
    )
}

fn exports(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = interface::<ModuleObject>(vm, args, 0)?;
    descriptors(vm, ["name", "kind"], object.module().exports.iter().map(|export| [&export.name, export.kind.name()]))
}

fn custom_sections(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = interface::<ModuleObject>(vm, args, 0)?;
    let wanted = required(vm, args, 1)?.to_js_string(vm)?.to_utf16();
    let list = vm.new_array();
    let module = object.module();
    for (_, contents) in
        module.custom_sections.iter().filter(|(name, _)| name.encode_utf16().eq(wanted.iter().copied()))
    {
        let buffer = ArrayBuffer::from_bytes(vm, &module.bytes[contents.clone()])?;
        list.push(vm, buffer.into())?;
    }
    Ok(list.into())
}
