//! Turns the locale data of ICU4X's formatters into the tables of text that `src/data.rs` reads.
//!
//! ICU4X's own formatters take fewer options than ECMA-402 has, so this crate formats from their data. Linked as it
//! comes, that data would be too large for the binary, and full of pointers to relocate at every start.

extern crate alloc;

mod cldr;
mod dates;
mod names;
mod numbers;
mod source;
mod tables;
mod zones;

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let mut tables = tables::Tables::default();
    numbers::add(&mut tables);
    dates::add(&mut tables);
    zones::add(&mut tables);
    names::add(&mut tables);
    cldr::add(&mut tables);
    tables.write(&PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo names the folder")))
}
