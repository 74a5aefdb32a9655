//! The REPL, through a real pseudo-terminal and through a pipe.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use nix::pty::{Winsize, openpty};
use nix::sys::termios::{LocalFlags, tcgetattr};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// The editor sends this when it takes the terminal, and so is ready for keys.
const EDITOR_READY: &str = "\x1b[?2004h";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";
const UP: &str = "\x1b[A";

struct Session {
    child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    /// What has been shown since the last text that was expected.
    unseen: String,
}

impl Session {
    fn start() -> Self {
        Self::with(Path::new(""), "1")
    }

    fn with(history: &Path, no_color: &str) -> Self {
        Self::with_flags(history, no_color, &[])
    }

    fn with_flags(history: &Path, no_color: &str, flags: &[&str]) -> Self {
        let terminal = openpty(&Winsize { ws_row: 40, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let stream = || terminal.slave.try_clone().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
        command.env("TERM", "xterm").env("NO_COLOR", no_color).env("MINIJS_HISTORY", history);
        command.args(flags).stdin(stream()).stdout(stream()).stderr(stream());
        // SAFETY: both calls are safe between fork and exec. They make Ctrl-C on this terminal signal the child.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        let keyboard = File::from(terminal.master);
        let mut output = keyboard.try_clone().unwrap();
        let (sender, screen) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        let mut session = Self { child: command.spawn().unwrap(), keyboard, screen, unseen: String::new() };
        session.expect(EDITOR_READY);
        session
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits until `text` is shown, and gives what came before it.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        loop {
            if let Some((before, after)) = self.unseen.split_once(text) {
                let before = before.to_owned();
                self.unseen = after.to_owned();
                return before;
            }
            let Ok(bytes) = self.screen.recv_timeout(PATIENCE) else { panic!("no {text:?} in {:?}", self.unseen) };
            self.unseen.push_str(&String::from_utf8_lossy(&bytes));
        }
    }

    /// Presses keys that end a line, and gives what is printed before the next prompt.
    #[track_caller]
    fn answer_to(&mut self, keys: &str) -> String {
        self.press(keys);
        self.expect("\x1b[?2004l");
        self.expect(EDITOR_READY).trim().replace('\r', "")
    }

    #[track_caller]
    fn enter(&mut self, line: &str) -> String {
        self.answer_to(&format!("{line}\r"))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn bindings_last_and_may_be_declared_again() {
    let mut repl = Session::start();
    assert_eq!(repl.enter("const answer = 6"), "undefined");
    assert_eq!(repl.enter("const answer = 7; answer * 6"), "42");
    assert_eq!(repl.enter("_ + 1"), "43");
    assert!(repl.enter("answer.missing()").contains("Uncaught TypeError: answer.missing is not a function"));
    assert_eq!(repl.enter("_ = 'mine'; answer"), "7");
    assert_eq!(repl.enter("_"), "'mine'");
}

#[test]
fn braces_are_an_object_if_they_can_be() {
    let mut repl = Session::start();
    assert_eq!(repl.enter("{a: 1}"), "{ a: 1 }");
    assert_eq!(repl.enter("{ let b = 2; b }"), "2");
    assert_eq!(repl.enter("{a: 1, b: 2,"), "");
    assert_eq!(repl.enter("c: 3}"), "{ a: 1, b: 2, c: 3 }");
    assert!(repl.enter("{a: 1, b: 2 3").contains("SyntaxError"));
}

#[test]
fn incomplete_input_continues_until_it_is_finished_or_dropped() {
    let mut repl = Session::start();
    assert_eq!(repl.enter("[`a"), "");
    repl.expect("... ");
    assert_eq!(repl.enter("b`]"), r"[ 'a\nb' ]");
    assert_eq!(repl.enter("function unfinished() {"), "");
    assert_eq!(repl.answer_to(CTRL_C), "");
    assert_eq!(repl.enter("typeof unfinished"), "'undefined'");
}

#[test]
fn a_paste_is_one_input() {
    assert_eq!(Session::start().enter("\x1b[200~[1, 2]\r\t.map(x => x * 2)\x1b[201~"), "[ 2, 4 ]");
}

#[test]
fn completion_runs_no_getter_or_trap() {
    let mut repl = Session::start();
    repl.enter("let runs = 0, settings = { nested: { colour: 5 }, get lazy() { return runs++ } }");
    repl.enter("let watched = new Proxy({}, new Proxy({}, { get() { runs++ } }))");
    assert_eq!(repl.enter("setti\t.nes\t.col\t"), "5");
    assert_eq!(repl.enter("'a'.toUpperC\t()"), "'A'");
    repl.answer_to(&format!("settings.lazy.to\t; watched.a\t; watched.a.b\t{CTRL_C}"));
    assert_eq!(repl.enter("runs"), "0");
}

#[test]
fn ctrl_c_stops_running_code_and_keeps_the_state() {
    let mut repl = Session::start();
    repl.enter("let turns = 0");
    for endless in [
        "for (;;) if (++turns == 200000) print('run' + 'ning')",
        "print('run' + 'ning'); /(a*)*b/.test('a'.repeat(5000))",
        "print('run' + 'ning'); await new Promise(done => setTimeout(done, 1e9))",
    ] {
        repl.press(&format!("{endless}\r"));
        repl.expect("running");
        repl.press(CTRL_C);
        repl.expect("Interrupted");
        repl.expect(EDITOR_READY);
        assert_eq!(repl.enter("turns >= 200000"), "true");
    }
}

#[test]
fn timers_run_while_the_prompt_waits() {
    let mut repl = Session::start();
    assert_eq!(repl.enter("await new Promise(done => setTimeout(done, 1, 'late'))"), "'late'");
    assert_eq!(repl.enter("new Promise(() => {})"), "Promise { <pending> }");
    assert!(repl.enter("await _").contains("still pending"));
    // The timer may fire before the editor has drawn the prompt.
    if !repl.enter("void setTimeout(() => { print('ti' + 'ck'); for (;;); })").contains("tick") {
        repl.expect("tick");
    }
    repl.press(CTRL_C);
    repl.expect(EDITOR_READY);
    assert_eq!(repl.enter("1 + 1"), "2");
}

#[test]
fn history_outlasts_the_session_and_can_be_searched() {
    let folder = tempfile::tempdir().unwrap();
    let history = folder.path().join("history");
    let mut first = Session::with(&history, "1");
    for line in ["'needle'.length", "(1 +", "2)"] {
        first.enter(line);
    }
    first.press(CTRL_D);
    assert!(first.child.wait().unwrap().success());
    let mut second = Session::with(&history, "1");
    assert_eq!(second.enter(UP), "3");
    assert_eq!(second.enter(&format!("{CTRL_R}needle")), "6");
}

#[test]
fn commands_help_load_and_exit() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"const loaded = 20;\nloaded + 1").unwrap();
    let mut repl = Session::start();
    assert!(repl.enter(".help").contains(".load FILE"));
    for _ in 0..2 {
        assert_eq!(repl.enter(&format!(".load {}", file.path().display())), "21");
    }
    assert!(repl.enter(".load no-such-file.js").contains("cannot read 'no-such-file.js'"));
    assert!(repl.enter(".nonsense").contains("Unknown command"));
    assert_eq!(repl.enter(".5"), "0.5");
    repl.press(".exit\r");
    assert!(repl.child.wait().unwrap().success());
}

#[test]
fn quitting_from_a_timer_restores_the_terminal() {
    let mut repl = Session::start();
    repl.press("setTimeout(quit, 200, 3)\r");
    assert_eq!(repl.child.wait().unwrap().code(), Some(3));
    assert!(tcgetattr(&repl.keyboard).unwrap().local_flags.contains(LocalFlags::ECHO | LocalFlags::ICANON));
}

#[test]
fn the_time_limit_at_an_idle_prompt_restores_the_terminal() {
    let mut repl = Session::with_flags(Path::new(""), "1", &["--timeout=2"]);
    repl.expect("time limit");
    assert_eq!(repl.child.wait().unwrap().code(), Some(124));
    assert!(tcgetattr(&repl.keyboard).unwrap().local_flags.contains(LocalFlags::ECHO | LocalFlags::ICANON));
}

#[test]
fn input_and_results_are_coloured_unless_that_is_turned_off() {
    let mut repl = Session::with(Path::new(""), "");
    repl.press("typeof 1");
    repl.expect("\x1b[35mtypeof\x1b[39m");
    assert_eq!(repl.enter(""), "\x1b[32m'number'\x1b[39m");

    let mut plain = Session::start();
    plain.press("typeof 1\r");
    assert!(!plain.expect("'number'").contains("\x1b[39m"));
}

#[test]
fn piped_input_has_no_prompts_and_survives_errors() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let input = "let a = [\n1]\nmissing\nreadline()\nraw text\nawait a\nvoid setTimeout(print, 100, 'last')\n(";
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "'raw text'\n[ 1 ]\nlast\n");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.contains("ReferenceError: missing is not defined") && errors.contains("SyntaxError"), "{errors}");
    assert!(output.status.success());
}

#[test]
fn a_byte_that_is_not_utf8_drops_only_its_line() {
    let mut repl = Session::start();
    repl.enter("let n = 6");
    repl.keyboard.write_all(b"n = \xFF").unwrap();
    repl.expect("not UTF-8");
    repl.expect(EDITOR_READY);
    assert_eq!(repl.enter("n * 7"), "42");
}
