//! Links the shell for a quick start, on the one target where that is measured.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=startup.ld");
    let setting = |name| env::var(name).unwrap_or_default();
    // Not every linker reads such a script, so whoever chooses how to link gets just what they chose.
    let has_own_linking = !setting("RUSTC_LINKER").is_empty()
        || ["link", "crt-static", "relocation"].iter().any(|word| setting("CARGO_ENCODED_RUSTFLAGS").contains(word));
    if setting("TARGET") != "x86_64-unknown-linux-gnu" || setting("PROFILE") != "release" || has_own_linking {
        return;
    }
    // At a fixed address, the loader need not copy and patch half a megabyte of tables in every run.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    println!("cargo::rustc-link-arg-bins=-T{}/startup.ld", setting("CARGO_MANIFEST_DIR"));
    // The unwinder, in place of one more library to load.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
}
