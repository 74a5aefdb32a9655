//! Instantiation: checks the imports, makes what the module defines, copies its segments, and starts it.

use minijs_heap::Gc;
use minijs_object::{Boxed, Intrinsic, JsResult, Throw, Value, ValueArray, Vm};

use super::constant::evaluate;
use super::exception::Tag;
use super::function::Function;
use super::global::Global;
use super::instance::Instance;
use super::memory::{Memory, MemoryObject};
use super::table::{Table, TableObject};
use super::values::{Bits, reference_from_js};
use crate::code::{Engine, Program};
use crate::layout::{self, DataSegment};
use crate::module::{ExternKind, Import, Items, Mode, Module};
use crate::runtime::{Trap, helpers};
use crate::types::ValType;

pub fn link_error(vm: &mut Vm, import: &Import, problem: &str) -> Throw {
    let message = format!("Import {:?} {:?}: {problem}", import.module, import.name);
    let error = vm.new_error_of(Intrinsic::WasmLinkErrorPrototype, &message);
    vm.throw(error.into())
}

/// Throws unless the value is the kind of thing that is imported. Its type is looked at later.
pub fn check_kind(vm: &mut Vm, module: &Module, import: &Import, value: Value) -> JsResult<()> {
    let (is_of_kind, wanted) = match import.kind {
        ExternKind::Function => (value.is_callable(), "a function"),
        ExternKind::Table => (value.payload::<Table>().is_some(), "a WebAssembly.Table"),
        ExternKind::Memory => (value.payload::<Memory>().is_some(), "a WebAssembly.Memory"),
        ExternKind::Tag => (value.payload::<Tag>().is_some(), "a WebAssembly.Tag"),
        ExternKind::Global if value.payload::<Global>().is_some() => return Ok(()),
        ExternKind::Global => match module.globals[import.index as usize].ty {
            ty if !ty.has_js_values() => (false, "a WebAssembly.Global"),
            ValType::Ref(ty) => (reference_from_js(value, ty).is_some(), "a reference of the global's type"),
            ValType::I64 => (value.is_bigint(), "a BigInt or a WebAssembly.Global"),
            _ => (value.is_number(), "a number or a WebAssembly.Global"),
        },
    };
    if is_of_kind { Ok(()) } else { Err(link_error(vm, import, &format!("{} is not {wanted}", value.describe()))) }
}

/// `imports` has a value for each import, which has passed [`check_kind`].
pub fn instantiate(vm: &mut Vm, program: Gc<Boxed<Program>>, imports: Gc<ValueArray>) -> JsResult<Instance> {
    let first_code = Engine::of(vm).prepare(vm)?;
    let instance = Instance::new(vm, program, first_code)?;
    let module = instance.module();
    for (import, value) in module.imports.iter().zip(imports.iter()) {
        if !link(vm, instance, import, value)? {
            return Err(link_error(
                vm,
                import,
                &format!("the {} does not have the type that is expected", import.kind.name()),
            ));
        }
    }
    define(vm, instance)?;
    fill_element_segments(vm, instance)?;
    copy_segments(vm, instance)?;
    if let Some(start) = module.start {
        let start = Function::object(vm, instance, start);
        vm.call(start, Value::UNDEFINED, &[])?;
    }
    Ok(instance)
}

/// Says whether the value has the import's type.
fn link(vm: &mut Vm, instance: Instance, &Import { kind, index, .. }: &Import, value: Value) -> JsResult<bool> {
    let module = instance.module();
    let position = index as usize;
    Ok(match kind {
        ExternKind::Function if let Some(function) = Function::of(value) => {
            instance.set(module.layout.functions.at(index), value);
            function.ty().is_subtype_of(module.functions[position])
        }
        ExternKind::Function => {
            instance.set(module.layout.callables.at(index), value);
            Function::object(vm, instance, index);
            true
        }
        ExternKind::Table => value.payload::<Table>().is_some_and(|table| {
            instance.set(module.layout.tables.at(index), value);
            let declared = &module.tables[position];
            table.element == declared.element && TableObject(table).limits().satisfy(declared.limits)
        }),
        ExternKind::Memory => value.payload::<Memory>().is_some_and(|memory| {
            add_memory(instance, index, memory);
            memory.limits().satisfy(module.memories[position])
        }),
        ExternKind::Tag => value.payload::<Tag>().is_some_and(|tag| {
            instance.set(module.layout.tags.at(index), value);
            tag.ty == module.tags[position]
        }),
        ExternKind::Global => link_global(vm, instance, index, value)?,
    })
}

