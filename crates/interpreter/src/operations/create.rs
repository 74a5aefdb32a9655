//! The instructions that make contexts, closures, literals and arguments objects.

use minijs_bytecode::LiteralSite;
use minijs_heap::Gc;
use minijs_object::{
    Attributes, Closure, Context, Feedback, IteratorRecord, JsResult, Object, PropertyKey, Shape, Value, Vm,
};

use super::Origin;
use super::call::pristine_elements;

#[inline(always)]
fn context_of(value: Value) -> Gc<Context> {
    value.downcast().expect("the register holds a context")
}

#[inline(never)]
pub(crate) fn context(vm: &mut Vm, feedback: Gc<Feedback>, scope: u32, parent: Value) -> Value {
    let scope = feedback.bytecode().scopes[scope as usize];
    Context::new(vm, context_of(parent), scope.slot_count, scope.undefined_slot_count).into()
}

#[inline(never)]
pub(crate) fn context_copy(vm: &mut Vm, context: Value) -> Value {
    context_of(context).duplicate(vm).into()
}

#[inline(never)]
pub(crate) fn closure(vm: &mut Vm, feedback: Gc<Feedback>, function: u32, context: Value) -> Value {
    let template = feedback.template.child(vm, function as usize);
    Closure::new(vm, template, context_of(context)).into()
}

#[inline(never)]
pub(crate) fn object(vm: &mut Vm, feedback: Gc<Feedback>, site: u32, values: &[Value]) -> Value {
    match feedback.literals[site as usize].get().downcast::<Shape>() {
        Some(shape) => vm.new_object_literal(shape, values).into(),
        None => first_object(vm, feedback, site, values).into(),
    }
}

/// Builds a literal a property at a time, and keeps the shape that it comes to, unless that is a dictionary.
#[inline(never)]
fn first_object(vm: &mut Vm, feedback: Gc<Feedback>, site: u32, values: &[Value]) -> Gc<Object> {
    let LiteralSite::Object { keys, expected_properties } = &feedback.bytecode().literal_sites[site as usize] else {
        unreachable!("the site is an object literal's")
    };
    let root = vm.plain_object_shape(*expected_properties);
    let object = vm.new_empty_object(root);
    for (&key, &value) in keys.iter().zip(values) {
        let key = PropertyKey::from_value_quickly(feedback.constants[key as usize]).expect("constants are interned");
        object.add(vm, key, value, Attributes::DEFAULT);
    }
    if !object.shape().is_dictionary() {
        feedback.literals[site as usize].set(feedback, object.shape().into());
    }
    object
}

#[inline(never)]
pub(crate) fn array(vm: &mut Vm, feedback: Gc<Feedback>, site: u32, values: &[Value]) -> Value {
    let (array, kinds) = (vm.array_from(values), &feedback.literals[site as usize]);
    kinds.set_unbarriered(Value::int32(kinds.get().as_int32().unwrap_or(0) | i32::from(array.elements_kind().0)));
    array.into()
}

fn array_of(value: Value) -> Gc<Object> {
    value.as_array().expect("the register holds an array that is being built")
}

pub(crate) fn append(vm: &mut Vm, array: Value, value: Value) -> JsResult<()> {
    array_of(array).push(vm, value)
}

#[inline(never)]
pub(crate) fn spread(vm: &mut Vm, origin: Origin, array: Value, iterable: Value) -> JsResult<()> {
    let array = array_of(array);
    let packed = pristine_elements(vm, iterable).filter(|values| !values.contains(&Value::HOLE)).map(<[Value]>::len);
    if let Some(length) = packed
        && array.extend_dense_from(vm, &array_of(iterable), 0..length)?
    {
        return Ok(());
    }
    let method = if iterable.is_nullish() { iterable } else { iterable.get(vm, vm.symbols.iterator)? };
    if !method.is_callable() {
        return Err(vm.type_error(format!("{} is not iterable", origin.subject(iterable))));
    }
    IteratorRecord::from_method(vm, iterable, method)?.append_to(vm, array)
}

#[inline(never)]
pub(crate) fn regexp(vm: &mut Vm, origin: Origin, site: u32) -> JsResult<Value> {
    let (feedback, cached) = (origin.feedback, &origin.feedback.literals[site as usize]);
    if let Some(compiled) = cached.get().present() {
        return Ok(vm.library().new_regexp(vm, compiled));
    }
    let LiteralSite::RegExp { pattern, flags } = feedback.bytecode().literal_sites[site as usize] else {
        unreachable!("the site is a regular expression's")
    };
    let text = |index: u32| feedback.constants[index as usize].as_string().expect("the constant is a string");
    let compiled = vm.library().compile_regexp(vm, text(pattern), text(flags))?;
    cached.set(feedback, compiled);
    Ok(vm.library().new_regexp(vm, compiled))
}

#[inline(never)]
pub(crate) fn arguments(vm: &mut Vm, feedback: Gc<Feedback>, callee: Value, values: &[Value]) -> Value {
    vm.new_arguments(feedback.template.info().arguments_have_callee().then_some(callee), values).into()
}

#[inline(never)]
pub(crate) fn mapped_arguments(
    vm: &mut Vm,
    feedback: Gc<Feedback>,
    context: Value,
    callee: Value,
    values: &[Value],
) -> Value {
    vm.new_mapped_arguments(callee, values, context_of(context), &feedback.bytecode().mapped_parameters).into()
}

#[inline(never)]
pub(crate) fn rest(vm: &mut Vm, start: u32, arguments: &[Value]) -> Value {
    // An inlined call makes this kind. Were feedback to know only a narrower one, its checks would fail there each time.
    vm.array_of_any(arguments.get(start as usize..).unwrap_or_default()).into()
}
