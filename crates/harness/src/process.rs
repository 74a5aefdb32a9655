//! Runs one child process to its end or to a time limit, and keeps what it wrote.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

/// How much of each output stream is kept, so that a test that prints for ever cannot fill the runner's memory.
const KEPT_OUTPUT_BYTES: u64 = 32 << 20;

/// The status with which a Rust program ends after a panic.
const PANIC_STATUS: i32 = 101;

/// How a child process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It exited in an orderly way, with this status.
    Exited(i32),
    /// It panicked, or a signal ended it.
    Crashed(ExitStatus),
    /// It was killed at the time limit.
    TimedOut,
}

/// A child process that has ended.
#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

/// Runs `command` with `input` as its standard input, and kills it once `limit` has passed.
pub fn run_process(command: &mut Command, input: &[u8], limit: Duration) -> io::Result<Finished> {
    // Files never fill up as pipes do, so nothing has to drain them while the child runs.
    let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);

    let start = Instant::now();
    let mut child = command.spawn()?;
    let ending = match child.wait_timeout(limit)? {
        Some(status) => {
            status.code().filter(|&code| code != PANIC_STATUS).map_or(Ending::Crashed(status), Ending::Exited)
        }
        None => {
            child.kill()?;
            child.wait()?;
            Ending::TimedOut
        }
    };
    let elapsed = start.elapsed();
    Ok(Finished { ending, stdout: read_output(stdout)?, stderr: read_output(stderr)?, elapsed })
}

fn read_output(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(KEPT_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The line that runs `command` from a POSIX shell, in whichever directory the shell is.
pub fn shell_command(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args()).map(|word| word.to_string_lossy());
    let quoted = words.map(|word| shlex::try_quote(&word).map_or_else(|_| word.to_string(), Into::into));
    quoted.collect::<Vec<_>>().join(" ")
}

/// Parses the value of a time-limit flag: a positive number of seconds.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or_else(|| "expected a positive number of seconds".to_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run_shell(script: &str, limit: Duration) -> Finished {
        run_process(Command::new("sh").args(["-c", script]), b"input", limit).unwrap()
    }

    #[test]
    fn keeps_the_streams_and_the_status() {
        let finished = run_shell("cat; echo oops >&2; exit 3", Duration::from_secs(60));
        assert_eq!((finished.ending, &*finished.stdout, &*finished.stderr), (Ending::Exited(3), "input", "oops\n"));
    }

    #[test]
    fn signals_and_panics_are_crashes() {
        for script in ["kill -KILL $$", "exit 101"] {
            assert!(matches!(run_shell(script, Duration::from_secs(60)).ending, Ending::Crashed(_)), "{script}");
        }
    }

    #[test]
    fn kills_a_child_at_the_limit() {
        assert_eq!(run_shell("exec sleep 600", Duration::from_millis(10)).ending, Ending::TimedOut);
    }

    #[test]
    fn quotes_only_the_words_that_need_it() {
        assert_eq!(shell_command(Command::new("minijs").args(["a b.js", "c.js"])), "minijs 'a b.js' c.js");
    }

    #[test]
    fn a_time_limit_is_positive_and_finite() {
        assert_eq!(parse_seconds("0.5"), Ok(Duration::from_millis(500)));
        assert!(["0", "-1", "inf", "NaN", "soon"].iter().all(|text| parse_seconds(text).is_err()));
    }
}
