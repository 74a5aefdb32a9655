//! `WebAssembly.Instance` and `instantiate`.

use minijs_object::definition::to_string_tag;
use minijs_object::{
    Args, Attributes, Definition, Gc, IntegrityLevel, Intrinsic, JsResult, Native, Object, Value, ValueArray, Vm,
    payload,
};

use super::arguments::{interface, type_error};
use super::attribute;
use super::module::{ModuleObject, complete, later, new_module_with_options};
use crate::module::ExternKind;
use crate::store::function::Function;
use crate::store::instantiate::{self, check_kind};

struct InstanceObject {
    exports: Gc<Object>,
}

payload!(InstanceObject, "WebAssembly.Instance", { exports });

type Module = Gc<minijs_object::Instance<ModuleObject>>;

pub static INSTANCE: Definition = Definition::class(
    Intrinsic::WasmInstance,
    Intrinsic::WasmInstancePrototype,
    &Native::constructor("WebAssembly.Instance", 1, construct),
)
.members(&[
    attribute("WebAssembly.Instance.prototype.exports", |vm, args| {
        Ok(args.this_payload::<InstanceObject>(vm)?.exports.into())
    }),
    to_string_tag("WebAssembly.Instance"),
]);

fn import_object(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let imports = args.get(1);
    if imports.is_object() || imports.is_undefined() {
        Ok(imports)
    } else {
        Err(type_error(vm, args, "Argument 1 must be an object"))
    }
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::WasmInstancePrototype)?;
    let module = interface(vm, args, 0)?;
    let imports = import_object(vm, args)?;
    let imports = read_imports(vm, module, imports)?;
    new_instance(vm, module, imports, prototype)
}

fn read_imports(vm: &mut Vm, module: Module, imports: Value) -> JsResult<Gc<ValueArray>> {
    let declared = &module.module().imports;
    if imports.is_undefined() && !declared.iter().all(|import| module.builtins.supplies(import)) {
        return Err(vm.type_error("The WebAssembly module has imports, and no object was given for them"));
    }
    let values = ValueArray::try_from_fn(vm, declared.len(), |_| Value::UNDEFINED)?;
    for (position, import) in declared.iter().enumerate() {
        let value = if module.builtins.supplies(import) {
            module.builtins.value(vm, import)
        } else {
            let key = vm.key(&import.module);
            let Some(namespace) = imports.get(vm, key)?.as_object() else {
                return Err(vm.type_error(format!("Import {:?}: the module is not an object", import.module)));
            };
            let key = vm.key(&import.name);
            namespace.get(vm, key)?
        };
        check_kind(vm, module.module(), import, value)?;
        values.set(position, value);
    }
    Ok(values)
}

fn new_instance(vm: &mut Vm, module: Module, imports: Gc<ValueArray>, prototype: Gc<Object>) -> JsResult<Value> {
    let instance = instantiate::instantiate(vm, module.program, imports)?;
    let layout = &instance.module().layout;
    let exports = vm.new_object_with_prototype(None);
    for export in &instance.module().exports {
        let value = match export.kind {
            ExternKind::Function => Function::object(vm, instance, export.index),
            ExternKind::Table => instance.get(layout.tables.at(export.index)),
            ExternKind::Memory => instance.get(layout.memories.at(export.index)),
            ExternKind::Global => instance.global_object(vm, export.index),
            ExternKind::Tag => instance.get(layout.tags.at(export.index)),
        };
        let key = vm.key(&export.name);
        exports.create_data_property(vm, key, value)?;
    }
    exports.set_integrity_level(vm, IntegrityLevel::Frozen)?;
    Ok(vm.new_payload(prototype, InstanceObject { exports }).into())
}

/// The work of a job that was given a module and what [`read_imports`] gave.
fn instantiate_later(vm: &mut Vm, module: Value, imports: Value) -> JsResult<Value> {
    let prototype = vm.intrinsic(Intrinsic::WasmInstancePrototype);
    let (module, imports) = module.payload().zip(imports.downcast()).expect("the job was given these");
    new_instance(vm, module, imports, prototype)
}

pub fn instantiate(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let imports = import_object(vm, args);
    if let Some(module) = args.get(0).payload::<ModuleObject>() {
        let imports = imports.and_then(|imports| read_imports(vm, module, imports));
        return later(
            vm,
            imports.map(|imports| [module.into(), imports.into(), Value::UNDEFINED]),
            |vm, [promise, module, imports, _]| {
                let instance = instantiate_later(vm, module, imports);
                complete(vm, promise, instance)
            },
        );
    }
    let prototype = vm.intrinsic(Intrinsic::WasmModulePrototype);
    let values =
        imports.and_then(|imports| Ok([new_module_with_options(vm, args, 2, prototype)?, imports, Value::UNDEFINED]));
    later(vm, values, |vm, [promise, module, imports, _]| {
        let both = module_and_instance(vm, module, imports);
        complete(vm, promise, both)
    })
}

fn module_and_instance(vm: &mut Vm, module: Value, imports: Value) -> JsResult<Value> {
    let imports = read_imports(vm, module.payload().expect("the job was given a module"), imports)?;
    let instance = instantiate_later(vm, module, imports.into())?;
    let both = vm.new_object();
    for (key, value) in [("module", module), ("instance", instance)] {
        let key = vm.key(key);
        both.add(vm, key, value, Attributes::DEFAULT);
    }
    Ok(both.into())
}
