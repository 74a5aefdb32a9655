//! Writes the emoji sequences that Unicode recommends, one to a line, for the properties of strings.
//!
//! The icu crates lack them. Linking `emojis` itself would add its names, and relocations that slow every start-up.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let mut lines = String::new();
    for emoji in emojis::iter() {
        for variant in emoji.skin_tones().map_or(vec![emoji], Iterator::collect) {
            lines.push_str(variant.as_str());
            lines.push('\n');
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
    let directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(directory.join("emoji.txt"), lines)
}
