//! `WebAssembly.Table`.

use minijs_object::definition::to_string_tag;
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

use super::arguments::{Dictionary, address_value, range_error, size_to_js, type_error, value_or_default, value_type};
use super::{attribute, operation};
use crate::store::table::TableObject;
use crate::store::values::{Bits, NO_JS_VALUE};
use crate::types::TypeList;

pub static TABLE: Definition = Definition::class(
    Intrinsic::WasmTable,
    Intrinsic::WasmTablePrototype,
    &Native::constructor("WebAssembly.Table", 1, construct),
)
.members(&[
    attribute("WebAssembly.Table.prototype.length", |vm, args| {
        let limits = TableObject(args.this_payload(vm)?).limits();
        Ok(size_to_js(vm, limits.minimum, limits.is_64))
    }),
    operation("WebAssembly.Table.prototype.grow", 1, grow),
    operation("WebAssembly.Table.prototype.set", 1, set),
    operation("WebAssembly.Table.prototype.get", 1, get),
    to_string_tag("WebAssembly.Table"),
]);

const OUT_OF_BOUNDS: &str = "The index is out of the table's bounds";

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::WasmTablePrototype)?;
    let descriptor = Dictionary::at(vm, args, 0)?;
    let element = descriptor.required(vm, "element")?;
    let element = TypeList::default().value(value_type(vm, args, element)?);
    if !element.is_reference() {
        return Err(type_error(vm, args, "The elements of a table must be references"));
    }
    let is_64 = descriptor.is_64(vm)?;
    let limits = descriptor.limits(vm, is_64)?;
    let value = value_or_default(vm, args, args.get(1).defined(), element)?.reference();
    Ok(TableObject::new(vm, prototype, element, limits, value)?.0.into())
}

/// The receiver, and the index or count that is the first argument.
fn table_and_number(vm: &mut Vm, args: Args) -> JsResult<(TableObject, u64)> {
    let table = TableObject(args.this_payload(vm)?);
    if !table.0.element.has_js_values() {
        return Err(type_error(vm, args, NO_JS_VALUE));
    }
    Ok((table, address_value(vm, args, args.get(0), table.limits().is_64)?))
}

fn grow(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (table, delta) = table_and_number(vm, args)?;
    let value = value_or_default(vm, args, args.optional(1), table.0.element)?.reference();
    let before =
        table.grow(vm, delta, value)?.ok_or_else(|| range_error(vm, args, "The table cannot grow by that much"))?;
    Ok(size_to_js(vm, before, table.limits().is_64))
}

fn get(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (table, index) = table_and_number(vm, args)?;
    table.get(index).ok_or_else(|| range_error(vm, args, OUT_OF_BOUNDS))
}

fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (table, index) = table_and_number(vm, args)?;
    let value: Bits = value_or_default(vm, args, args.optional(1), table.0.element)?;
    table.write(index, 1, |_| value.reference()).ok_or_else(|| range_error(vm, args, OUT_OF_BOUNDS))?;
    Ok(Value::UNDEFINED)
}
