//! Files and folders. Of the permissions of Unix, Windows has only whether a file is read-only.

use super::{Descriptor, borrow, check, descriptors, unsupported};
use crate::system::files::Target;
use std::fs::{self, File, FileTimes, FileType};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::os::windows::fs::{self as windows, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_FLAG_WRITE_THROUGH,
    FILE_READ_ATTRIBUTES, FILE_TYPE_CHAR, FILE_TYPE_PIPE, FILE_WRITE_ATTRIBUTES, GetFileInformationByHandle,
    GetFileType,
};

pub use descriptors::close;

/// Node's number for it.
const O_SYNC: i32 = 0x0800_0000;
/// The owner's permission to write, in a mode.
const WRITABLE: u32 = 0o200;
/// A pipe that does not block may take all of a write or none, so no write is larger than its buffer.
const PIPE_BUFFER: usize = 4096;

/// The flags of `open`, which differ between systems.
pub const OPEN_FLAGS: &[(&str, i32)] = &[
    ("O_RDONLY", libc::O_RDONLY),
    ("O_WRONLY", libc::O_WRONLY),
    ("O_RDWR", libc::O_RDWR),
    ("O_CREAT", libc::O_CREAT),
    ("O_EXCL", libc::O_EXCL),
    ("O_TRUNC", libc::O_TRUNC),
    ("O_APPEND", libc::O_APPEND),
    ("O_SYNC", O_SYNC),
];

pub fn open(path: &Path, flags: i32, _mode: u32) -> io::Result<Descriptor> {
    let has = |flag| flags & flag != 0;
    let file = File::options()
        .read(!has(libc::O_WRONLY))
        .write(has(libc::O_WRONLY | libc::O_RDWR))
        .append(has(libc::O_APPEND))
        .truncate(has(libc::O_TRUNC))
        .create(has(libc::O_CREAT))
        .create_new(has(libc::O_CREAT) && has(libc::O_EXCL))
        // Without the first flag, a folder cannot be opened.
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS | if has(O_SYNC) { FILE_FLAG_WRITE_THROUGH } else { 0 })
        .open(path)?;
    Ok(descriptors::register(file))
}

fn kind_of_handle(file: &File) -> u32 {
    // SAFETY: the handle is open.
    unsafe { GetFileType(file.as_raw_handle()) }
}

/// Does `transfer` at `position`, if there is one, and then leaves the file's own position as it was.
fn at(mut file: &File, position: Option<u64>, transfer: impl FnOnce(&File) -> io::Result<usize>) -> io::Result<usize> {
    let Some(position) = position else { return transfer(file) };
    let earlier = file.stream_position()?;
    file.seek(SeekFrom::Start(position))?;
    let count = transfer(file);
    file.seek(SeekFrom::Start(earlier)).and(count)
}

pub fn read(descriptor: Descriptor, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
    let file = borrow(descriptor)?;
    // The console speaks UTF-16, which the standard streams translate.
    if descriptor == 0 && file.is_terminal() {
        return io::stdin().read(buffer);
    }
    at(&file, position, |mut file| file.read(buffer))
}

pub fn write(descriptor: Descriptor, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
    let file = borrow(descriptor)?;
    match descriptor {
        1 if file.is_terminal() => io::stdout().write(bytes).and_then(|count| io::stdout().flush().map(|()| count)),
        2 if file.is_terminal() => io::stderr().write(bytes),
        _ if kind_of_handle(&file) == FILE_TYPE_PIPE => match (&*file).write(&bytes[..bytes.len().min(PIPE_BUFFER)])? {
            0 if !bytes.is_empty() => Err(io::ErrorKind::WouldBlock.into()),
            count => Ok(count),
        },
        _ => at(&file, position, |mut file| file.write(bytes)),
    }
}

/// Opens a file or a folder only to read its attributes, and also to change them if `access` says so.
fn attributes_of(target: Target, access: u32) -> io::Result<File> {
    let open = |path, flags| {
        let mut options = File::options();
        options.access_mode(FILE_READ_ATTRIBUTES | access).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | flags).open(path)
    };
    match target {
        Target::Path(path) => open(path, 0),
        Target::Link(path) => open(path, FILE_FLAG_OPEN_REPARSE_POINT),
        Target::Open(descriptor) => borrow(descriptor)?.try_clone(),
    }
}

