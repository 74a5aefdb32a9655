//! The methods that combine or compare a `Set` with anything that has `size`, `has` and `keys`.

use minijs_object::{Args, Cursor, Intrinsic, IteratorRecord, JsResult, Value, Vm};

use super::set::Set;

/// The argument of a method, with its properties read once.
#[derive(Clone, Copy)]
struct SetLike {
    object: Value,
    size: f64,
    has: Value,
    keys: Value,
}

impl SetLike {
    fn contains(self, vm: &mut Vm, item: Value) -> JsResult<bool> {
        Ok(vm.call(self.has, self.object, &[item])?.to_boolean())
    }

    fn items(self, vm: &mut Vm) -> JsResult<IteratorRecord> {
        IteratorRecord::from_method(vm, self.object, self.keys)
    }

    /// Whether `set`'s having an item is `expected` for every item of this. It stops at the first exception.
    fn all_agree_with(self, vm: &mut Vm, set: Set, expected: bool) -> JsResult<bool> {
        let items = self.items(vm)?;
        while let Some(item) = items.step(vm)? {
            if set.contains(vm, item) != expected {
                return items.close(vm).map(|()| false);
            }
        }
        Ok(true)
    }
}

fn operands(vm: &mut Vm, args: Args) -> JsResult<(Set, SetLike)> {
    let set = Set::this(vm, args)?;
    let Some(object) = args.get(0).as_object() else {
        return Err(vm.type_error(format!("{} is not an object", args.get(0).describe())));
    };
    let size = object.get(vm, vm.names.size)?.to_number(vm)?.trunc();
    if size.is_nan() {
        return Err(vm.type_error("The .size property must not be NaN"));
    }
    if size < 0.0 {
        return Err(vm.range_error(format!("'{size}' is an invalid size")));
    }
    let has = object.get(vm, vm.names.has)?.require_callable(vm)?.value();
    let keys = object.get(vm, vm.names.keys)?.require_callable(vm)?.value();
    Ok((set, SetLike { object: object.into(), size, has, keys }))
}

/// Whether `test` holds for every item, including those that are added meanwhile.
fn all(vm: &mut Vm, set: Set, mut test: impl FnMut(&mut Vm, Value) -> JsResult<bool>) -> JsResult<bool> {
    let mut cursor = Cursor::default();
    while let Some((item, ())) = set.advance(&mut cursor) {
        if !test(vm, item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_no_larger(set: Set, other: SetLike) -> bool {
    set.len() as f64 <= other.size
}

pub fn union(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    let items = other.items(vm)?;
    let result = set.copy(vm, Intrinsic::SetPrototype)?;
    while let Some(item) = items.step(vm)? {
        result.insert(vm, item, ())?;
    }
    Ok(result.value())
}

pub fn intersection(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    let result = Set::new(vm, Intrinsic::SetPrototype);
    if is_no_larger(set, other) {
        all(vm, set, |vm, item| {
            if other.contains(vm, item)? {
                result.insert(vm, item, ())?;
            }
            Ok(true)
        })?;
    } else {
        let items = other.items(vm)?;
        while let Some(item) = items.step(vm)? {
            if set.contains(vm, item) {
                result.insert(vm, item, ())?;
            }
        }
    }
    Ok(result.value())
}

pub fn difference(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    let result = set.copy(vm, Intrinsic::SetPrototype)?;
    if is_no_larger(set, other) {
        all(vm, result, |vm, item| {
            if other.contains(vm, item)? {
                result.remove(vm, item)?;
            }
            Ok(true)
        })?;
    } else {
        let items = other.items(vm)?;
        while let Some(item) = items.step(vm)? {
            result.remove(vm, item)?;
        }
    }
    Ok(result.value())
}

pub fn symmetric_difference(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    let items = other.items(vm)?;
    let result = set.copy(vm, Intrinsic::SetPrototype)?;
    while let Some(item) = items.step(vm)? {
        if set.contains(vm, item) {
            result.remove(vm, item)?;
        } else {
            result.insert(vm, item, ())?;
        }
    }
    Ok(result.value())
}

pub fn is_subset_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    Ok((is_no_larger(set, other) && all(vm, set, |vm, item| other.contains(vm, item))?).into())
}

pub fn is_superset_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    Ok((set.len() as f64 >= other.size && other.all_agree_with(vm, set, true)?).into())
}

pub fn is_disjoint_from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (set, other) = operands(vm, args)?;
    let is_disjoint = if is_no_larger(set, other) {
        all(vm, set, |vm, item| Ok(!other.contains(vm, item)?))?
    } else {
        other.all_agree_with(vm, set, false)?
    };
    Ok(is_disjoint.into())
}
