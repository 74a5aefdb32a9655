//! Links the shell for a quick start.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        // At a fixed address, the loader need not copy and patch half a megabyte of tables in every run.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
