//! This process: who runs it, and what it has used.

use super::{check, children, errors};
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::sync::atomic::{AtomicU32, Ordering};
use sysinfo::{ProcessesToUpdate, System};
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, OpenProcess, PROCESS_TERMINATE, TerminateProcess,
};

/// The user and the group, which Windows does not number, each twice, and then the parent process.
pub fn identity() -> Vec<f64> {
    let id = sysinfo::Pid::from_u32(std::process::id());
    let mut system = System::new();
    system.refresh_processes(ProcessesToUpdate::Some(&[id]), false);
    let parent = system.process(id).and_then(sysinfo::Process::parent);
    vec![-1.0, -1.0, -1.0, -1.0, parent.map_or(0.0, |parent| parent.as_u32().into())]
}

/// The user's name and home folder.
pub fn user() -> io::Result<Vec<String>> {
    let name = std::env::var("USERNAME").map_err(|_| io::ErrorKind::NotFound)?;
    Ok(vec![name, std::env::home_dir().ok_or(io::ErrorKind::NotFound)?.display().to_string()])
}

/// Ends a process at once, whatever the signal, as node does. With 0, only finds out whether it could.
pub fn kill(id: i32, signal: i32) -> io::Result<()> {
    // SAFETY: the call gives null or a handle that nothing else owns.
    let handle = unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_TERMINATE, 0, id as u32)) };
    let handle = OwnedHandle::try_from(handle).map_err(|_| errors::NO_SUCH_PROCESS)?;
    if signal != 0 {
        // SAFETY: the handle is open.
        check(unsafe { TerminateProcess(handle.as_raw_handle(), 1) })?;
        children::note_killed(id as u32, signal);
    }
    Ok(())
}

/// Remembers the mask and gives the earlier one. Windows has no permissions that it could take away.
pub fn replace_file_mask(mask: u32) -> u32 {
    static MASK: AtomicU32 = AtomicU32::new(0);
    MASK.swap(mask, Ordering::Relaxed)
}

/// The fields of `process.resourceUsage()`, in node's order. Those that Windows does not count are zero.
pub fn usage() -> io::Result<Vec<f64>> {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    let mut memory = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: each call writes only the structures that it is given.
    unsafe {
        check(GetProcessTimes(GetCurrentProcess(), &mut created, &mut ended, &mut kernel, &mut user))?;
        check(GetProcessMemoryInfo(GetCurrentProcess(), &mut memory, size_of_val(&memory) as u32))?;
    }
    let microseconds = |time: FILETIME| (u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)) / 10;
    let mut fields = vec![0.0; 16];
    fields[0] = microseconds(user) as f64;
    fields[1] = microseconds(kernel) as f64;
    fields[2] = (memory.PeakWorkingSetSize / 1024) as f64;
    fields[7] = memory.PageFaultCount.into();
    Ok(fields)
}
