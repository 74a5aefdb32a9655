//! Terminals.

use super::{Descriptor, borrow};
use nix::sys::termios::{self, InputFlags, LocalFlags, SetArg, SpecialCharacterIndices, Termios};
use std::cell::RefCell;
use std::io::{self, IsTerminal};

thread_local! {
    /// The terminal that is in raw mode, and its settings from before.
    static EARLIER_SETTINGS: RefCell<Option<(Descriptor, Termios)>> = const { RefCell::new(None) };
}

pub fn is_terminal(descriptor: Descriptor) -> bool {
    borrow(descriptor).is_ok_and(|file| file.is_terminal())
}

/// The columns and the rows.
pub fn size(descriptor: Descriptor) -> io::Result<Vec<u16>> {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request writes one `winsize`.
    nix::errno::Errno::result(unsafe { libc::ioctl(descriptor, libc::TIOCGWINSZ, &raw mut size) })?;
    Ok(vec![size.ws_col, size.ws_row])
}

/// Has keys arrive one by one, unechoed, and Ctrl-C as a key. Line ends in the output are still translated.
pub fn enter_raw_mode(descriptor: Descriptor) -> io::Result<()> {
    leave_raw_mode()?;
    let file = borrow(descriptor)?;
    let earlier = termios::tcgetattr(&*file)?;
    let mut raw = earlier.clone();
    raw.input_flags &=
        !(InputFlags::BRKINT | InputFlags::ICRNL | InputFlags::INPCK | InputFlags::ISTRIP | InputFlags::IXON);
    raw.local_flags &= !(LocalFlags::ECHO | LocalFlags::ICANON | LocalFlags::IEXTEN | LocalFlags::ISIG);
    raw.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
    raw.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
    termios::tcsetattr(&*file, SetArg::TCSADRAIN, &raw)?;
    EARLIER_SETTINGS.set(Some((descriptor, earlier)));
    Ok(())
}

pub fn leave_raw_mode() -> io::Result<()> {
    if let Some((descriptor, settings)) = EARLIER_SETTINGS.take() {
        termios::tcsetattr(&*borrow(descriptor)?, SetArg::TCSADRAIN, &settings)?;
    }
    Ok(())
}
