//! Numbers for open files, since Windows has only handles.

use super::Descriptor;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use windows_sys::Win32::Foundation::ERROR_INVALID_HANDLE;

const STANDARD_STREAMS: usize = 3;

type Table = Vec<Option<Arc<File>>>;

fn table() -> MutexGuard<'static, Table> {
    static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(|| {
        let (input, output, errors) = (io::stdin(), io::stdout(), io::stderr());
        let copies = [input.as_handle(), output.as_handle(), errors.as_handle()].map(|one| one.try_clone_to_owned());
        Mutex::new(copies.map(|copy| Some(Arc::new(copy.ok()?.into()))).into())
    });
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn not_open() -> io::Error {
    io::Error::from_raw_os_error(ERROR_INVALID_HANDLE as i32)
}

/// Lends the file that a script names by its number.
pub fn borrow(descriptor: Descriptor) -> io::Result<Arc<File>> {
    table().get(descriptor as usize).cloned().flatten().ok_or_else(not_open)
}

/// Gives a file the lowest free number past the standard streams.
pub fn register(handle: impl Into<OwnedHandle>) -> Descriptor {
    let mut table = table();
    let free = (STANDARD_STREAMS..table.len()).find(|&index| table[index].is_none()).unwrap_or(table.len());
    if free == table.len() {
        table.push(None);
    }
    table[free] = Some(Arc::new(handle.into().into()));
    free as Descriptor
}

pub fn close(descriptor: Descriptor) -> io::Result<()> {
    table().get_mut(descriptor as usize).and_then(Option::take).map(drop).ok_or_else(not_open)
}
