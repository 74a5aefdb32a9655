//! How the build script chooses the flags of the release link.
#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

#[path = "../build/linker.rs"]
mod linker;

#[test]
fn a_script_that_the_linker_refuses_is_left_out_and_spoils_no_other_flag() {
    let scratch = tempfile::TempDir::new().unwrap();
    let script = scratch.path().join("refused.ld");
    std::fs::write(&script, "NO LINKER READS THIS {").unwrap();
    let mut linker = linker::Linker::new("rustc".into(), scratch.path().into());
    assert!(!linker.try_flag(&format!("-Clink-arg=-T{}", script.display())));
    assert!(linker.try_flag("-Clink-arg=-no-pie"));
}
