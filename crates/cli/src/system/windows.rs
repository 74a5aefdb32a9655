//! What the shell needs of Windows, beyond the standard library.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use windows_sys::Win32::System::Console::{GetConsoleMode, SetConsoleMode};

/// How the console treats input.
#[derive(Clone, Copy)]
pub struct TerminalMode(u32);

impl TerminalMode {
    pub fn current() -> io::Result<Self> {
        let mut mode = 0;
        // SAFETY: the call writes one number, and fails on a handle that is no console.
        let result = unsafe { GetConsoleMode(io::stdin().as_raw_handle(), &mut mode) };
        if result == 0 { Err(io::Error::last_os_error()) } else { Ok(Self(mode)) }
    }

    pub fn restore(self) -> io::Result<()> {
        // SAFETY: the call fails on a handle that is no console.
        let result = unsafe { SetConsoleMode(io::stdin().as_raw_handle(), self.0) };
        if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}

/// Tells a file from another that has taken its path.
pub fn file_identity(file: &Metadata) -> u64 {
    file.creation_time()
}

/// Opens a file, unless somebody other than this user can have written it. Windows keeps others out of a user's
/// profile, so any file in there will do, and none elsewhere.
pub fn open_private(path: &Path) -> io::Result<Option<File>> {
    let profile = std::env::home_dir().ok_or(io::ErrorKind::NotFound)?.canonicalize()?;
    path.canonicalize()?.starts_with(profile).then(|| File::open(path)).transpose()
}

/// The folder inherits who may use it.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}
