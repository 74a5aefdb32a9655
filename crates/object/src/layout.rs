//! The offsets, in bytes, that machine code needs. Flags and tags are constants of their own types.

use std::mem::offset_of;

use minijs_heap::{Header, SizeClass};

use crate::feedback::CacheEntry;
use crate::function::Callable;
use crate::object::ElementsHeader;
use crate::{
    Accessor, ArrayIterator, BigInt, BoundFunction, Closure, Context, Frame, JsString, NativeFunction, Object,
    PropertyCell, Shape, Slot, StringIterator, Template, Vm,
};

macro_rules! offsets {
    ($($(#[$doc:meta])* $name:ident = $offset:expr;)*) => { $($(#[$doc])* pub const $name: i32 = $offset as i32;)* };
}

offsets! {
    /// An object's shape id, and zero in a string, symbol or BigInt.
    HEADER_WORD = offset_of!(Header, word);
    HEADER_KIND = offset_of!(Header, kind);
    /// An object's elements kind. In a watchpoint, whether it is valid.
    HEADER_TAG = offset_of!(Header, tag);
    HEADER_FLAGS = offset_of!(Header, flags);
    HEADER_STATE = Header::STATE_OFFSET;

    STRING_LENGTH = offset_of!(JsString, length);
    /// The address of a flat string's characters, or a rope's left half.
    STRING_CHARS = offset_of!(JsString, chars);
    /// A rope's right half, the owner of borrowed characters, or the first inline character.
    STRING_LINK = offset_of!(JsString, link);
    STRING_SIZE = size_of::<JsString>();

    /// How many digits it has, as a `u32`.
    BIGINT_LENGTH = offset_of!(BigInt, length);
    BIGINT_IS_NEGATIVE = offset_of!(BigInt, is_negative);
    /// The lowest 64 bits of the magnitude. The next 64 always follow.
    BIGINT_DIGITS = size_of::<BigInt>();

    /// The address of out-of-line slot 0, or null.
    OBJECT_SLOTS = offset_of!(Object, slots);
    /// The address of element 0.
    OBJECT_ELEMENTS = offset_of!(Object, elements);
    /// Also the offset of in-object slot 0.
    OBJECT_SIZE = size_of::<Object>();
    /// From the start of a store to out-of-line slot 0.
    STORE_SLOTS = size_of::<Header>();
    /// From the start of a new store to element 0.
    STORE_ELEMENTS = size_of::<Header>() + size_of::<ElementsHeader>();
    /// From element 0, as is the capacity.
    ELEMENTS_LENGTH = offset_of!(ElementsHeader, length).wrapping_sub(size_of::<ElementsHeader>());
    ELEMENTS_CAPACITY = offset_of!(ElementsHeader, capacity).wrapping_sub(size_of::<ElementsHeader>());
    /// A `usize` that fits an int32.
    TYPED_ARRAY_LENGTH = offset_of!(crate::TypedArray, length);
    DATA_VIEW_BUFFER = offset_of!(crate::DataView, buffer);
    DATA_VIEW_OFFSET = offset_of!(crate::DataView, window.offset);
    DATA_VIEW_LENGTH = offset_of!(crate::DataView, window.length);
    BUFFER_DATA = offset_of!(crate::ArrayBuffer, data);
    /// A `usize` that fits an int32.
    BUFFER_LENGTH = offset_of!(crate::ArrayBuffer, length);
    /// Where a [`Boxed`](crate::Boxed) cell's data starts, if that is aligned to a word.
    BOXED_DATA = size_of::<crate::Boxed<()>>();
    /// An object, or null.
    SHAPE_PROTOTYPE = offset_of!(Shape, prototype);
    SHAPE_ANCESTORS = offset_of!(Shape, ancestors);

    /// In everything that is callable.
    FUNCTION_ENTRY = offset_of!(Callable, entry);
    CLOSURE_TEMPLATE = offset_of!(Closure, template);
    CLOSURE_CONTEXT = offset_of!(Closure, context);
    CLOSURE_CODE = offset_of!(Closure, code);
    /// Null in a new closure.
    CLOSURE_CONSTRUCTOR_DATA = offset_of!(Closure, constructor_data);
    CLOSURE_SIZE = size_of::<Closure>();
    NATIVE_DESCRIPTOR = offset_of!(NativeFunction, native);
    NATIVE_HAS_STEP = offset_of!(NativeFunction, has_step);
    NATIVE_REALM = offset_of!(NativeFunction, realm);
    NATIVE_CAPTURED = size_of::<NativeFunction>();
    OPAQUE_CLASS = offset_of!(crate::Opaque, class);
    OPAQUE_DATA = size_of::<crate::Opaque>();
    /// As `BOXED_DATA`, for an [`Instance`](crate::Instance).
    INSTANCE_DATA = size_of::<crate::Instance<()>>();
    INSTANCE_CLASS = offset_of!(crate::Instance<()>, class);
    ARRAY_ITERATOR_TARGET = offset_of!(crate::Instance<ArrayIterator>, data.target);
    /// A `u64` that fits 32 bits if the target is an array or a typed array.
    ARRAY_ITERATOR_INDEX = offset_of!(crate::Instance<ArrayIterator>, data.index);
    ARRAY_ITERATOR_YIELDS = offset_of!(crate::Instance<ArrayIterator>, data.yields);
    STRING_ITERATOR_STRING = offset_of!(crate::Instance<StringIterator>, data.string);
    /// A `usize` that fits an int32.
    STRING_ITERATOR_POSITION = offset_of!(crate::Instance<StringIterator>, data.position);
    BOUND_TARGET = offset_of!(BoundFunction, target);
    BOUND_THIS = offset_of!(BoundFunction, this);
    BOUND_ARGUMENTS = offset_of!(BoundFunction, arguments);
    TEMPLATE_FEEDBACK = offset_of!(Template, feedback);
    TEMPLATE_CODE = offset_of!(Template, code);
    TEMPLATE_ENTRY = offset_of!(Template, entry);
    TEMPLATE_REALM = offset_of!(Template, realm);
    TEMPLATE_CLOSURE_COUNT = offset_of!(Template, closure_count);

    CONTEXT_PARENT = offset_of!(Context, parent);
    /// Slot 0. The header's word is the number of slots.
    CONTEXT_SLOTS = size_of::<Context>();
    CELL_VALUE = offset_of!(PropertyCell, value);
    CELL_STATE = offset_of!(PropertyCell, state);
    ACCESSOR_GETTER = offset_of!(Accessor, getter);
    ACCESSOR_SETTER = offset_of!(Accessor, setter);

    /// An entry of a megamorphic cache.
    CACHE_KEY = offset_of!(CacheEntry, key);
    CACHE_SHAPE = offset_of!(CacheEntry, handler.shape);
    CACHE_INDEX = offset_of!(CacheEntry, handler.index);
    CACHE_ACTION = offset_of!(CacheEntry, handler.action);
    CACHE_GUARD = offset_of!(CacheEntry, handler.guard);
    CACHE_TARGET = offset_of!(CacheEntry, handler.target);
    CACHE_ENTRY_SIZE = size_of::<CacheEntry>();

    FRAME_CALLER = offset_of!(Frame, caller);
    FRAME_ARGV = offset_of!(Frame, argv);
    FRAME_ARGC = offset_of!(Frame, argc);
    FRAME_SITE = offset_of!(Frame, site);
    FRAME_CODE = offset_of!(Frame, code);
    FRAME_SIZE = size_of::<Frame>();

    /// If the stack pointer is below it, call [`Vm::handle_stack_check`].
    VM_STACK_LIMIT = crate::vm::STACK_LIMIT_OFFSET;
    VM_TOP_FRAME = offset_of!(Vm, top_frame);
    VM_FOREIGN_FRAME = offset_of!(Vm, foreign_frame);
    VM_ARGUMENT_AREA = offset_of!(Vm, argument_area);
    VM_REALM = offset_of!(Vm, realm);
    VM_EXCEPTION = offset_of!(Vm, exception);
    VM_CHECKS_SINCE_FORCED_EXIT = offset_of!(Vm, checks_since_forced_exit);
    VM_STEPPED_KEY = offset_of!(Vm, stepped_key);
    VM_LATE_ANCESTORS = offset_of!(Vm, late_ancestors);
    /// 256 strings, each null until [`Vm::char_string`] has made it.
    VM_CHAR_STRINGS = offset_of!(Vm, char_strings);
}

/// The offset in the [`Vm`] of a size class's `{cursor, limit}` pair.
pub const fn allocation_cursor(class: SizeClass) -> i32 {
    (offset_of!(Vm, heap) + class.cursor_offset()) as i32
}

/// The offset of a slot from its object if it is inline, or else from the object's `slots`.
pub const fn slot_offset(slot: Slot) -> i32 {
    match slot {
        Slot::Inline(index) => OBJECT_SIZE + 8 * index as i32,
        Slot::OutOfLine(index) => 8 * index as i32,
    }
}

/// What `elements` is in an object that has no room for any. Its length and capacity are zero, and are never written.
pub fn empty_elements() -> usize {
    ElementsHeader::empty_store() as usize
}

/// A new cell's header as one little-endian word.
pub const fn header_bits(word: u32, kind: crate::Kind, tag: u8, flags: u8) -> u64 {
    word as u64 | (kind as u64) << 32 | (tag as u64) << 40 | (flags as u64) << 48
}

/// What a call passes in a register for an argument that it does not have.
pub const ABSENT_WORD: u16 = crate::Value::UNDEFINED.bits() as u16;
