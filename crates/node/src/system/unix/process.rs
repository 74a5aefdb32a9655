//! This process: who runs it, and what it has used.

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::Signal;
use nix::sys::stat::{Mode, umask};
use nix::sys::time::TimeValLike;
use nix::unistd::{self, Pid, User};
use std::io;

/// getrusage(2) of macOS gives the peak of memory in bytes, and that of Linux in kilobytes.
const PEAK_UNITS_PER_KILOBYTE: libc::c_long = if cfg!(target_os = "macos") { 1024 } else { 1 };

/// The real and effective user, the real and effective group, and the parent process.
pub fn identity() -> Vec<u32> {
    vec![
        unistd::getuid().as_raw(),
        unistd::geteuid().as_raw(),
        unistd::getgid().as_raw(),
        unistd::getegid().as_raw(),
        std::os::unix::process::parent_id(),
    ]
}

/// The user's name, home folder and shell.
pub fn user() -> io::Result<Vec<String>> {
    let user = User::from_uid(unistd::geteuid())?.ok_or(nix::errno::Errno::ENOENT)?;
    Ok(vec![user.name, user.dir.display().to_string(), user.shell.display().to_string()])
}

/// Sends a signal. With 0, only finds out whether one could be sent.
pub fn kill(id: i32, signal: i32) -> io::Result<()> {
    let signal = if signal == 0 { None } else { Some(Signal::try_from(signal)?) };
    Ok(nix::sys::signal::kill(Pid::from_raw(id), signal)?)
}

/// Sets the permissions that new files lack, and gives the earlier ones.
pub fn replace_file_mask(mask: u32) -> u32 {
    umask(Mode::from_bits_truncate(mask as _)).bits() as _
}

/// The fields of `process.resourceUsage()`, in node's order.
pub fn usage() -> io::Result<Vec<f64>> {
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    let times = [usage.user_time(), usage.system_time()].map(|time| time.num_microseconds() as f64);
    let counts = [
        usage.max_rss() / PEAK_UNITS_PER_KILOBYTE,
        usage.shared_integral(),
        usage.unshared_data_integral(),
        usage.unshared_stack_integral(),
        usage.minor_page_faults(),
        usage.major_page_faults(),
        usage.full_swaps(),
        usage.block_reads(),
        usage.block_writes(),
        usage.ipc_sends(),
        usage.ipc_receives(),
        usage.signals(),
        usage.voluntary_context_switches(),
        usage.involuntary_context_switches(),
    ];
    Ok(times.into_iter().chain(counts.map(|count| count as f64)).collect())
}
