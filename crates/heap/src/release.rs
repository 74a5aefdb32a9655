//! Frees huge lists on another thread. The system takes a tenth of a second to take a gigabyte back, and an interrupt
//! would have to wait for that.

use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;

/// Beside freeing this many bytes, starting a thread costs nothing.
const HUGE: usize = 128 << 20;

/// A block of the global allocator that holds no values.
struct Block(*mut u8, Layout);

// SAFETY: nothing else points into the block, and any thread may free what the global allocator gave.
unsafe impl Send for Block {}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: this owns the block, which was allocated with this layout.
        unsafe { alloc::dealloc(self.0, self.1) }
    }
}

/// Drops the items here, and gives their memory back without waiting if it is huge.
#[inline]
pub(crate) fn release_list<T>(mut list: Vec<T>) {
    if list.capacity() * size_of::<T>() >= HUGE {
        list.clear();
        let layout = Layout::array::<T>(list.capacity()).expect("the list has this layout");
        free_elsewhere(Block(ManuallyDrop::new(list).as_mut_ptr().cast(), layout));
    }
}

#[cold]
fn free_elsewhere(block: Block) {
    // If no thread can start, the closure is dropped here, and the block with it.
    let _ = std::thread::Builder::new().spawn(move || drop(block));
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn the_items_are_dropped_at_once_whatever_the_size() {
        let item = Rc::new(());
        for capacity in [1, HUGE / size_of_val(&item)] {
            let mut list = Vec::with_capacity(capacity);
            list.push(item.clone());
            release_list(list);
            assert_eq!(Rc::strong_count(&item), 1);
        }
    }
}