fn link_global(vm: &mut Vm, instance: Instance, index: u32, value: Value) -> JsResult<bool> {
    let module = instance.module();
    let declared = &module.globals[index as usize];
    let place = module.layout.globals[index as usize];
    let Some(global) = value.payload::<Global>() else {
        if !declared.is_mutable {
            instance.write(place, declared.ty, Bits::from_js(vm, value, declared.ty)?);
        }
        return Ok(!declared.is_mutable);
    };
    let fits = if declared.is_mutable { global.ty == declared.ty } else { global.ty.is_subtype_of(declared.ty) };
    if !fits || global.is_mutable != declared.is_mutable {
        return Ok(false);
    }
    instance.set(module.layout.global_objects.at(index), value);
    if declared.is_mutable {
        instance.set(place, global.holder.into());
        instance.set(place + 8, Value::int32(global.offset));
    } else {
        instance.write(place, declared.ty, global.get());
    }
    Ok(true)
}

fn add_memory(instance: Instance, index: u32, memory: MemoryObject) {
    let layout = &instance.module().layout;
    let base = Bits::from(memory.base() as u64);
    instance.set(layout.memories.at(index), memory.into());
    instance.write(layout.memory_bases.at(index), ValType::I64, base);
    if index == 0 {
        instance.write(layout::FIRST_MEMORY_BASE, ValType::I64, base);
    }
}

/// Makes all that was not imported.
fn define(vm: &mut Vm, instance: Instance) -> JsResult<()> {
    let module = instance.module();
    let is_missing = |offset| instance.get(offset).is_hole();
    for (index, &ty) in (0..).zip(&module.tags).filter(|&(index, _)| is_missing(module.layout.tags.at(index))) {
        let prototype = vm.intrinsic(Intrinsic::WasmTagPrototype);
        instance.set(module.layout.tags.at(index), vm.new_payload(prototype, Tag { ty, is_js_tag: false }).into());
    }
    for (index, global) in (0..).zip(&module.globals) {
        if let Some(initializer) = &global.initializer {
            instance.global(index).set(evaluate(vm, instance, initializer)?);
        }
    }
    for (index, table) in (0..).zip(&module.tables).filter(|&(index, _)| is_missing(module.layout.tables.at(index))) {
        let value = table.initializer.as_ref().map(|value| evaluate(vm, instance, value)).transpose()?;
        let prototype = vm.intrinsic(Intrinsic::WasmTablePrototype);
        let table =
            TableObject::new(vm, prototype, table.element, table.limits, value.map_or(Value::NULL, Bits::reference))?;
        instance.set(module.layout.tables.at(index), table.0.into());
    }
    for (index, &limits) in
        (0..).zip(&module.memories).filter(|&(index, _)| is_missing(module.layout.memories.at(index)))
    {
        let prototype = vm.intrinsic(Intrinsic::WasmMemoryPrototype);
        add_memory(instance, index, Memory::new(vm, prototype, limits)?);
    }
    Ok(())
}

fn fill_element_segments(vm: &mut Vm, instance: Instance) -> JsResult<()> {
    let module = instance.module();
    for (index, segment) in (0..).zip(&module.elements) {
        let length = match &segment.contents {
            _ if matches!(segment.mode, Mode::Declared) => 0,
            Items::Functions(indices) => indices.len(),
            Items::Expressions(items) => items.len(),
        };
        let values = ValueArray::try_from_fn(vm, length, |_| Value::NULL)?;
        instance.set(module.layout.element_segments.at(index), values.into());
        for position in 0..length {
            let value = match &segment.contents {
                Items::Functions(indices) => Function::object(vm, instance, indices[position]),
                Items::Expressions(items) => evaluate(vm, instance, &items[position])?.reference(),
            };
            values.set(position, value);
        }
    }
    Ok(())
}

fn copy_segments(vm: &mut Vm, instance: Instance) -> JsResult<()> {
    let module = instance.module();
    for (index, segment) in (0..).zip(&module.elements) {
        let Mode::Active(table, offset) = &segment.mode else { continue };
        let offset = evaluate(vm, instance, offset)?.word();
        let table = instance.get(module.layout.tables.at(*table)).payload().expect("the instance has its tables");
        let place = module.layout.element_segments.at(index);
        let values = instance.get(place).downcast::<ValueArray>().expect("the segment has been filled");
        let written = TableObject(table).write(offset, values.len() as u64, |position| values.get(position));
        written.ok_or_else(|| Trap::TableBounds.throw(vm))?;
        instance.set(place, Value::NULL);
    }
    for (index, segment) in (0..).zip(&module.data) {
        let Mode::Active(memory, offset) = &segment.mode else { continue };
        let offset = evaluate(vm, instance, offset)?.word();
        let memory = instance.get(module.layout.memories.at(*memory)).payload::<Memory>();
        let base = memory.expect("the instance has its memories").base();
        // SAFETY: the base and the segment are those of a live instance.
        unsafe {
            let segment = &mut *instance.place::<DataSegment>(module.layout.data_segments.at(index));
            if helpers::init_memory(base, offset, segment, 0, segment.length as u64) == helpers::FAILED {
                return Err(Trap::MemoryBounds.throw(vm));
            }
            segment.length = 0;
        }
    }
    Ok(())
}
