//! The console. See "High-Level Console Modes" in the Win32 guide.

use super::{Descriptor, borrow, check};
use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use windows_sys::Win32::System::Console::{
    CONSOLE_SCREEN_BUFFER_INFO, ENABLE_VIRTUAL_TERMINAL_INPUT, GetConsoleMode, GetConsoleScreenBufferInfo,
    SetConsoleMode,
};

thread_local! {
    /// The console that is in raw mode, and its mode from before.
    static EARLIER_MODE: Cell<Option<(Descriptor, u32)>> = const { Cell::new(None) };
}

pub fn is_terminal(descriptor: Descriptor) -> bool {
    borrow(descriptor).is_ok_and(|file| file.is_terminal())
}

/// The columns and the rows.
pub fn size(descriptor: Descriptor) -> io::Result<Vec<u16>> {
    let mut info = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the handle is open, and the call writes one such structure.
    check(unsafe { GetConsoleScreenBufferInfo(borrow(descriptor)?.as_raw_handle(), &mut info) })?;
    let window = info.srWindow;
    Ok(vec![(window.Right - window.Left + 1) as u16, (window.Bottom - window.Top + 1) as u16])
}

fn replace_mode(descriptor: Descriptor, mode: u32) -> io::Result<u32> {
    let (file, mut earlier) = (borrow(descriptor)?, 0);
    // SAFETY: the handle is open, and the first call writes one number.
    unsafe {
        check(GetConsoleMode(file.as_raw_handle(), &mut earlier))?;
        check(SetConsoleMode(file.as_raw_handle(), mode))?;
    }
    Ok(earlier)
}

/// Has keys arrive one by one, unechoed, as the sequences that a terminal sends, and Ctrl-C as a key.
pub fn enter_raw_mode(descriptor: Descriptor) -> io::Result<()> {
    leave_raw_mode()?;
    EARLIER_MODE.set(Some((descriptor, replace_mode(descriptor, ENABLE_VIRTUAL_TERMINAL_INPUT)?)));
    Ok(())
}

pub fn leave_raw_mode() -> io::Result<()> {
    EARLIER_MODE.take().map_or(Ok(()), |(descriptor, mode)| replace_mode(descriptor, mode).map(drop))
}
