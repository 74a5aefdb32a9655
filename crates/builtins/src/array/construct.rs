//! The constructor, `Array.from` and `Array.of`, and the arrays that other methods make for their results.

use minijs_heap::Gc;
use minijs_object::{Args, Intrinsic, IteratorRecord, JsResult, Object, Pristine, Value, Vm};

use super::ArrayLike;
use super::access::{define_element, set_length};

/// No more room than this is set aside for elements that may turn out to be absent.
const MAX_SPECULATIVE_CAPACITY: u64 = 1 << 16;

/// The array that a method fills and returns.
#[derive(Clone, Copy)]
pub struct Output {
    pub object: Gc<Object>,
    /// Whether it is a plain array that no program has seen. It starts empty, so that it can stay free of holes.
    pub is_fresh: bool,
}

impl Output {
    /// ArrayCreate, except that the length is set by [`Output::finish`].
    #[inline]
    pub fn fresh(vm: &mut Vm, length: u64, capacity: u64) -> JsResult<Self> {
        if length > u32::MAX.into() {
            return Err(vm.invalid_array_length());
        }
        Ok(Self { object: vm.new_array_with_capacity(capacity as usize)?, is_fresh: true })
    }

    fn constructed(vm: &mut Vm, constructor: Gc<Object>, length: Option<u64>) -> JsResult<Self> {
        let object = vm.construct(constructor, length.map(Value::from).as_slice())?;
        Ok(Self { object, is_fresh: false })
    }

    /// ArraySpeciesCreate.
    #[inline]
    pub fn of_species(vm: &mut Vm, original: ArrayLike, length: u64) -> JsResult<Self> {
        let is_plain = original.object.is_plain_array(vm) && vm.is_pristine(Pristine::ArraySpecies);
        match if is_plain { None } else { species_of(vm, original.object)? } {
            Some(constructor) => Self::constructed(vm, constructor, Some(length)),
            None => Self::fresh(vm, length, length.min(original.object.flat_length().map_or(0, u64::from))),
        }
    }

    /// What a static method makes, given its `this` and the length if that is known.
    pub fn of_constructor(vm: &mut Vm, constructor: Value, length: Option<u64>) -> JsResult<Self> {
        match constructor.as_constructor().filter(|&constructor| constructor != vm.intrinsic(Intrinsic::Array)) {
            Some(constructor) => Self::constructed(vm, constructor, length),
            None => Self::fresh(vm, length.unwrap_or(0), length.unwrap_or(0).min(MAX_SPECULATIVE_CAPACITY)),
        }
    }

    #[inline]
    pub fn finish(self, vm: &mut Vm, length: u64) -> JsResult<Value> {
        set_length(vm, self.object, length)?;
        Ok(self.object.into())
    }
}

/// The constructor for arrays derived from `original`, unless they are plain ones of the running realm.
#[inline(never)]
fn species_of(vm: &mut Vm, original: Gc<Object>) -> JsResult<Option<Gc<Object>>> {
    if !original.value().is_array(vm)? {
        return Ok(None);
    }
    let mut species = original.get(vm, vm.names.constructor)?;
    if let Some(constructor) = species.as_constructor() {
        let realm = constructor.function_realm(vm)?;
        if realm != vm.realm() && constructor == realm.intrinsic(vm, Intrinsic::Array) {
            return Ok(None);
        }
    }
    if let Some(constructor) = species.as_object() {
        species = constructor.get(vm, vm.symbols.species)?;
        if species.is_null() {
            return Ok(None);
        }
    }
    if species.is_undefined() || species == vm.intrinsic(Intrinsic::Array).into() {
        return Ok(None);
    }
    species
        .as_constructor()
        .map(Some)
        .ok_or_else(|| vm.type_error("object.constructor[Symbol.species] is not a constructor"))
}

pub fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = match args.new_target().filter(|&new_target| new_target != args.callee()) {
        Some(new_target) => {
            let prototype = vm.prototype_from_constructor(new_target, Intrinsic::ArrayPrototype)?;
            vm.new_array_with_prototype(Some(prototype))
        }
        None => vm.new_array(),
    };
    if let [length] = *args.all()
        && let Some(length) = length.as_number()
    {
        if f64::from(length as u32) != length {
            return Err(vm.invalid_array_length());
        }
        array.set_array_length(vm, length as u32)?;
    } else {
        array.splice_dense(vm, 0, 0, args.all())?;
    }
    Ok(array.into())
}

pub fn of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let output = Output::of_constructor(vm, args.this(), Some(args.len() as u64))?;
    (0..).zip(args.all()).try_for_each(|(index, &item)| define_element(vm, output.object, index, item))?;
    output.finish(vm, args.len() as u64)
}

/// The optional function that `from` passes each item through, with its `this`.
#[derive(Clone, Copy)]
pub struct Mapper {
    function: Option<Value>,
    this: Value,
}

minijs_heap::trace_fields!(Mapper { function, this });

impl Mapper {
    pub fn from_arguments(vm: &mut Vm, args: Args) -> JsResult<Self> {
        let function =
            args.get(1).defined().map(|function| function.require_callable(vm).map(Value::from)).transpose()?;
        Ok(Self { function, this: args.get(2) })
    }

    pub fn is_identity(self) -> bool {
        self.function.is_none()
    }

    #[inline]
    pub fn apply(self, vm: &mut Vm, item: Value, index: u64) -> JsResult<Value> {
        self.function.map_or(Ok(item), |function| vm.call(function, self.this, &[item, index.into()]))
    }
}

pub fn from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (items, mapper) = (args.get(0), Mapper::from_arguments(vm, args)?);
    let makes_plain_array = args.this() == vm.intrinsic(Intrinsic::Array).into();
    if makes_plain_array && mapper.is_identity() && items.as_array().is_some_and(|array| array.is_pristine_array(vm)) {
        let source = ArrayLike::of(vm, items)?;
        if source.flat(vm).is_some() {
            return super::copy::copy_without_holes(vm, source).map(Value::from);
        }
    }
    if items.is_nullish() {
        return Err(vm.type_error(format!("{} is not iterable", items.describe())));
    }
    let Some(method) = items.get_method(vm, vm.symbols.iterator)? else {
        let source = ArrayLike::of(vm, items)?;
        let output = Output::of_constructor(vm, args.this(), Some(source.length))?;
        for index in 0..source.length {
            let item = source.get(vm, index)?;
            let item = mapper.apply(vm, item, index)?;
            define_element(vm, output.object, index, item)?;
        }
        return output.finish(vm, source.length);
    };
    if makes_plain_array && mapper.is_identity() {
        let array = vm.new_array();
        return IteratorRecord::from_method(vm, items, method)?.append_to(vm, array).map(|()| array.into());
    }
    let output = Output::of_constructor(vm, args.this(), None)?;
    let mut length = 0;
    IteratorRecord::from_method(vm, items, method)?.for_each(vm, |vm, item| {
        let item = mapper.apply(vm, item, length)?;
        length += 1;
        define_element(vm, output.object, length - 1, item)
    })?;
    output.finish(vm, length)
}
