//! The iteration protocol.

use minijs_heap::{Gc, trace_fields};

use crate::{JsResult, Object, OrderedIterator, Payload, RealmShape, StepFn, Throw, Value, ValueList, Vm};

/// An iterator with the `next` method that it had at the start.
#[derive(Clone, Copy)]
pub struct IteratorRecord {
    pub iterator: Gc<Object>,
    pub next: Value,
}

trace_fields!(IteratorRecord { iterator, next });

impl IteratorRecord {
    /// GetIteratorDirect.
    pub fn direct(vm: &mut Vm, iterator: Gc<Object>) -> JsResult<Self> {
        Ok(Self { iterator, next: iterator.get(vm, vm.names.next)? })
    }

    /// GetIterator, for a synchronous one.
    pub fn from_iterable(vm: &mut Vm, iterable: Value) -> JsResult<Self> {
        let method = if iterable.is_nullish() { iterable } else { iterable.get(vm, vm.symbols.iterator)? };
        if !method.is_callable() {
            return Err(vm.not_iterable(iterable));
        }
        Self::from_method(vm, iterable, method)
    }

    /// GetIteratorFromMethod.
    pub fn from_method(vm: &mut Vm, iterable: Value, method: Value) -> JsResult<Self> {
        match vm.call(method, iterable, &[])?.as_object() {
            Some(iterator) => Self::direct(vm, iterator),
            None => Err(vm.type_error("Result of the Symbol.iterator method is not an object")),
        }
    }

    /// IteratorNext.
    pub fn next_result(&self, vm: &mut Vm, arguments: &[Value]) -> JsResult<Gc<Object>> {
        let result = vm.call(self.next, self.iterator.into(), arguments)?;
        vm.require_iterator_result(result)
    }

    /// IteratorStepValue: the next value, or `None` at the end.
    #[inline]
    pub fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        if let Some(step) = self.next.native_step(vm) {
            vm.check_stack()?;
            return step(vm, self.iterator.into());
        }
        let result = self.next_result(vm, &[])?;
        if result.get(vm, vm.names.done)?.to_boolean() { Ok(None) } else { result.get(vm, vm.names.value).map(Some) }
    }

    /// IteratorClose, after a normal completion.
    pub fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.iterator.close_iterator(vm)
    }

    /// IfAbruptCloseIterator: if `result` is a throw, closes the iterator and goes on with that throw.
    #[inline]
    pub fn close_on_throw<T>(&self, vm: &mut Vm, result: JsResult<T>) -> JsResult<T> {
        result.map_err(|Throw| self.iterator.abort_iterator(vm))
    }

    /// Gives each remaining value to `visit`, and closes the iterator if that throws.
    pub fn for_each(&self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, Value) -> JsResult<()>) -> JsResult<()> {
        while let Some(value) = self.step(vm)? {
            let result = visit(vm, value);
            self.close_on_throw(vm, result)?;
        }
        Ok(())
    }

    /// Appends the remaining values to an array that no script has seen.
    pub fn append_to(&self, vm: &mut Vm, array: Gc<Object>) -> JsResult<()> {
        let expected = size_of_collection::<()>(self.iterator).or_else(|| size_of_collection::<Value>(self.iterator));
        if let Some(expected) = expected.filter(|_| array.array_length() == 0) {
            array.reserve_elements(vm, expected.min(Vm::PIECE_LENGTH))?;
        }
        while let Some(value) = self.step(vm)? {
            array.push(vm, value)?;
            vm.poll_interrupts()?;
        }
        Ok(())
    }

    /// IteratorToList.
    pub fn to_list(&self, vm: &mut Vm) -> JsResult<ValueList> {
        let mut list = vm.new_list();
        let memory = vm.heap.external_bytes(0);
        while let Some(value) = self.step(vm)? {
            if list.len() == list.capacity() {
                if list.len() >= Object::MAX_DENSE_LENGTH {
                    return Err(vm.invalid_array_length());
                }
                memory.set(2 * size_of_val(list.as_slice()));
                vm.collect_if_due()?;
            }
            list.push(value);
        }
        Ok(list)
    }
}

