//! Making a function's feedback, with its constants, on its first call.

use std::cell::OnceCell;

use minijs_bytecode::{Bytecode, Constant, FunctionInfo, Text};
use minijs_heap::{Field, Gc};

use super::{CallSite, Counter, Feedback, GlobalSite, KeyedSite, PropertySite};
use crate::{BigInt, Chars, JsResult, Kind, PropertyKey, Template, Value, ValueList, Vm};

impl Feedback {
    /// `bytecode` is the template's. Its realm must be the running one, in which constant lists are made.
    pub(crate) fn new(vm: &mut Vm, template: Gc<Template>, bytecode: &Bytecode) -> JsResult<Gc<Self>> {
        fn table<T>(length: usize, item: impl FnMut() -> T) -> Box<[T]> {
            std::iter::repeat_with(item).take(length).collect()
        }
        let constants = materialize_all(vm, template.info(), &bytecode.constants)?;
        let key = |&index: &u32| PropertyKey::from_value_quickly(constants[index as usize]).expect("an interned name");
        let sites = bytecode.property_sites.len() + (bytecode.keyed_site_count + bytecode.call_site_count) as usize;
        let bytes = sites * size_of::<PropertySite>() + size_of_val(&*bytecode.instructions);
        let thresholds = vm.thresholds(template, bytecode);
        let feedback = Self {
            header: Kind::Feedback.header(),
            template,
            realm: template.realm(),
            bytecode: bytecode.into(),
            instructions: bytecode.instructions.as_ptr(),
            parameter_count: bytecode.parameter_count,
            locals_end: bytecode.locals_end,
            register_count: bytecode.register_count,
            saved_register_count: bytecode
                .suspend_points
                .iter()
                .map(|point| point.live.len() as u16)
                .max()
                .unwrap_or(0),
            calls: Counter::new(thresholds.calls),
            back_edges: Counter::new(thresholds.back_edges),
            constants: constants.as_slice().into(),
            properties: bytecode.property_sites.iter().map(key).map(PropertySite::new).collect(),
            keyed: table(bytecode.keyed_site_count as usize, KeyedSite::new),
            globals: bytecode
                .global_sites
                .iter()
                .map(key)
                .map(|name| GlobalSite { name, cell: Field::new(None) })
                .collect(),
            call_sites: table(bytecode.call_site_count as usize, CallSite::new),
            literals: table(bytecode.literal_sites.len(), || Field::new(Value::HOLE)),
            resume_code: table(bytecode.suspend_points.len(), Field::default),
            hints: table(bytecode.instructions.len(), Default::default),
            deoptimizations: OnceCell::new(),
            is_inspected: Default::default(),
            uninspected: Default::default(),
            _memory: vm.heap.external_bytes(bytes),
        };
        Ok(vm.allocate(feedback))
    }
}

fn materialize_all(vm: &mut Vm, info: &FunctionInfo, constants: &[Constant]) -> JsResult<ValueList> {
    let mut values = vm.root(Vec::with_capacity(constants.len()));
    for constant in constants {
        let value = materialize(vm, info, constant)?;
        values.push(value);
    }
    Ok(values)
}

fn materialize(vm: &mut Vm, info: &FunctionInfo, constant: &Constant) -> JsResult<Value> {
    Ok(match constant {
        Constant::Undefined => Value::UNDEFINED,
        Constant::Null => Value::NULL,
        Constant::Boolean(value) => Value::boolean(*value),
        Constant::Hole => Value::HOLE,
        Constant::Number(number) => Value::number(*number),
        Constant::BigInt(number) => BigInt::new(vm, number)?.into(),
        Constant::String(name) => vm
            .intern_chars(match info.text(*name) {
                Text::Latin1(bytes) => Chars::Latin1(bytes),
                Text::Utf16(units) => Chars::Utf16(units),
            })
            .into(),
        Constant::Text(text) => vm.intern(text).into(),
        Constant::SymbolIterator => vm.symbols.iterator.to_raw_value(),
        Constant::SymbolAsyncIterator => vm.symbols.async_iterator.to_raw_value(),
        Constant::List(items) => {
            let items = materialize_all(vm, info, items)?;
            vm.array_from(&items).into()
        }
    })
}
