//! Lists the built-in modules, which are the files under `js`.

use std::fmt::Write;
use std::path::Path;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=js");
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new("js").min_depth(1) {
        let path = entry?.path().to_string_lossy().replace('\\', "/");
        if let Some(name) = path["js/".len()..].strip_suffix(".js") {
            names.push(name.to_owned());
        }
    }
    names.sort();
    let mut table = String::from("&[\n");
    for name in names {
        let _ = writeln!(table, "    builtin!({name:?}),");
    }
    table.push(']');
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    std::fs::write(Path::new(&folder).join("builtins.rs"), table)
}
