//! What `Map` and `Set` have in common: the object around an ordered table, and its iterator.

use std::cell::Cell;

use minijs_heap::{Field, Gc, Trace};
use minijs_object::{
    Args, BuiltinId, CollectionKey, Cursor, Instance, Intrinsic, IteratorRecord, JsResult, OrderedIterator,
    OrderedTable, Payload, Stepped, Value, Vm,
};

use crate::array::Yields;

/// What an entry has beside its key: a [`Value`] in a `Map`, and nothing in a `Set`.
pub trait Mapped: Copy + Default + Trace + 'static {
    const ITERATOR_PROTOTYPE: Intrinsic;
    /// The path of the iterator's `next` method.
    const NEXT: &str;
    const NEXT_ID: BuiltinId;
    /// What the constructor takes from its iterable.
    const ITEMS: Yields;

    /// The value that iteration reports for the entry.
    fn or_key(self, key: Value) -> Value;
}

impl Mapped for Value {
    const ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::MapIteratorPrototype;
    const NEXT: &str = "Map Iterator.prototype.next";
    const NEXT_ID: BuiltinId = BuiltinId::MapIteratorNext;
    const ITEMS: Yields = Yields::Entries;

    #[inline]
    fn or_key(self, _: Value) -> Value {
        self
    }
}

impl Mapped for () {
    const ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::SetIteratorPrototype;
    const NEXT: &str = "Set Iterator.prototype.next";
    const NEXT_ID: BuiltinId = BuiltinId::SetIteratorNext;
    const ITEMS: Yields = Yields::Values;

    #[inline]
    fn or_key(self, key: Value) -> Value {
        key
    }
}

/// A `Map` or a `Set`.
#[derive(Clone, Copy)]
pub struct Ordered<V>(Gc<Instance<OrderedTable<V>>>);