/// The size of the `Map` or the `Set` that an iterator is of.
fn size_of_collection<V: Copy>(iterator: Gc<Object>) -> Option<usize>
where
    OrderedIterator<V>: Payload,
{
    Some(iterator.value().payload::<OrderedIterator<V>>()?.collection.get()?.len())
}

impl Object {
    /// IteratorClose on this iterator, after a normal completion.
    pub fn close_iterator(&self, vm: &mut Vm) -> JsResult<()> {
        let Some(method) = self.value().get_method(vm, vm.names.r#return)? else { return Ok(()) };
        let result = vm.call(method, self.value(), &[])?;
        vm.require_iterator_result(result).map(drop)
    }

    /// IteratorClose on this iterator while an exception is pending, which stays the pending one.
    #[cold]
    pub fn abort_iterator(&self, vm: &mut Vm) -> Throw {
        let Ok(exception) = vm.take_exception() else { return Throw };
        let closed = self.close_iterator(vm);
        vm.catch(closed).map_or(Throw, |_| vm.throw(exception))
    }
}

impl Value {
    /// This value, if it is an array whose iterator would give its own elements in turn, and `undefined` for a hole.
    #[inline]
    pub fn as_indexable_array(self, vm: &mut Vm) -> Option<Gc<Object>> {
        self.as_array().filter(|array| array.iterates_as_array(vm) && array.inherits_no_elements(vm))
    }

    /// The function that can stand in for this `next` method: it is built in, has one, and is of the running realm.
    #[inline]
    pub fn native_step(self, vm: &Vm) -> Option<StepFn> {
        self.downcast::<crate::NativeFunction>().filter(|next| next.realm == vm.realm())?.native.step
    }

    /// Gives each value of this iterable to `visit`, and closes the iterator if that throws.
    pub fn iterate(self, vm: &mut Vm, visit: impl FnMut(&mut Vm, Self) -> JsResult<()>) -> JsResult<()> {
        IteratorRecord::from_iterable(vm, self)?.for_each(vm, visit)
    }

    /// All the values of this iterable.
    pub fn iterate_to_list(self, vm: &mut Vm) -> JsResult<ValueList> {
        let array = self.as_indexable_array(vm);
        let Some((array, length)) = array.and_then(|array| Some((array, array.flat_length()? as usize))) else {
            return IteratorRecord::from_iterable(vm, self)?.to_list(vm);
        };
        let mut list = vm.root(Vec::with_capacity(length));
        vm.in_pieces_from(length, false, |vm, piece| {
            list.extend(array.flat_elements(vm).unwrap_or_default()[piece].iter().map(|value| value.or_undefined()));
        })?;
        Ok(list)
    }
}

impl Vm {
    /// CreateIteratorResultObject.
    #[inline]
    pub fn iterator_result(&mut self, value: Value, done: bool) -> Value {
        let shape = self.realm_shape(RealmShape::IteratorResult);
        self.new_object_of_shape(shape, &[value, done.into()]).into()
    }

    /// The result object for what a [`StepFn`] gave.
    #[inline]
    pub fn step_result(&mut self, step: Option<Value>) -> Value {
        self.iterator_result(step.unwrap_or_default(), step.is_none())
    }

    #[inline]
    pub fn require_iterator_result(&mut self, result: Value) -> JsResult<Gc<Object>> {
        result
            .as_object()
            .ok_or_else(|| self.type_error(format!("Iterator result {} is not an object", result.describe())))
    }

    #[cold]
    pub fn not_iterable(&mut self, value: Value) -> Throw {
        let shown = value.describe_with_type();
        self.type_error(format!("{shown} is not iterable (cannot read property Symbol(Symbol.iterator))"))
    }
}
