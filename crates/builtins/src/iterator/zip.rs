//! `Iterator.zip` and `Iterator.zipKeyed`.

use std::cell::Cell;

use minijs_heap::{Gc, Header, Rooted, trace_fields};
use minijs_object::{Args, IteratorRecord, JsResult, Object, PropertyKey, Throw, Value, Vm};

use super::adapters::skip_item;
use super::flattenable_object;
use super::helper::{Adapter, new_helper};
use crate::options::Options;

/// When the result ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Shortest,
    Longest,
    /// With the first, and the others must end then too.
    Strict,
}

#[derive(Clone)]
struct Input {
    source: IteratorRecord,
    /// Its key in the result, for `zipKeyed`.
    key: PropertyKey,
    padding: Value,
    is_open: Cell<bool>,
}

trace_fields!(Input { source, key, padding });

impl Input {
    fn new(source: IteratorRecord, key: PropertyKey) -> Self {
        Self { source, key, padding: Value::UNDEFINED, is_open: Cell::new(true) }
    }
}

/// IteratorCloseAll: closes the inputs that are open, last first. The earliest throw, from `outcome` on, wins.
fn close_all(vm: &mut Vm, inputs: &[Input], mut outcome: JsResult<()>) -> JsResult<()> {
    for input in inputs.iter().rev().filter(|input| input.is_open.get()) {
        outcome = input.source.close_on_throw(vm, outcome).and_then(|()| input.source.close(vm));
    }
    outcome
}

struct Zip {
    inputs: Vec<Input>,
    mode: Mode,
    is_keyed: bool,
}

trace_fields!(Zip { inputs });

impl Zip {
    /// The next row. At the end or after a throw, the inputs that are still open are left so.
    fn row(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let row = if self.is_keyed { vm.new_object_with_prototype(None) } else { vm.new_array() };
        for (position, input) in self.inputs.iter().enumerate() {
            let item = if input.is_open.replace(false) { input.source.step(vm)? } else { None };
            input.is_open.set(item.is_some());
            match (item, self.mode) {
                (Some(_), _) | (None, Mode::Longest) => {}
                (None, Mode::Shortest) => return Ok(None),
                (None, Mode::Strict) if position == 0 => return self.check_others_end(vm).map(|()| None),
                (None, Mode::Strict) => return Err(unequal_lengths(vm)),
            }
            let item = item.unwrap_or(input.padding);
            if self.is_keyed { row.create_data_property(vm, input.key, item)? } else { row.push(vm, item)? }
        }
        Ok(self.inputs.iter().any(|input| input.is_open.get()).then_some(row.into()))
    }

    fn check_others_end(&self, vm: &mut Vm) -> JsResult<()> {
        for input in &self.inputs[1..] {
            input.is_open.set(false);
            if skip_item(vm, input.source)? {
                input.is_open.set(true);
                return Err(unequal_lengths(vm));
            }
        }
        Ok(())
    }
}

fn unequal_lengths(vm: &mut Vm) -> Throw {
    vm.type_error("Iterators passed to a strict zip have different lengths")
}

impl Adapter for Zip {
    fn step(&self, vm: &mut Vm, _: Gc<Header>) -> JsResult<Option<Value>> {
        match self.row(vm) {
            Ok(Some(row)) => Ok(Some(row)),
            outcome => close_all(vm, &self.inputs, outcome.map(drop)).map(|()| None),
        }
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        close_all(vm, &self.inputs, Ok(()))
    }
}

type Inputs = Rooted<Vec<Input>>;

/// Opens the inputs that the first argument names, and gives them their padding.
type OpenInputs = fn(&mut Vm, Gc<Object>, Option<Gc<Object>>, &mut Inputs) -> JsResult<()>;

fn new_zip(vm: &mut Vm, args: Args, open: OpenInputs, is_keyed: bool) -> JsResult<Value> {
    let iterables = args.get(0).require_object(vm, args.path())?;
    let options = Options::new(vm, args.get(1))?;
    let modes = [("shortest", Mode::Shortest), ("longest", Mode::Longest), ("strict", Mode::Strict)];
    let mode = options.choice(vm, "mode", &modes)?;
    let padding = if mode == Mode::Longest { options.get(vm, "padding")?.defined() } else { None };
    let padding = padding.map(|padding| padding.require_object(vm, args.path())).transpose()?;
    let mut inputs = vm.new_list();
    if let Err(throw) = open(vm, iterables, padding, &mut inputs) {
        close_all(vm, &inputs, Err(throw))?;
    }
    Ok(new_helper(vm, Zip { inputs: inputs.to_vec(), mode, is_keyed }))
}

pub fn zip(vm: &mut Vm, args: Args) -> JsResult<Value> {
    new_zip(vm, args, open_listed, false)
}

pub fn zip_keyed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    new_zip(vm, args, open_keyed, true)
}

fn open_listed(vm: &mut Vm, iterables: Gc<Object>, padding: Option<Gc<Object>>, inputs: &mut Inputs) -> JsResult<()> {
    let list = IteratorRecord::from_iterable(vm, iterables.into())?;
    while let Some(iterable) = list.step(vm)? {
        // The list is closed too if one of its items is no good, after the inputs before that one.
        let source = flattenable_object(vm, iterable, "Iterator.zip");
        let source = source.inspect_err(|_| inputs.edit(&vm.heap).insert(0, Input::new(list, PropertyKey::NONE)))?;
        inputs.push(Input::new(source, PropertyKey::NONE));
        vm.check_external_allocation(inputs.capacity() * size_of::<Input>())?;
    }
    let Some(padding) = padding else { return Ok(()) };
    let padding = IteratorRecord::from_iterable(vm, padding.into())?;
    for position in 0..inputs.len() {
        let Some(value) = padding.step(vm)? else { return Ok(()) };
        inputs.edit(&vm.heap)[position].padding = value;
    }
    padding.close(vm)
}

fn open_keyed(vm: &mut Vm, iterables: Gc<Object>, padding: Option<Gc<Object>>, inputs: &mut Inputs) -> JsResult<()> {
    iterables.for_each_enumerable_own(
        vm,
        |_| true,
        |vm, key, iterable| {
            if !iterable.is_undefined() {
                let source = flattenable_object(vm, iterable, "Iterator.zipKeyed")?;
                inputs.push(Input::new(source, key));
            }
            Ok(())
        },
    )?;
    let Some(padding) = padding else { return Ok(()) };
    for position in 0..inputs.len() {
        let value = padding.get(vm, inputs[position].key)?;
        inputs.edit(&vm.heap)[position].padding = value;
    }
    Ok(())
}
