//! What the shell needs of Linux and macOS, beyond the standard library.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use nix::sys::termios::{self, SetArg};

/// How the terminal treats input.
#[derive(Clone, Copy)]
pub struct TerminalMode(libc::termios);

impl TerminalMode {
    pub fn current() -> io::Result<Self> {
        Ok(Self(termios::tcgetattr(io::stdin())?.into()))
    }

    pub fn restore(self) -> io::Result<()> {
        Ok(termios::tcsetattr(io::stdin(), SetArg::TCSADRAIN, &self.0.into())?)
    }
}

/// Tells a file from another that has taken its path.
pub fn file_identity(file: &Metadata) -> u64 {
    file.ino()
}

/// Opens a file, unless somebody other than this user can have written it.
pub fn open_private(path: &Path) -> io::Result<Option<File>> {
    // Without the flag, a pipe of that name would block the opening.
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    let data = file.metadata()?;
    // SAFETY: the call only asks about this process.
    let user = unsafe { libc::geteuid() };
    Ok((data.is_file() && data.uid() == user && data.mode() & 0o022 == 0).then_some(file))
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}
