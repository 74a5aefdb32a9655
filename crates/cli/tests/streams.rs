//! The shell on standard streams that are slow, full or not text, and with what it inherits from its parent.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

/// Long enough for the other side to find a pipe full or empty. The tests pass however long anything takes.
const DAWDLE: Duration = Duration::from_millis(20);

fn shell(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
    command.args(arguments);
    command
}

fn make_non_blocking(end: &impl AsRawFd) {
    // SAFETY: the descriptor is open, and this changes only its flags.
    assert_eq!(unsafe { libc::fcntl(end.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) }, 0);
}

fn full_device() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

#[test]
fn a_slow_reader_of_a_non_blocking_pipe_gets_everything() {
    let script = "for (let i = 0; i < 1000; i++) console.log('o'.repeat(99));
        printErr('e'.repeat(99999)); write('w'.repeat(100000)); write('!')";
    let (mut reader, writer) = std::io::pipe().unwrap();
    make_non_blocking(&writer);
    let mut child = shell(&["-e", script]).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let mut output = Vec::new();
    while Read::by_ref(&mut reader).take(30_000).read_to_end(&mut output).unwrap() > 0 {
        std::thread::sleep(DAWDLE);
    }
    let expected = ("o".repeat(99) + "\n").repeat(1000) + &"e".repeat(99_999) + "\n" + &"w".repeat(100_000) + "!";
    assert!(child.wait().unwrap().success());
    assert!(output == expected.as_bytes(), "{} of {} bytes", output.len(), expected.len());
}

#[test]
fn a_slow_writer_of_a_non_blocking_pipe_is_waited_for() {
    for arguments in [&["-"][..], &[], &["-e", "eval(readline())"]] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        make_non_blocking(&reader);
        let child = shell(arguments).stdin(reader).stdout(Stdio::piped()).spawn().unwrap();
        for piece in b"print('\xC3\xA9')\n".chunks(4) {
            std::thread::sleep(DAWDLE);
            writer.write_all(piece).unwrap();
        }
        drop(writer);
        assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(), "é\n", "{arguments:?}");
    }
}

#[test]
fn output_that_cannot_be_written_fails_the_run() {
    for script in ["write('x')", "print('x')", "write('x'); quit(0)", "write('x'); setTimeout(() => {}, 1)"] {
        let output = shell(&["-e", script]).stdout(full_device()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{script}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"), "{script}");
    }
    assert_eq!(shell(&["-e", "console.error('x')"]).stderr(full_device()).status().unwrap().code(), Some(1));
    assert_eq!(shell(&["-e", "write('x'); quit(3)"]).stdout(full_device()).output().unwrap().status.code(), Some(3));
}

#[test]
fn the_repl_drops_an_input_that_is_not_utf8_and_goes_on() {
    let mut child = shell(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"let n = 6\nprint(\n'\xE9')\nn * 7\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"42\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("not UTF-8"));
}

#[test]
fn huge_pages_stay_as_the_parent_has_set_them() {
    let setting = |status: &str| status.lines().find(|line| line.starts_with("THP_enabled")).map(str::to_owned);
    for is_disabled in [0usize, 1] {
        let mut commands = [shell(&["-p", "read('/proc/self/status')"]), Command::new("cat")];
        commands[1].arg("/proc/self/status");
        let [ours, untouched] = commands.map(|mut command| {
            // SAFETY: the call is safe between fork and exec.
            unsafe {
                command.pre_exec(move || {
                    libc::prctl(libc::PR_SET_THP_DISABLE, is_disabled, 0usize, 0usize, 0usize);
                    Ok(())
                });
            }
            setting(&String::from_utf8(command.output().unwrap().stdout).unwrap())
        });
        assert_eq!(ours, untouched);
    }
}
