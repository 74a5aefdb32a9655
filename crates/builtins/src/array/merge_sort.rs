//! A stable sort for comparators that are slow, may fail, and need not be consistent.
//!
//! The standard library's sorts may panic on an inconsistent order and cannot stop at an error. This one finds natural
//! runs, extends short ones by binary insertion, and merges neighbours of similar length, so it compares seldom.

use minijs_object::{JsResult, Value, Vm};

/// Shorter runs are extended by insertion.
const MIN_RUN: usize = 32;

/// How far ahead of a merge the items are fetched.
const LOOK_AHEAD: usize = 4;

pub trait Item: Copy {
    /// What a comparison will look at.
    fn key(self) -> Value;
}

impl Item for Value {
    fn key(self) -> Value {
        self
    }
}

/// A key, and what is sorted by it.
impl Item for (Value, Value) {
    fn key(self) -> Value {
        self.0
    }
}

/// Starts to bring an item into the cache. A merge cannot guess which it will need next, and would wait for each.
#[inline(always)]
fn fetch(item: Option<&impl Item>) {
    if let Some(cell) = item.and_then(|item| item.key().as_cell()) {
        // A string's characters, and an object's first fields, may lie in the next line.
        minijs_heap::prefetch(cell.address());
        minijs_heap::prefetch(cell.address() + 40);
    }
}

/// Sorts by `less(later, earlier)`. Unless that fails, the result is a permutation whatever it answers.
pub fn merge_sort<T: Item>(
    vm: &mut Vm,
    items: &mut [T],
    mut less: impl FnMut(&mut Vm, T, T) -> JsResult<bool>,
) -> JsResult<()> {
    if items.len() <= MIN_RUN {
        return make_run(vm, items, &mut less).map(drop);
    }
    let mut scratch = Vec::with_capacity(items.len());
    // Where each run that is waiting to be merged starts. Each is more than twice as long as the next.
    let mut starts = Vec::new();
    let mut end = 0;
    while end < items.len() {
        starts.push(end);
        end += make_run(vm, &mut items[end..], &mut less)?;
        while let [.., start, middle] = starts[..]
            && (middle - start < 2 * (end - middle) || end == items.len())
        {
            merge(vm, &mut items[start..end], middle - start, &mut scratch, &mut less)?;
            starts.pop();
        }
    }
    Ok(())
}

/// Sorts a prefix of `items`, and gives its length.
fn make_run<T: Item>(
    vm: &mut Vm,
    items: &mut [T],
    less: &mut impl FnMut(&mut Vm, T, T) -> JsResult<bool>,
) -> JsResult<usize> {
    let [first, second, ..] = *items else { return Ok(items.len()) };
    let descends = less(vm, second, first)?;
    let mut natural = 2;
    while natural < items.len() && less(vm, items[natural], items[natural - 1])? == descends {
        natural += 1;
    }
    if descends {
        items[..natural].reverse();
    }
    let length = natural.max(MIN_RUN.min(items.len()));
    for next in natural..length {
        let item = items[next];
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if less(vm, item, items[middle])? { (low, middle) } else { (middle + 1, high) };
        }
        items.copy_within(low..next, low + 1);
        items[low] = item;
    }
    Ok(length)
}

/// Merges the sorted parts of `items` before and after `middle`.
fn merge<T: Item>(
    vm: &mut Vm,
    items: &mut [T],
    middle: usize,
    left: &mut Vec<T>,
    less: &mut impl FnMut(&mut Vm, T, T) -> JsResult<bool>,
) -> JsResult<()> {
    if !less(vm, items[middle], items[middle - 1])? {
        return Ok(());
    }
    left.clear();
    vm.in_pieces_from(middle, false, |_, piece| left.extend_from_slice(&items[piece]))?;
    let (mut from_left, mut from_right, mut to) = (0, middle, 0);
    while from_left < left.len() && from_right < items.len() {
        fetch(items.get(from_right + LOOK_AHEAD));
        fetch(left.get(from_left + LOOK_AHEAD));
        let takes_right = less(vm, items[from_right], left[from_left])?;
        items[to] = std::hint::select_unpredictable(takes_right, items[from_right], left[from_left]);
        from_right += usize::from(takes_right);
        from_left += usize::from(!takes_right);
        to += 1;
    }
    items[to..from_right].copy_from_slice(&left[from_left..]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use minijs_heap::HeapOptions;
    use minijs_object::Layers;

    use super::*;

    fn count_comparisons(items: Vec<u32>) -> usize {
        let mut items: Vec<Value> = items.into_iter().map(Value::from).collect();
        let mut count = 0;
        let mut vm = Vm::create(HeapOptions::default(), Layers::default()).expect("address space");
        let outcome = merge_sort(&mut vm, &mut items, |_, a, b| {
            count += 1;
            Ok(a.as_number() < b.as_number())
        });
        assert!(outcome.is_ok() && items.is_sorted_by_key(|item| item.as_number()));
        count
    }

    #[test]
    fn ordered_input_takes_one_pass() {
        assert_eq!(count_comparisons((0..4096).collect()), 4095);
        assert_eq!(count_comparisons((0..4096).rev().collect()), 4095);
    }

    #[test]
    fn shuffled_input_takes_few_comparisons() {
        let shuffled = (0..4096u32).map(|n| n.wrapping_mul(2_654_435_761).rotate_left(13).wrapping_mul(40503));
        assert!(count_comparisons(shuffled.collect()) < 4096 * 12);
    }
}
