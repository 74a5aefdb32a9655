//! Waiting for files and signals together.
//!
//! An anonymous pipe cannot be waited for ("Anonymous Pipe Operations" in the Win32 guide), so files are looked at
//! once a millisecond. The console's Ctrl-C and Ctrl-Break and the end of a child are written to a pipe, as signals.

use super::{Descriptor, borrow, check, descriptors};
use std::fs::File;
use std::io::{self, IsTerminal, PipeWriter, Write};
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::WaitForSingleObject;

const INTERVAL: Duration = Duration::from_millis(1);

const INTERRUPT: i32 = 2;
pub(super) const CHILD_ENDED: i32 = 17;
const BREAK: i32 = 21;

fn can_be_read(file: &File) -> bool {
    let (handle, mut waiting) = (file.as_raw_handle(), 0);
    // SAFETY: the handle is open, and the one place that is written to outlives the call.
    unsafe {
        if file.is_terminal() {
            return WaitForSingleObject(handle, 0) != WAIT_TIMEOUT;
        }
        // This fails for a closed pipe and for what is no pipe. Neither blocks a reader.
        PeekNamedPipe(handle, null_mut(), 0, null_mut(), &raw mut waiting, null_mut()) == 0 || waiting > 0
    }
}

/// Waits until one of the files is ready or the time is up. Gives the indexes of those that are ready, counted
/// through both lists. Whether a pipe has room cannot be asked, so a writer counts as ready after one interval.
pub fn wait(readers: &[Descriptor], writers: &[Descriptor], timeout: Option<Duration>) -> io::Result<Vec<usize>> {
    let files = readers.iter().map(|&descriptor| borrow(descriptor)).collect::<io::Result<Vec<_>>>()?;
    let start = Instant::now();
    loop {
        let mut ready: Vec<_> = (0..files.len()).filter(|&index| can_be_read(&files[index])).collect();
        let left = timeout.map_or(Duration::MAX, |timeout| timeout.saturating_sub(start.elapsed()));
        if ready.is_empty() {
            std::thread::sleep(if files.is_empty() && writers.is_empty() { left } else { left.min(INTERVAL) });
        }
        ready.extend(readers.len()..readers.len() + writers.len());
        if !ready.is_empty() || left.is_zero() {
            return Ok(ready);
        }
    }
}

/// The name and number of each signal.
pub fn signals() -> Vec<(&'static str, i32)> {
    let only_sent = [("SIGHUP", 1), ("SIGQUIT", 3), ("SIGKILL", 9), ("SIGTERM", 15), ("SIGABRT", 22)];
    [("SIGINT", INTERRUPT), ("SIGCHLD", CHILD_ENDED), ("SIGBREAK", BREAK)].into_iter().chain(only_sent).collect()
}

struct Caught {
    pipe: Option<(Descriptor, PipeWriter)>,
    numbers: Vec<i32>,
}

fn caught() -> MutexGuard<'static, Caught> {
    static CAUGHT: Mutex<Caught> = Mutex::new(Caught { pipe: None, numbers: Vec::new() });
    CAUGHT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tells whether the signal is being caught.
pub(super) fn report_signal(number: i32) -> bool {
    let caught = caught();
    let writer = caught.pipe.as_ref().filter(|_| caught.numbers.contains(&number)).map(|pipe| &pipe.1);
    writer.is_some_and(|mut writer| writer.write_all(&[number as u8]).is_ok())
}

/// Windows calls this on a thread of its own. If it returns zero, the next handler is asked.
extern "system" fn on_console_event(event: u32) -> i32 {
    i32::from(match event {
        CTRL_C_EVENT => report_signal(INTERRUPT),
        CTRL_BREAK_EVENT => report_signal(BREAK),
        _ => false,
    })
}

/// Starts to catch a signal. Gives the file that yields one byte, the signal's number, for each that is caught.
pub fn catch_signal(number: i32) -> io::Result<Descriptor> {
    let mut caught = caught();
    let reader = match caught.pipe {
        Some((reader, _)) => reader,
        None => {
            let (reader, writer) = io::pipe()?;
            // SAFETY: the handler has the signature that is asked for, and lives as long as the process.
            check(unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) })?;
            caught.pipe.insert((descriptors::register(reader), writer)).0
        }
    };
    caught.numbers.push(number);
    Ok(reader)
}

/// Lets a signal do what it did before [`catch_signal`].
pub fn release_signal(number: i32) -> io::Result<()> {
    caught().numbers.retain(|&other| other != number);
    Ok(())
}
