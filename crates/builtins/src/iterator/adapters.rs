//! The lazy helpers that read from one iterator at a time.

use std::cell::Cell;

use minijs_heap::{Field, Gc, Header, trace_fields};
use minijs_object::{Args, IteratorRecord, JsResult, Object, Value, ValueArray, Vm};

use super::helper::{Adapter, new_helper};
use super::{flattenable_object, require_whole_number, source_and, source_and_callback, to_count};

/// An iterator whose items go through a callback.
struct Mapping {
    source: IteratorRecord,
    callback: Value,
    index: Cell<u64>,
}

trace_fields!(Mapping { source, callback });

impl Mapping {
    fn new(vm: &mut Vm, args: Args) -> JsResult<Self> {
        source_and_callback(vm, args).map(|(source, callback)| Self { source, callback, index: Cell::new(0) })
    }

    /// The next item, and the callback's result for it.
    #[inline]
    fn next(&self, vm: &mut Vm) -> JsResult<Option<(Value, Value)>> {
        let Some(item) = self.source.step(vm)? else { return Ok(None) };
        let index = self.index.replace(self.index.get() + 1);
        let result = vm.call(self.callback, Value::UNDEFINED, &[item, index.into()]);
        self.source.close_on_throw(vm, result).map(|result| Some((item, result)))
    }
}

impl Adapter for Mapping {
    fn step(&self, vm: &mut Vm, _: Gc<Header>) -> JsResult<Option<Value>> {
        Ok(self.next(vm)?.map(|(_, result)| result))
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.source.close(vm)
    }
}

pub fn map(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Mapping::new(vm, args).map(|mapping| new_helper(vm, mapping))
}

struct Filter(Mapping);

trace_fields!(Filter { 0 });

impl Adapter for Filter {
    fn step(&self, vm: &mut Vm, _: Gc<Header>) -> JsResult<Option<Value>> {
        while let Some((item, result)) = self.0.next(vm)? {
            if result.to_boolean() {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.0.close(vm)
    }
}

pub fn filter(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Mapping::new(vm, args).map(|mapping| new_helper(vm, Filter(mapping)))
}

struct FlatMap {
    outer: Mapping,
    inner: Field<Option<IteratorRecord>>,
}

trace_fields!(FlatMap { outer, inner });

impl Adapter for FlatMap {
    fn step(&self, vm: &mut Vm, owner: Gc<Header>) -> JsResult<Option<Value>> {
        loop {
            let item = self.inner.get().map_or(Ok(None), |inner| inner.step(vm));
            if let Some(item) = self.outer.source.close_on_throw(vm, item)? {
                return Ok(Some(item));
            }
            let Some((_, iterable)) = self.outer.next(vm)? else { return Ok(None) };
            let inner = flattenable_object(vm, iterable, "Iterator.prototype.flatMap");
            self.inner.set(owner, Some(self.outer.source.close_on_throw(vm, inner)?));
        }
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        let closed = self.inner.get().map_or(Ok(()), |inner| inner.close(vm));
        self.outer.source.close_on_throw(vm, closed)?;
        self.outer.close(vm)
    }
}

pub fn flat_map(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Mapping::new(vm, args).map(|outer| new_helper(vm, FlatMap { outer, inner: Field::new(None) }))
}

/// What `take` and `drop` make. A count of `u64::MAX` is never used up.
struct Slice {
    source: IteratorRecord,
    to_skip: Cell<u64>,
    to_give: Cell<u64>,
}

trace_fields!(Slice { source });

impl Adapter for Slice {
    fn step(&self, vm: &mut Vm, _: Gc<Header>) -> JsResult<Option<Value>> {
        for _ in 0..self.to_skip.take() {
            if !skip_item(vm, self.source)? {
                return Ok(None);
            }
        }
        let Some(to_give) = self.to_give.get().checked_sub(1) else { return self.close(vm).map(|()| None) };
        self.to_give.set(to_give);
        self.source.step(vm)
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.source.close(vm)
    }
}

/// IteratorStep, which does not read the item. Tells whether there was one.
pub fn skip_item(vm: &mut Vm, source: IteratorRecord) -> JsResult<bool> {
    if source.next.native_step(vm).is_some() {
        return Ok(source.step(vm)?.is_some());
    }
    Ok(!source.next_result(vm, &[])?.get(vm, vm.names.done)?.to_boolean())
}

fn source_and_count(vm: &mut Vm, args: Args) -> JsResult<(IteratorRecord, Cell<u64>)> {
    source_and(vm, args, |vm| args.get(0).to_number(vm).and_then(|number| to_count(vm, number)).map(Cell::new))
}

pub fn take(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, to_give) = source_and_count(vm, args)?;
    Ok(new_helper(vm, Slice { source, to_skip: Cell::new(0), to_give }))
}

pub fn drop(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, to_skip) = source_and_count(vm, args)?;
    Ok(new_helper(vm, Slice { source, to_skip, to_give: Cell::new(u64::MAX) }))
}

