//! The built-in objects that work on text.

pub(crate) mod json;
pub(crate) mod regexp;
mod replacer;
pub(crate) mod string;
pub(crate) mod uri;
