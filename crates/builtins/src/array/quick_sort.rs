//! An unstable sort in place that serves interrupts. It partitions a long list until the parts are short enough for
//! the standard library to sort at once. Wherever it stops, the list is a permutation of what it was.

use std::ops::Range;

use minijs_object::{JsResult, Vm};

/// A list of this length takes some milliseconds to sort.
const SHORT: usize = 1 << 18;
/// A pivot is the median of this many items.
const SAMPLES: usize = 255;

/// A list that is borrowed anew after each poll, since it may belong to the engine.
pub trait Sortable {
    type Item: Copy;
    type Key: Ord + Copy;

    fn items<'a>(&'a mut self, vm: &'a mut Vm) -> &'a mut [Self::Item];

    fn key(item: Self::Item) -> Self::Key;

    /// Sorts by [`Sortable::key`].
    fn sort_short(items: &mut [Self::Item]);
}

pub fn quick_sort<L: Sortable>(vm: &mut Vm, mut list: L) -> JsResult<()> {
    let items = list.items(vm);
    let length = items.len();
    if length <= SHORT {
        L::sort_short(items);
        return Ok(());
    }
    if is_ordered(vm, &mut list, |a, b| a <= b)? {
        return Ok(());
    }
    if is_ordered(vm, &mut list, |a, b| a >= b)? {
        return vm.in_pieces(0..length / 2, |vm, piece| {
            swap_with_mirror(list.items(vm), piece);
            Ok(())
        });
    }
    let mut unsorted = Vec::new();
    unsorted.push(0..length);
    while let Some(range) = unsorted.pop() {
        vm.poll_interrupts()?;
        let items = &mut list.items(vm)[range.clone()];
        if items.len() <= SHORT {
            L::sort_short(items);
            continue;
        }
        let pivot = choose_pivot::<L>(items);
        let mut middle = partition(vm, &mut list, range.clone(), |key| key < pivot)?;
        if middle > range.start {
            unsorted.push(range.start..middle);
        } else {
            // Nothing is less than the pivot, so what equals it is in its place once it is at the front.
            middle = partition(vm, &mut list, range.clone(), |key| key == pivot)?;
        }
        unsorted.push(middle..range.end);
    }
    Ok(())
}

/// One step of a reversal: swaps a range in the first half of `items` with its mirror image in the second.
pub fn swap_with_mirror<T>(items: &mut [T], range: Range<usize>) {
    let (length, middle) = (items.len(), items.len() / 2);
    let (front, back) = items.split_at_mut(middle);
    let mirror = &mut back[length - range.end - middle..length - range.start - middle];
    front[range].iter_mut().zip(mirror.iter_mut().rev()).for_each(|(a, b)| std::mem::swap(a, b));
}

fn is_ordered<L: Sortable>(vm: &mut Vm, list: &mut L, in_order: impl Fn(L::Key, L::Key) -> bool) -> JsResult<bool> {
    let (length, mut ordered) = (list.items(vm).len(), true);
    vm.in_pieces(1..length, |vm, piece| {
        let items = &list.items(vm)[piece.start - 1..piece.end];
        ordered = ordered && items.is_sorted_by(|&a, &b| in_order(L::key(a), L::key(b)));
        Ok(())
    })?;
    Ok(ordered)
}

fn choose_pivot<L: Sortable>(items: &[L::Item]) -> L::Key {
    // Steps of the golden ratio spread evenly, and keep in step with no period that the items may have.
    let fraction = |sample: usize| u64::from((sample as u32).wrapping_mul(0x9E37_79B9));
    let mut keys: [_; SAMPLES] =
        std::array::from_fn(|sample| L::key(items[((fraction(sample) * items.len() as u64) >> 32) as usize]));
    *keys.select_nth_unstable(SAMPLES / 2).1
}

/// Moves the items that go first to the front of `range`, and gives the position of the first of the others.
fn partition<L: Sortable>(
    vm: &mut Vm,
    list: &mut L,
    range: Range<usize>,
    goes_first: impl Fn(L::Key) -> bool,
) -> JsResult<usize> {
    let mut boundary = range.start;
    vm.in_pieces(range, |vm, piece| {
        let items = list.items(vm);
        // Swapping every item is quicker than a branch that cannot be predicted.
        boundary = piece.fold(boundary, |boundary, index| {
            let key = L::key(items[index]);
            items.swap(index, boundary);
            boundary + usize::from(goes_first(key))
        });
        Ok(())
    })?;
    Ok(boundary)
}
