//! The errors of Windows, under the names and numbers that node gives them there.

use std::io::{self, ErrorKind};
use windows_sys::Win32::Foundation::{ERROR_INVALID_HANDLE, ERROR_SHARING_VIOLATION, ERROR_TOO_MANY_OPEN_FILES};

/// What `kill` fails with when there is no such process.
pub const NO_SUCH_PROCESS: ErrorKind = ErrorKind::AddrNotAvailable;

type Entry = (i32, &'static str, &'static str);

const UNKNOWN: Entry = (4094, "UNKNOWN", "unknown error");

const BY_CODE: [(u32, Entry); 3] = [
    (ERROR_INVALID_HANDLE, (4083, "EBADF", "bad file descriptor")),
    (ERROR_SHARING_VIOLATION, (4082, "EBUSY", "resource busy or locked")),
    (ERROR_TOO_MANY_OPEN_FILES, (4066, "EMFILE", "too many open files")),
];

const BY_KIND: [(ErrorKind, Entry); 18] = [
    (ErrorKind::AlreadyExists, (4075, "EEXIST", "file already exists")),
    (ErrorKind::BrokenPipe, (4047, "EPIPE", "broken pipe")),
    (ErrorKind::CrossesDevices, (4037, "EXDEV", "cross-device link not permitted")),
    (ErrorKind::DirectoryNotEmpty, (4051, "ENOTEMPTY", "directory not empty")),
    (ErrorKind::FileTooLarge, (4036, "EFBIG", "file too large")),
    (ErrorKind::InvalidFilename, (4064, "ENAMETOOLONG", "name too long")),
    (ErrorKind::InvalidInput, (4071, "EINVAL", "invalid argument")),
    (ErrorKind::IsADirectory, (4068, "EISDIR", "illegal operation on a directory")),
    (ErrorKind::NotADirectory, (4052, "ENOTDIR", "not a directory")),
    (ErrorKind::NotFound, (4058, "ENOENT", "no such file or directory")),
    (ErrorKind::OutOfMemory, (4057, "ENOMEM", "not enough memory")),
    (ErrorKind::PermissionDenied, (4048, "EPERM", "operation not permitted")),
    (ErrorKind::QuotaExceeded, (4060, "ENOBUFS", "no buffer space available")),
    (ErrorKind::StorageFull, (4055, "ENOSPC", "no space left on device")),
    (ErrorKind::TimedOut, (4039, "ETIMEDOUT", "connection timed out")),
    (ErrorKind::Unsupported, (4049, "ENOTSUP", "operation not supported")),
    (ErrorKind::WouldBlock, (4088, "EAGAIN", "resource temporarily unavailable")),
    (NO_SUCH_PROCESS, (4040, "ESRCH", "no such process")),
];

fn entry(error: &io::Error) -> Entry {
    let by_code = BY_CODE.iter().find(|(code, _)| error.raw_os_error() == Some(*code as i32)).map(|found| found.1);
    let by_kind = BY_KIND.iter().find(|(kind, _)| *kind == error.kind()).map(|found| found.1);
    by_code.or(by_kind).unwrap_or(UNKNOWN)
}

/// Node's number for an error, made positive.
pub fn error_number(error: &io::Error) -> i32 {
    entry(error).0
}

/// Such as `ENOENT`.
pub fn error_name(error: &io::Error) -> String {
    entry(error).1.to_owned()
}

/// The number, name and description of each error.
pub fn errors() -> Vec<(i32, String, &'static str)> {
    let all = BY_CODE.map(|pair| pair.1).into_iter().chain(BY_KIND.map(|pair| pair.1)).chain([UNKNOWN]);
    all.map(|(number, name, description)| (number, name.to_owned(), description)).collect()
}
