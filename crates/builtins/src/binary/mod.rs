//! Binary data: buffers, the views on them, and `Atomics`.

mod atomics;
mod buffer;
mod data_view;
mod text_codec;
mod typed_construct;
mod typed_methods;
mod typed_sort;
mod typed_tables;
mod waiting;

use minijs_object::Definition;

pub(crate) use self::typed_tables::DEFINITIONS as TYPED_ARRAYS;

pub(crate) static DEFINITIONS: &[&Definition] =
    &[&buffer::ARRAY_BUFFER, &buffer::SHARED_ARRAY_BUFFER, &data_view::DATA_VIEW, &atomics::ATOMICS];

/// A size or an offset in bytes or elements. One that does not fit is as much out of range as the largest that does.
fn to_size(index: u64) -> usize {
    usize::try_from(index).unwrap_or(usize::MAX)
}