/// What `chunks` and `windows` make.
struct Groups {
    source: IteratorRecord,
    size: u32,
    /// The last group of `windows`, as an array that no program sees.
    window: Option<Gc<Object>>,
    /// Whether the source's end may cut a group short.
    allows_partial: Cell<bool>,
    has_ended: Cell<bool>,
}

trace_fields!(Groups { source, window });

impl Adapter for Groups {
    fn step(&self, vm: &mut Vm, _: Gc<Header>) -> JsResult<Option<Value>> {
        let group = self.window.unwrap_or_else(|| vm.new_array());
        if group.shift_dense(vm).is_some() {
            self.allows_partial.set(false);
        }
        while group.array_length() < self.size && !self.has_ended.get() {
            match self.source.step(vm)? {
                Some(item) => group.push(vm, item)?,
                None => self.has_ended.set(true),
            }
        }
        if self.has_ended.get() && (group.array_length() == 0 || !self.allows_partial.get()) {
            return Ok(None);
        }
        if self.window.is_none() {
            return Ok(Some(group.into()));
        }
        let copy = vm.new_array();
        copy.extend_dense_from(vm, &group, 0..group.array_length() as usize)?;
        Ok(Some(copy.into()))
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        if self.has_ended.get() { Ok(()) } else { self.source.close(vm) }
    }
}

fn group_size(vm: &mut Vm, value: Value) -> JsResult<u32> {
    let size = require_whole_number(vm, value)?;
    if size.is_infinite() {
        return Err(vm.type_error(format!("{} is not an integer", value.describe())));
    }
    if !(1.0..=u32::MAX.into()).contains(&size) {
        return Err(vm.range_error(format!("{} must be between 1 and 2^32 - 1", value.describe())));
    }
    Ok(size as u32)
}

pub fn chunks(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, size) = source_and(vm, args, |vm| group_size(vm, args.get(0)))?;
    Ok(new_helper(vm, Groups { source, size, window: None, allows_partial: true.into(), has_ended: false.into() }))
}

pub fn windows(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, (size, allows_partial)) = source_and(vm, args, |vm| {
        let choices = [("only-full", false), ("allow-partial", true)];
        Ok((group_size(vm, args.get(0))?, crate::options::choose(vm, args.get(1), "undersized", &choices)?))
    })?;
    let window = Some(vm.new_array());
    Ok(new_helper(vm, Groups { source, size, window, allows_partial: allows_partial.into(), has_ended: false.into() }))
}

struct Concat {
    iterables: Gc<ValueArray>,
    /// The `Symbol.iterator` method of each.
    methods: Gc<ValueArray>,
    opened: Cell<usize>,
    current: Field<Option<IteratorRecord>>,
}

trace_fields!(Concat { iterables, methods, current });

impl Adapter for Concat {
    fn step(&self, vm: &mut Vm, owner: Gc<Header>) -> JsResult<Option<Value>> {
        loop {
            let item = self.current.get().map_or(Ok(None), |current| current.step(vm))?;
            if item.is_some() || self.opened.get() == self.iterables.len() {
                return Ok(item);
            }
            let next = self.opened.replace(self.opened.get() + 1);
            self.current
                .set(owner, Some(IteratorRecord::from_method(vm, self.iterables.get(next), self.methods.get(next))?));
        }
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.current.get().map_or(Ok(()), |current| current.close(vm))
    }
}

pub fn concat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (iterables, methods) = (ValueArray::new(vm, args.all()), ValueArray::new(vm, args.all()));
    for (index, &iterable) in args.all().iter().enumerate() {
        iterable.require_object(vm, args.path())?;
        methods.set(index, iterable.get_method(vm, vm.symbols.iterator)?.ok_or_else(|| vm.not_iterable(iterable))?);
    }
    Ok(new_helper(vm, Concat { iterables, methods, opened: Cell::new(0), current: Field::new(None) }))
}
