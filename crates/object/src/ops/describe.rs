//! How error messages show a value. Nothing here runs JavaScript or allocates on the heap.

use crate::{Closure, Kind, Object, Unpacked, Value};

/// Longer text is cut in the middle.
const MAX_SHOWN_CHARS: usize = 128;
/// A larger BigInt is not worth the time that its digits take.
const MAX_SHOWN_BITS: u64 = 1 << 16;

impl Value {
    /// The value as V8's messages show it: a string bare, an object as `#<Class>`, a function as its source.
    pub fn describe(self) -> String {
        match self.unpack() {
            Unpacked::String(string) if string.len() > 4 * MAX_SHOWN_CHARS => {
                let edges = [true, false].map(|at_start| string.units_at_edge(2 * MAX_SHOWN_CHARS, at_start));
                shorten(String::from_utf16_lossy(&edges.concat()))
            }
            Unpacked::String(string) => shorten(string.to_rust_string()),
            Unpacked::BigInt(bigint) if bigint.bits() > MAX_SHOWN_BITS => "<a very large BigInt>".to_owned(),
            Unpacked::BigInt(bigint) => shorten(bigint.to_string_in_radix(10)),
            Unpacked::Object(object) if object.is_array() => "[object Array]".to_owned(),
            Unpacked::Object(object) if object.is_callable() => {
                shorten(String::from_utf16_lossy(&object.source_text()))
            }
            Unpacked::Object(object) => match object.constructor_name() {
                Some(name) => format!("#<{name}>"),
                None => "[object Object]".to_owned(),
            },
            _ => format!("{self:?}"),
        }
    }

    /// The value with its type, as in `number 1 is not iterable`.
    pub fn describe_with_type(self) -> String {
        match self.unpack() {
            Unpacked::Undefined => "undefined".to_owned(),
            Unpacked::Null => "object null".to_owned(),
            Unpacked::Boolean(boolean) => format!("boolean {boolean}"),
            Unpacked::Number(_) => format!("number {self:?}"),
            Unpacked::String(_) => format!("string \"{}\"", self.describe()),
            Unpacked::Symbol(_) => "symbol".to_owned(),
            Unpacked::BigInt(_) => "bigint".to_owned(),
            Unpacked::Object(object) => if object.is_callable() { "function" } else { "object" }.to_owned(),
        }
    }
}

fn shorten(text: String) -> String {
    let count = text.chars().count();
    if count <= MAX_SHOWN_CHARS {
        return text;
    }
    let (head, tail): (String, String) = (text.chars().take(111).collect(), text.chars().skip(count - 2).collect());
    format!("{head}...<omitted>...{tail}")
}

impl Object {
    /// The declared name of the nearest `constructor` on its chain that has one.
    pub fn constructor_name(&self) -> Option<String> {
        self.prototype_chain().filter(|link| link.kind() != Kind::Global).find_map(|link| {
            let is_constructor = |key: crate::PropertyKey| {
                key.as_string().and_then(|name| name.as_flat()).is_some_and(|name| name.chars() == "constructor")
            };
            let own = link.shape().properties().find(|own| is_constructor(own.key))?;
            link.slot(own.index).as_callable()?.declared_name().filter(|name| !name.is_empty())
        })
    }

    /// What `Function.prototype.toString` gives for this callable object.
    pub fn source_text(&self) -> Vec<u16> {
        if let Some(closure) = self.downcast::<Closure>() {
            let info = closure.template.info();
            return info.source().utf16(info.source_range());
        }
        // The text must parse, and a name such as `get $&` would not.
        let name = self
            .declared_name()
            .filter(|name| name.chars().all(|part| part.is_alphanumeric() || "_$ [].".contains(part)));
        let text = ["function ", &name.unwrap_or_default(), "() { [native code] }"].concat();
        let mut units = Vec::with_capacity(text.len());
        units.extend(text.encode_utf16());
        units
    }
}
