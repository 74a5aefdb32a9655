//! `URLSearchParams`.

use std::cell::{Cell, RefCell};

use minijs_heap::ExternalBytes;
use minijs_object::definition::alias;
use minijs_object::{Args, ErrorKind, Gc, Instance, JsResult, Object, Value, ValueList, Vm, payload};

use super::iterator::{Yields, iterate};
use crate::idl::{Interface, coded_error, operation, read_only, required_string};
use crate::support::charge;

struct Pair {
    name: String,
    value: String,
}

impl Pair {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.value.len()
    }
}

pub(super) struct SearchParams {
    pairs: RefCell<Vec<Pair>>,
    /// Whether the URL that it belongs to, if any, has yet to take over its pairs.
    pub has_changed: Cell<bool>,
    memory: ExternalBytes,
}
payload!(SearchParams, "URLSearchParams", {});

pub(crate) static SEARCH_PARAMS: Interface = Interface::new("URLSearchParams", 0, construct).members(&[
    read_only("URLSearchParams.prototype.size", |vm, args| Ok(this(vm, args)?.pairs.borrow().len().into())),
    operation("URLSearchParams.prototype.append", 2, |vm, args| {
        let params = this(vm, args)?;
        let pair = pair_arguments(vm, args)?;
        params.has_changed.set(true);
        params.push(vm, pair).map(|()| Value::UNDEFINED)
    }),
    operation("URLSearchParams.prototype.delete", 1, |vm, args| {
        let params = this(vm, args)?;
        let matches = matcher(vm, args)?;
        params.change(vm, |pairs| pairs.retain(|pair| !matches(pair)))
    }),
    operation("URLSearchParams.prototype.get", 1, |vm, args| {
        Ok(values_named(vm, args, 1)?.first().copied().unwrap_or(Value::NULL))
    }),
    operation("URLSearchParams.prototype.getAll", 1, |vm, args| {
        let values = values_named(vm, args, usize::MAX)?;
        vm.try_array_from(&values).map(Value::from)
    }),
    operation("URLSearchParams.prototype.has", 1, |vm, args| {
        let params = this(vm, args)?;
        let matches = matcher(vm, args)?;
        let is_found = params.pairs.borrow().iter().any(matches);
        Ok(is_found.into())
    }),
    operation("URLSearchParams.prototype.set", 2, set),
    operation("URLSearchParams.prototype.sort", 0, |vm, args| {
        this(vm, args)?.change(vm, |pairs| pairs.sort_by(|a, b| a.name.encode_utf16().cmp(b.name.encode_utf16())))
    }),
    operation("URLSearchParams.prototype.entries", 0, |vm, args| iterate(vm, args, Yields::Entries)),
    operation("URLSearchParams.prototype.forEach", 1, for_each),
    operation("URLSearchParams.prototype.keys", 0, |vm, args| iterate(vm, args, Yields::Keys)),
    operation("URLSearchParams.prototype.values", 0, |vm, args| iterate(vm, args, Yields::Values)),
    operation("URLSearchParams.prototype.toString", 0, |vm, args| {
        let text = this(vm, args)?.serialize(vm)?;
        vm.try_string(&text).map(Value::from)
    }),
    alias("[Symbol.iterator]", "entries"),
]);

impl SearchParams {
    pub fn create(vm: &mut Vm, prototype: Gc<Object>) -> Gc<Instance<Self>> {
        let memory = vm.heap.external_bytes(0);
        vm.new_payload(prototype, SearchParams { pairs: RefCell::default(), has_changed: Cell::new(false), memory })
    }

    /// Replaces its pairs by those of a query.
    pub fn load(&self, vm: &mut Vm, query: &str) -> JsResult<()> {
        self.pairs.take();
        self.memory.set(0);
        for (name, value) in form_urlencoded::parse(query.as_bytes()).into_owned() {
            self.push(vm, Pair { name, value })?;
        }
        Ok(())
    }

    pub fn serialize(&self, vm: &mut Vm) -> JsResult<String> {
        let mut query = form_urlencoded::Serializer::new(String::new());
        for pair in self.pairs.borrow().iter() {
            query.append_pair(&pair.name, &pair.value);
            vm.poll_interrupts()?;
        }
        Ok(query.finish())
    }

    /// The name and the value at `index`.
    pub fn entry(&self, vm: &mut Vm, index: usize) -> JsResult<Option<[Value; 2]>> {
        match self.pairs.borrow().get(index) {
            Some(pair) => Ok(Some([vm.try_string(&pair.name)?.into(), vm.try_string(&pair.value)?.into()])),
            None => Ok(None),
        }
    }