impl<V: Mapped> Ordered<V>
where
    OrderedTable<V>: Payload,
    OrderedIterator<V>: Payload,
{
    pub fn new(vm: &mut Vm, prototype: Intrinsic) -> Self {
        let prototype = vm.intrinsic(prototype);
        Self(vm.new_payload(prototype, OrderedTable::default()))
    }

    #[inline(always)]
    pub fn from_value(value: Value) -> Option<Self> {
        value.payload().map(Self)
    }

    /// The receiver of the running method.
    #[inline(always)]
    pub fn this(vm: &mut Vm, args: Args) -> JsResult<Self> {
        args.this_payload(vm).map(Self)
    }

    pub fn value(self) -> Value {
        self.0.to_value()
    }

    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn get(self, vm: &mut Vm, key: Value) -> Option<V> {
        let key = CollectionKey::new(vm, key);
        self.0.get(key)
    }

    #[inline(always)]
    pub fn contains(self, vm: &mut Vm, key: Value) -> bool {
        self.get(vm, key).is_some()
    }

    #[inline(always)]
    pub fn insert(self, vm: &mut Vm, key: Value, value: V) -> JsResult<()> {
        let key = CollectionKey::new(vm, key);
        if self.0.insert(vm, key, value)? { Ok(()) } else { Err(Self::overflow(vm)) }
    }

    #[cold]
    fn overflow(vm: &mut Vm) -> minijs_object::Throw {
        vm.range_error(format!("{} maximum size exceeded", OrderedTable::<V>::class().name))
    }

    #[inline]
    pub fn remove(self, vm: &mut Vm, key: Value) -> JsResult<bool> {
        let key = CollectionKey::new(vm, key);
        self.0.remove(vm, key)
    }

    #[inline(always)]
    pub fn advance(self, cursor: &mut Cursor) -> Option<(Value, V)> {
        self.0.advance(cursor)
    }

    pub fn copy(self, vm: &mut Vm, prototype: Intrinsic) -> JsResult<Self> {
        let copy = Self::new(vm, prototype);
        copy.0.copy_from(vm, &self.0)?;
        Ok(copy)
    }

    /// Takes all that `source` would give at once, if this is unused and that is a built-in iterator at the start of a
    /// collection like this one. Tells whether it did.
    pub fn take_all(self, vm: &mut Vm, source: IteratorRecord) -> JsResult<bool> {
        let Some(iterator) = source.iterator.payload::<OrderedIterator<V>>() else { return Ok(false) };
        let gives_all = source.next.as_object().and_then(|next| next.builtin_id()) == Some(V::NEXT_ID)
            && iterator.yields == V::ITEMS
            && iterator.cursor.get() == Cursor::default();
        let original = iterator.collection.get().filter(|&original| gives_all && original != self.0);
        let Some(original) = original.filter(|_| self.0.is_unused()) else { return Ok(false) };
        self.0.copy_from(vm, &original)?;

        iterator.collection.set(iterator, None);
        Ok(true)
    }

    #[inline(always)]
    pub fn has_method(vm: &mut Vm, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, args)?.contains(vm, args.get(0)).into())
    }

    #[inline]
    pub fn delete_method(vm: &mut Vm, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, args)?.remove(vm, args.get(0))?.into())
    }

    pub fn clear_method(vm: &mut Vm, args: Args) -> JsResult<Value> {
        Self::this(vm, args)?.0.clear();
        Ok(Value::UNDEFINED)
    }

    #[inline]
    pub fn size_getter(vm: &mut Vm, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, args)?.len().into())
    }

    pub fn for_each_method(vm: &mut Vm, args: Args) -> JsResult<Value> {
        let collection = Self::this(vm, args)?;
        let callback = args.get(0).require_callable(vm)?.value();
        let mut cursor = Cursor::default();
        while let Some((key, value)) = collection.advance(&mut cursor) {
            vm.call(callback, args.get(1), &[value.or_key(key), key, collection.value()])?;
        }
        Ok(Value::UNDEFINED)
    }

    pub fn iterate(vm: &mut Vm, args: Args, yields: Yields) -> JsResult<Value> {
        let collection = Field::new(Some(Self::this(vm, args)?.0));
        let prototype = vm.intrinsic(V::ITERATOR_PROTOTYPE);
        Ok(vm.new_payload(prototype, OrderedIterator { collection, cursor: Cell::default(), yields }).to_value())
    }

    /// If `iterator` is one of this kind of collection, another that will give the same, and whether that is pairs.
    pub fn copy_of_iterator(vm: &mut Vm, iterator: Value) -> Option<(Value, bool)> {
        let original = iterator.payload::<OrderedIterator<V>>()?;
        let prototype = vm.intrinsic(V::ITERATOR_PROTOTYPE);
        let collection = Field::new(original.collection.get());
        let copy = OrderedIterator { collection, cursor: original.cursor.clone(), yields: original.yields };
        Some((vm.new_payload(prototype, copy).to_value(), original.yields == Yields::Entries))
    }

    pub fn next_method(vm: &mut Vm, args: Args) -> JsResult<Value> {
        Self::step(vm, args.this()).map(|item| vm.step_result(item))
    }

    pub fn step(vm: &mut Vm, iterator: Value) -> JsResult<Option<Value>> {
        let iterator = iterator.this_payload::<OrderedIterator<V>>(vm, V::NEXT)?;
        Ok(Self::next_entry(iterator).map(|(key, value)| iterator.yields.select(vm, key, value)))
    }

    #[inline(always)]
    pub fn quick_step(_: &mut Vm, iterator: Value, only_pairs: bool) -> Stepped {
        match iterator.payload::<OrderedIterator<V>>() {
            Some(iterator) if !only_pairs || iterator.yields == Yields::Entries => {
                Self::next_entry(iterator).map_or(Stepped::End, |(key, value)| iterator.yields.stepped(key, value))
            }
            _ => Stepped::Refused,
        }
    }

    #[inline(always)]
    fn next_entry(iterator: Gc<Instance<OrderedIterator<V>>>) -> Option<(Value, Value)> {
        let mut cursor = iterator.cursor.get();
        let Some((key, value)) = iterator.collection.get().and_then(|table| Self(table).advance(&mut cursor)) else {
            iterator.collection.set(iterator, None);
            return None;
        };
        iterator.cursor.set(cursor);
        Some((key, value.or_key(key)))
    }
}
