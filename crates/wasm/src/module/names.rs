//! What traces and profiles call a module and its functions. It is worked out when it is first asked for.

use minijs_object::ForeignModule;
use rustc_hash::FxHashMap;
use wasmparser::{Name, NameSectionReader};

use super::{ExternKind, Module};

impl Module {
    /// Those of the name section, as far as it can be read, and else those of the exports.
    fn find_function_names(&self) -> FxHashMap<u32, Box<str>> {
        let exported = self.exports.iter().rev().filter(|export| export.kind == ExternKind::Function);
        let mut names: FxHashMap<_, _> = exported.map(|export| (export.index, export.name.clone())).collect();
        for (_, contents) in self.custom_sections.iter().filter(|(name, _)| &**name == "name") {
            for subsection in NameSectionReader::new(self.reader(contents)).map_while(Result::ok) {
                if let Name::Function(functions) = subsection {
                    names.extend(
                        functions.into_iter().map_while(Result::ok).map(|entry| (entry.index, entry.name.into())),
                    );
                }
            }
        }
        names
    }
}

impl ForeignModule for Module {
    fn url(&self) -> &str {
        self.url.get_or_init(|| format!("wasm://wasm/{:08x}", xxhash_rust::xxh3::xxh3_64(&self.bytes) as u32))
    }

    fn function_name(&self, index: u32) -> Option<&str> {
        self.function_names.get_or_init(|| self.find_function_names()).get(&index).map(|name| &**name)
    }
}