    fn push(&self, vm: &mut Vm, pair: Pair) -> JsResult<()> {
        charge(vm, &self.memory, self.memory.get() + pair.bytes())?;
        self.pairs.borrow_mut().push(pair);
        vm.poll_interrupts()
    }

    fn change(&self, vm: &mut Vm, change: impl FnOnce(&mut Vec<Pair>)) -> JsResult<Value> {
        change(&mut self.pairs.borrow_mut());
        self.has_changed.set(true);
        let bytes = self.pairs.borrow().iter().map(Pair::bytes).sum();
        charge(vm, &self.memory, bytes).map(|()| Value::UNDEFINED)
    }
}

/// The names and values of a `URLSearchParams` in turn.
pub(crate) fn names_and_values(vm: &mut Vm, object: Gc<Object>) -> JsResult<ValueList> {
    let mut items = vm.new_list();
    if let Some(params) = object.payload::<SearchParams>() {
        while let Some(entry) = params.entry(vm, items.len() / 2)? {
            items.extend(entry);
        }
    }
    Ok(items)
}

fn this(vm: &mut Vm, args: Args) -> JsResult<Gc<Instance<SearchParams>>> {
    args.this_payload(vm)
}

/// The argument is a query, a list of pairs, or an object with a property for each pair.
fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = SEARCH_PARAMS.prototype_for_new(vm, args)?;
    let params = SearchParams::create(vm, prototype);
    let source = args.get(0);
    match source.as_object() {
        None if source.is_undefined() => {}
        None => {
            let query = source.to_rust_string(vm)?;
            params.load(vm, query.strip_prefix('?').unwrap_or(&query))?;
        }
        Some(_) if source.get_method(vm, vm.symbols.iterator)?.is_some() => source.iterate(vm, |vm, item| {
            let pair = pair_from_list(vm, item)?;
            params.push(vm, pair)
        })?,
        Some(record) => record.for_each_enumerable_own(
            vm,
            |_| true,
            |vm, key, value| {
                let pair = Pair { name: key.to_value(vm).to_rust_string(vm)?, value: value.to_rust_string(vm)? };
                params.push(vm, pair)
            },
        )?,
    }
    Ok(params.to_value())
}

fn pair_from_list(vm: &mut Vm, item: Value) -> JsResult<Pair> {
    let parts = if item.is_object() { item.iterate_to_list(vm)? } else { vm.new_list() };
    let [name, value] = parts[..] else {
        let message = "Each query pair must be an iterable [name, value] tuple";
        return Err(coded_error(vm, ErrorKind::TypeError, "ERR_INVALID_TUPLE", message));
    };
    Ok(Pair { name: name.to_rust_string(vm)?, value: value.to_rust_string(vm)? })
}

fn pair_arguments(vm: &mut Vm, args: Args) -> JsResult<Pair> {
    Ok(Pair { name: required_string(vm, args, 0, "name")?, value: required_string(vm, args, 1, "value")? })
}

/// A test for the pairs with the name in the first argument, and with the value in the second if there is one.
fn matcher(vm: &mut Vm, args: Args) -> JsResult<impl Fn(&Pair) -> bool + use<>> {
    let name = required_string(vm, args, 0, "name")?;
    let value = args.get(1).defined().map(|value| value.to_rust_string(vm)).transpose()?;
    Ok(move |pair: &Pair| pair.name == name && value.as_ref().is_none_or(|value| pair.value == *value))
}

fn values_named(vm: &mut Vm, args: Args, limit: usize) -> JsResult<ValueList> {
    let params = this(vm, args)?;
    let name = required_string(vm, args, 0, "name")?;
    let mut values: ValueList = vm.new_list();
    for pair in params.pairs.borrow().iter().filter(|pair| pair.name == name).take(limit) {
        let value = vm.try_string(&pair.value)?;
        values.push(value.into());
    }
    Ok(values)
}

/// The new pair takes the place of the first one of its name.
fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let params = this(vm, args)?;
    let new = pair_arguments(vm, args)?;
    params.change(vm, |pairs| {
        let place = pairs.iter().position(|pair| pair.name == new.name).unwrap_or(pairs.len());
        pairs.retain(|pair| pair.name != new.name);
        pairs.insert(place, new);
    })
}

fn for_each(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let params = this(vm, args)?;
    let callback = args.get(0).require_callable(vm)?;
    let mut index = 0;
    while let Some([name, value]) = params.entry(vm, index)? {
        vm.call(callback.into(), args.get(1), &[value, name, args.this()])?;
        index += 1;
    }
    Ok(Value::UNDEFINED)
}
