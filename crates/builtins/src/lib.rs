//! Internal to minijs, with no stable API: the standard library.
//!
//! Each built-in object is a static [`Definition`](minijs_object::Definition), which a realm instantiates on first use.

#![forbid(unsafe_code)]

mod array;
mod binary;
mod collections;
mod fundamental;
mod iterator;
mod numeric;
mod options;
mod proxy;
mod text;

use minijs_object::Definitions;

pub use self::text::json::{parse_json, stringify_json};
pub use self::text::regexp::install_regexp_hooks;

/// The whole library, to hand to [`Vm::new`](minijs_object::Vm::new).
pub static DEFINITIONS: Definitions = Definitions::new(&[
    // The language's own objects.
    fundamental::DEFINITIONS,
    // Arrays, buffers, collections and iterators.
    array::DEFINITIONS,
    binary::DEFINITIONS,
    binary::TYPED_ARRAYS,
    collections::DEFINITIONS,
    iterator::DEFINITIONS,
    // Strings, regular expressions, JSON and proxies.
    text::string::DEFINITIONS,
    text::regexp::DEFINITIONS,
    text::json::DEFINITIONS,
    text::uri::DEFINITIONS,
    proxy::DEFINITIONS,
    // Numbers and dates.
    numeric::DEFINITIONS,
    #[cfg(feature = "temporal")]
    minijs_temporal::DEFINITIONS,
]);