/// The fields of node's `Stats`, in its order, with each time as seconds and then nanoseconds.
pub fn status(target: Target) -> io::Result<[f64; 18]> {
    let file = attributes_of(target, 0)?;
    let mut fields = [0.0; 18];
    if let kind @ (FILE_TYPE_PIPE | FILE_TYPE_CHAR) = kind_of_handle(&file) {
        fields[1] = f64::from(if kind == FILE_TYPE_PIPE { 0o010000 } else { 0o020000 });
        return Ok(fields);
    }
    let (data, mut info) = (file.metadata()?, BY_HANDLE_FILE_INFORMATION::default());
    // SAFETY: the handle is open, and the call writes one such structure.
    check(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut info) })?;
    fields[0] = info.dwVolumeSerialNumber.into();
    fields[1] = (type_bits(data.file_type()) | if data.permissions().readonly() { 0o444 } else { 0o666 }).into();
    fields[2] = info.nNumberOfLinks.into();
    fields[6] = 4096.0;
    fields[7] = (u64::from(info.nFileIndexHigh) << 32 | u64::from(info.nFileIndexLow)) as f64;
    fields[8] = data.len() as f64;
    fields[9] = data.len().div_ceil(512) as f64;
    let times = [data.accessed()?, data.modified()?, data.modified()?, data.created()?];
    for (pair, time) in fields[10..].as_chunks_mut().0.iter_mut().zip(times) {
        let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        *pair = [since.as_secs() as f64, since.subsec_nanos().into()];
    }
    Ok(fields)
}

pub fn volume_status(_path: &Path) -> io::Result<Vec<f64>> {
    unsupported()
}

/// The bits of a mode that give this type of file.
pub fn type_bits(kind: FileType) -> u32 {
    let types = [(kind.is_symlink(), 0o120000), (kind.is_dir(), 0o040000), (kind.is_file(), 0o100000)];
    types.iter().find(|(matches, _)| *matches).map_or(0, |&(_, bits)| bits)
}

pub fn access(path: &Path, mode: i32) -> io::Result<()> {
    const TO_WRITE: i32 = 2;
    let data = fs::metadata(path)?;
    let is_refused = mode & TO_WRITE != 0 && data.is_file() && data.permissions().readonly();
    if is_refused { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
}

pub fn make_folder(path: &Path, _mode: u32) -> io::Result<()> {
    fs::create_dir(path)
}

/// Makes a folder whose name is `template` with its last six letters, which are `X`, replaced.
pub fn make_temporary_folder(template: &Path) -> io::Result<PathBuf> {
    let name = template.file_name().unwrap_or_default().to_string_lossy();
    let mut builder = tempfile::Builder::new();
    let builder = builder.prefix(name.strip_suffix("XXXXXX").unwrap_or(&name));
    let folder = builder.tempdir_in(template.parent().unwrap_or(template))?.keep();
    Ok(template.with_file_name(folder.file_name().unwrap_or_default()))
}

pub fn make_symbolic_link(target: &Path, path: &Path) -> io::Result<()> {
    let is_to_folder = path.parent().unwrap_or(path).join(target).is_dir();
    if is_to_folder { windows::symlink_dir(target, path) } else { windows::symlink_file(target, path) }
}

pub fn set_mode(target: Target, mode: u32) -> io::Result<()> {
    let file = attributes_of(target, FILE_WRITE_ATTRIBUTES)?;
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(mode & WRITABLE == 0);
    file.set_permissions(permissions)
}

/// As in node, this only checks that the file is there.
pub fn set_owner(target: Target, _user: Option<u32>, _group: Option<u32>) -> io::Result<()> {
    attributes_of(target, 0).map(drop)
}

fn time_at(seconds: f64) -> io::Result<SystemTime> {
    let since = Duration::try_from_secs_f64(seconds).ok();
    Ok(since.and_then(|since| UNIX_EPOCH.checked_add(since)).ok_or(io::ErrorKind::InvalidInput)?)
}

/// Sets the times of the last access and the last change, in seconds since 1970.
pub fn set_times(target: Target, accessed: f64, modified: f64) -> io::Result<()> {
    let times = FileTimes::new().set_accessed(time_at(accessed)?).set_modified(time_at(modified)?);
    attributes_of(target, FILE_WRITE_ATTRIBUTES)?.set_times(times)
}
