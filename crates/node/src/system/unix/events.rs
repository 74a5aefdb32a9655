//! Waiting for files and signals together.
//!
//! A signal's handler writes its number to a pipe, which the event loop reads like any other.

use super::{Descriptor, borrow};
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use std::io;
use std::os::fd::{AsFd, IntoRawFd};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// Waits until one of the files is ready, a signal comes or the time is up. Gives the indexes of those that are
/// ready, counted through both lists. One that is closed or has failed counts as ready.
pub fn wait(readers: &[Descriptor], writers: &[Descriptor], timeout: Option<Duration>) -> io::Result<Vec<usize>> {
    let files = readers.iter().chain(writers).map(|&descriptor| borrow(descriptor)).collect::<io::Result<Vec<_>>>()?;
    let interest = |index| if index < readers.len() { PollFlags::POLLIN } else { PollFlags::POLLOUT };
    let mut requests: Vec<_> =
        files.iter().enumerate().map(|(index, file)| PollFd::new(file.as_fd(), interest(index))).collect();
    let timeout = match timeout {
        Some(timeout) => PollTimeout::try_from(timeout.as_nanos().div_ceil(1_000_000)).unwrap_or(PollTimeout::MAX),
        None => PollTimeout::NONE,
    };
    match poll(&mut requests, timeout) {
        Ok(_) => Ok((0..requests.len()).filter(|&index| requests[index].any().unwrap_or(true)).collect()),
        Err(Errno::EINTR) => Ok(Vec::new()),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn make_non_blocking(file: impl AsFd) -> io::Result<()> {
    fcntl(file, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(())
}

/// The name and number of each signal.
pub fn signals() -> Vec<(&'static str, i32)> {
    Signal::iterator().map(|signal| (signal.as_str(), signal as i32)).collect()
}

static SIGNAL_WRITER: AtomicI32 = AtomicI32::new(-1);

struct Caught {
    reader: Option<Descriptor>,
    /// What each signal that is being caught did before.
    earlier_actions: Vec<(Signal, SigAction)>,
}

static CAUGHT: Mutex<Caught> = Mutex::new(Caught { reader: None, earlier_actions: Vec::new() });

extern "C" fn report_signal(number: libc::c_int) {
    let interrupted_error = Errno::last_raw();
    let byte = number as u8;
    // SAFETY: `write` may be called in a handler, and reads one byte that outlives the call.
    unsafe { libc::write(SIGNAL_WRITER.load(Ordering::Relaxed), (&raw const byte).cast(), 1) };
    Errno::set_raw(interrupted_error);
}

/// Starts to catch a signal. Gives the file that yields one byte, the signal's number, for each that is caught.
pub fn catch_signal(number: i32) -> io::Result<Descriptor> {
    let signal = Signal::try_from(number)?;
    let mut caught = CAUGHT.lock().unwrap_or_else(PoisonError::into_inner);
    let reader = match caught.reader {
        Some(reader) => reader,
        None => {
            let (reader, writer) = io::pipe()?;
            make_non_blocking(&reader)?;
            make_non_blocking(&writer)?;
            SIGNAL_WRITER.store(writer.into_raw_fd(), Ordering::Relaxed);
            *caught.reader.insert(reader.into_raw_fd())
        }
    };
    // Returning from the handler of a real fault would run the faulting instruction again, for ever.
    let is_fault = matches!(signal, Signal::SIGSEGV | Signal::SIGBUS | Signal::SIGILL | Signal::SIGFPE);
    let flags = if is_fault { SaFlags::SA_RESETHAND } else { SaFlags::SA_RESTART };
    let action = SigAction::new(SigHandler::Handler(report_signal), flags, SigSet::empty());
    // SAFETY: the handler does only what is allowed in one.
    let earlier = unsafe { sigaction(signal, &action) }?;
    caught.earlier_actions.push((signal, earlier));
    Ok(reader)
}

/// Lets a signal do what it did before [`catch_signal`].
pub fn release_signal(number: i32) -> io::Result<()> {
    let mut caught = CAUGHT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(index) = caught.earlier_actions.iter().rposition(|&(signal, _)| signal as i32 == number) {
        let (signal, action) = caught.earlier_actions.remove(index);
        // SAFETY: this action was in force before.
        unsafe { sigaction(signal, &action) }?;
    }
    Ok(())
}
