//! `sort` and `toSorted`. The elements are sorted in a list of their own, which the comparator cannot disturb.

use minijs_object::{Args, ElementsKind, JsResult, Value, ValueList, Vm};

use super::copy::copy_without_holes;
use super::merge_sort::merge_sort;
use super::{ArrayLike, Direction, Sortable, quick_sort};

pub fn comparator_argument(vm: &mut Vm, comparator: Value) -> JsResult<Option<Value>> {
    if comparator.is_undefined() || comparator.is_callable() {
        return Ok(comparator.defined());
    }
    let message = "The comparison function must be either a function or undefined";
    Err(vm.type_error(format!("{message}: {}", comparator.describe())))
}

/// Sorts values that something else keeps alive.
pub fn sort_by_comparator(vm: &mut Vm, values: &mut [Value], comparator: Value) -> JsResult<()> {
    merge_sort(vm, values, |vm, later, earlier| {
        let order = vm.call(comparator, Value::UNDEFINED, &[later, earlier])?;
        order.as_int32().map_or_else(|| Ok(order.to_number(vm)? < 0.0), |order| Ok(order < 0))
    })
}

/// A number that orders integers as their decimal texts are ordered.
fn text_order(integer: i32) -> u64 {
    const MAX_DIGITS: u32 = 10;
    let digits = integer.unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
    let left_aligned = u64::from(integer.unsigned_abs()) * 10u64.pow(MAX_DIGITS - digits);
    u64::from(integer >= 0) << 63 | left_aligned << 4 | u64::from(digits)
}

/// Int32 values, in the order of their texts.
struct Integers<'a>(&'a mut [Value]);

impl Sortable for Integers<'_> {
    type Item = Value;
    type Key = u64;

    fn items<'a>(&'a mut self, _: &'a mut Vm) -> &'a mut [Value] {
        self.0
    }

    fn key(value: Value) -> u64 {
        value.as_int32().map_or(0, text_order)
    }

    fn sort_short(values: &mut [Value]) {
        values.sort_by_cached_key(|&value| Self::key(value));
    }
}

/// The default order, for values that something else keeps alive.
fn sort_by_text(vm: &mut Vm, values: &mut [Value]) -> JsResult<()> {
    if values.len() < 2 {
        return Ok(());
    }
    if ElementsKind::of(vm, values)? == ElementsKind::INT32 {
        return quick_sort(vm, Integers(values));
    }
    // An object's text can change between comparisons, so only that of a primitive is worked out beforehand.
    let mut keyed = vm.new_list();
    for &value in &*values {
        let key = if value.is_object() { value } else { value.to_js_string(vm)?.into() };
        keyed.push((key, value));
        vm.poll_interrupts()?;
    }
    let mut sorted = Vec::new();
    vm.extend_in_pieces(&mut sorted, &keyed, |&pair| Some(pair))?;
    merge_sort(vm, &mut sorted, |vm, (later, _): (Value, Value), (earlier, _)| {
        vm.poll_interrupts()?;
        let (later, earlier) = (later.to_js_string(vm)?, earlier.to_js_string(vm)?);
        Ok(later.compare(vm, earlier)?.is_lt())
    })?;
    vm.in_pieces_from(values.len(), false, |_, piece| piece.for_each(|index| values[index] = sorted[index].1))
}

fn pad(vm: &mut Vm, values: &mut Vec<Value>, length: usize, filler: Value) -> JsResult<()> {
    vm.in_pieces_from(length - values.len(), false, |_, piece| values.extend(piece.map(|_| filler)))
}

/// The elements that an array had when the sort began.
struct Elements {
    defined: Vec<Value>,
    undefined_count: usize,
    /// Keeps `defined` alive while it is reordered. Numbers need no place here.
    cells: ValueList,
}

impl Elements {
    fn of(vm: &mut Vm, array: ArrayLike) -> JsResult<Self> {
        let mut elements = Self { defined: Vec::new(), undefined_count: 0, cells: vm.new_list() };
        if let Some(length) = array.flat(vm).map(<[Value]>::len) {
            elements.defined.reserve(length);
            vm.in_pieces_from(length, false, |vm, piece| elements.add(&array.flat(vm).unwrap_or_default()[piece]))?;
        } else {
            let mut indices = 0..array.length;
            while let Some((_, element)) = array.next_element(vm, &mut indices, Direction::Forward)? {
                elements.add(&[element]);
                let slots = elements.defined.capacity() + elements.undefined_count;
                vm.check_external_allocation(slots * size_of::<Value>())?;
            }
        }
        Ok(elements)
    }

    fn add(&mut self, values: &[Value]) {
        self.defined.extend(values.iter().filter_map(|value| value.present()?.defined()));
        self.undefined_count += values.iter().filter(|value| value.is_undefined()).count();
        self.cells.extend(values.iter().copied().filter(|value| value.is_cell()));
    }
}

fn sort_in_place(vm: &mut Vm, array: ArrayLike, comparator: Option<Value>) -> JsResult<Value> {
    let Elements { defined: mut values, undefined_count, cells } = Elements::of(vm, array)?;
    let count = values.len() + undefined_count;
    match comparator {
        Some(comparator) => sort_by_comparator(vm, &mut values, comparator)?,
        None => sort_by_text(vm, &mut values)?,
    }
    pad(vm, &mut values, count, Value::UNDEFINED)?;
    if array.is_dense(vm) {
        pad(vm, &mut values, array.length as usize, Value::HOLE)?;
        let kind = ElementsKind::of(vm, &values)?;
        vm.in_pieces_from(values.len(), false, |vm, piece| {
            array.object.edit_dense(vm, kind, |target| target[piece.clone()].copy_from_slice(&values[piece]));
        })?;
    } else {
        array.put_all(vm, 0, &values)?;
        array.delete_range(vm, values.len() as u64..array.length, Direction::Forward)?;
    }
    // Until here, only this list kept the values alive.
    drop(cells);
    Ok(array.value())
}

pub fn sort(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let comparator = comparator_argument(vm, args.get(0))?;
    let array = ArrayLike::of(vm, args.this())?;
    sort_in_place(vm, array, comparator)
}

pub fn to_sorted(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let comparator = comparator_argument(vm, args.get(0))?;
    let source = ArrayLike::of(vm, args.this())?;
    let object = copy_without_holes(vm, source)?;
    sort_in_place(vm, ArrayLike { object, ..source }, comparator)
}

#[cfg(test)]
mod tests {
    use super::text_order;

    #[test]
    fn integers_are_ordered_as_their_texts() {
        let integers = [0, 1, 9, 10, 19, 100, 999_999_999, 1_000_000_000, i32::MAX, -1, -10, -9, i32::MIN];
        for a in integers {
            for b in integers {
                assert_eq!(text_order(a).cmp(&text_order(b)), a.to_string().cmp(&b.to_string()), "{a} and {b}");
            }
        }
    }
}
