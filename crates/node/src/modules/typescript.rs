//! TypeScript, which runs with its types replaced by spaces.

use crate::Node;
use minijs::{Error, Result};

impl Node {
    /// The JavaScript in a file's text: all of it, unless the name says that it is TypeScript.
    pub fn to_javascript(name: &str, source: String) -> Result<String> {
        let is_typescript = [".ts", ".mts", ".cts"].iter().any(|extension| name.ends_with(extension));
        if is_typescript { strip_types(name, source) } else { Ok(source) }
    }
}

pub(crate) fn strip_types(name: &str, _source: String) -> Result<String> {
    Err(Error::new(format!("Cannot run {name}: this minijs was built without TypeScript"))
        .with_code("ERR_NO_TYPESCRIPT"))
}
