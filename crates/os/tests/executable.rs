//! The code arena, seen through calls and through the process's own memory map.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use minijs_os::{CodeArena, ExecutableMemory};

/// `mov eax, result; ret`
fn returning(arena: &CodeArena, result: u8) -> ExecutableMemory {
    arena.allocate(&[0xb8, result, 0, 0, 0, 0xc3]).unwrap()
}

fn call(code: &ExecutableMemory) -> u32 {
    // SAFETY: the code is a whole function of this type.
    unsafe { std::mem::transmute::<*const u8, extern "C" fn() -> u32>(code.as_ptr())() }
}

#[test]
fn code_runs_and_can_be_patched_beside_other_code() {
    let arena = CodeArena::new();
    let (first, second) = (returning(&arena, 1), returning(&arena, 2));
    assert!(first.write(1, &[7]));
    assert_eq!((call(&first), call(&second)), (7, 2));
}

#[test]
fn freed_code_is_reused_and_its_neighbours_survive() {
    let arena = CodeArena::new();
    let (first, second) = (returning(&arena, 1), returning(&arena, 2));
    let address = first.as_ptr();
    drop(first);
    assert_eq!(call(&second), 2);
    assert_eq!(returning(&arena, 3).as_ptr(), address);
}

#[test]
fn no_page_is_writable_and_executable() {
    let code = returning(&CodeArena::new(), 1);
    let patch = std::iter::once((1, &[2u8][..])).inspect(|_| {
        assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains(" rwx"));
    });
    code.patch(patch);
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains(" rwx"));
}

#[test]
fn a_refused_write_is_harmless_and_a_refused_patch_aborts() {
    const IS_CHILD: &str = "MINIJS_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        let arena = CodeArena::new();
        let (code, room) = (returning(&arena, 1), arena.reserve(1).unwrap());
        // Past the limit on data, no more pages can be made writable.
        for resource in [libc::RLIMIT_CORE, libc::RLIMIT_DATA] {
            // SAFETY: the call only reads its argument.
            assert_eq!(unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: 1, rlim_max: 1 }) }, 0);
        }
        assert!(!room.write(0, &[0xc3]));
        assert_eq!(call(&code), 1);
        return code.patch([(1, &[2][..])]);
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.args(["a_refused_write", "--nocapture"]).env(IS_CHILD, "1").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.contains("refused to make machine code writable"), "{errors}");
    assert_eq!(output.status.signal(), Some(libc::SIGABRT));
}
