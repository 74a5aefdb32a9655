//! Links the shell for a quick start, on the one target where that is measured, as far as the linker allows.

mod linker;

use std::env;

use linker::Linker;

fn main() {
    println!("cargo::rerun-if-changed=startup.ld");
    // By these, `mold -run` and its like swap the linker.
    for name in ["LD_PRELOAD", "MOLD_PATH", "COMPILER_PATH"] {
        println!("cargo::rerun-if-env-changed={name}");
    }
    let setting = |name| env::var(name).unwrap_or_default();
    // Windows gives the main thread 1 or 2 MB, where the other systems give 8.
    match (setting("CARGO_CFG_TARGET_OS").as_str(), setting("CARGO_CFG_TARGET_ENV").as_str()) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608"),
        _ => {}
    }
    // Whoever chooses how to link gets just what they chose.
    let has_own_linking = !setting("RUSTC_LINKER").is_empty()
        || ["link", "crt-static", "relocation"].iter().any(|word| setting("CARGO_ENCODED_RUSTFLAGS").contains(word));
    let is_measured_target = ["HOST", "TARGET"].iter().all(|name| setting(name) == "x86_64-unknown-linux-gnu");
    if !is_measured_target || setting("PROFILE") != "release" || has_own_linking {
        return;
    }
    let mut linker = Linker::new(setting("RUSTC").into(), setting("OUT_DIR").into());
    // At a fixed address, the loader need not copy and patch half a megabyte of tables in every run.
    let fixed_address = "-no-pie".to_owned();
    let order = format!("-T{}/startup.ld", setting("CARGO_MANIFEST_DIR"));
    for argument in [fixed_address, order] {
        if linker.try_flag(&format!("-Clink-arg={argument}")) {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    // The unwinder, in place of one more library to load.
    if linker.try_flag("-lstatic:-bundle=gcc_eh") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
