//! Files and folders.

use super::{Descriptor, borrow};
use crate::system::files::Target;
use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, OFlag};
use nix::sys::stat::{Mode, UtimensatFlags};
use nix::sys::time::TimeSpec;
use nix::unistd::AccessFlags;
use std::fs::{self, FileType, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::IntoRawFd;
use std::os::unix::fs::{self as unix, DirBuilderExt, FileExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// The flags of `open`, which differ between systems.
pub const OPEN_FLAGS: &[(&str, i32)] = &[
    ("O_RDONLY", libc::O_RDONLY),
    ("O_WRONLY", libc::O_WRONLY),
    ("O_RDWR", libc::O_RDWR),
    ("O_CREAT", libc::O_CREAT),
    ("O_EXCL", libc::O_EXCL),
    ("O_NOCTTY", libc::O_NOCTTY),
    ("O_TRUNC", libc::O_TRUNC),
    ("O_APPEND", libc::O_APPEND),
    ("O_DIRECTORY", libc::O_DIRECTORY),
    ("O_NOFOLLOW", libc::O_NOFOLLOW),
    ("O_SYNC", libc::O_SYNC),
    ("O_DSYNC", libc::O_DSYNC),
    ("O_NONBLOCK", libc::O_NONBLOCK),
];

pub fn open(path: &Path, flags: i32, mode: u32) -> io::Result<Descriptor> {
    let flags = OFlag::from_bits_retain(flags) | OFlag::O_CLOEXEC;
    Ok(nix::fcntl::open(path, flags, Mode::from_bits_truncate(mode as _))?.into_raw_fd())
}

pub fn close(descriptor: Descriptor) -> io::Result<()> {
    Ok(nix::unistd::close(descriptor)?)
}

pub fn read(descriptor: Descriptor, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
    let mut file = borrow(descriptor)?;
    match position {
        Some(position) => file.read_at(buffer, position),
        None => file.read(buffer),
    }
}

pub fn write(descriptor: Descriptor, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
    let mut file = borrow(descriptor)?;
    match position {
        Some(position) => file.write_at(bytes, position),
        None => file.write(bytes),
    }
}

/// The fields of node's `Stats`, in its order, with each time as seconds and then nanoseconds.
pub fn status(target: Target) -> io::Result<[f64; 18]> {
    let data: Metadata = match target {
        Target::Path(path) => fs::metadata(path)?,
        Target::Link(path) => fs::symlink_metadata(path)?,
        Target::Open(descriptor) => borrow(descriptor)?.metadata()?,
    };
    let birth = data.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    Ok([
        data.dev() as f64,
        data.mode().into(),
        data.nlink() as f64,
        data.uid().into(),
        data.gid().into(),
        data.rdev() as f64,
        data.blksize() as f64,
        data.ino() as f64,
        data.size() as f64,
        data.blocks() as f64,
        data.atime() as f64,
        data.atime_nsec() as f64,
        data.mtime() as f64,
        data.mtime_nsec() as f64,
        data.ctime() as f64,
        data.ctime_nsec() as f64,
        birth.as_secs() as f64,
        birth.subsec_nanos().into(),
    ])
}

/// The fields of node's `StatFs`, in its order.
pub fn volume_status(path: &Path) -> io::Result<Vec<f64>> {
    let data = nix::sys::statfs::statfs(path)?;
    #[cfg(target_os = "linux")]
    let kind = data.filesystem_type().0 as f64;
    // Other systems name the type of a volume, and do not number it.
    #[cfg(not(target_os = "linux"))]
    let kind = 0.0;
    Ok(vec![
        kind,
        data.block_size() as f64,
        data.blocks() as f64,
        data.blocks_free() as f64,
        data.blocks_available() as f64,
        data.files() as f64,
        data.files_free() as f64,
    ])
}

/// The bits of a mode that give this type of file.
pub fn type_bits(kind: FileType) -> u32 {
    let types = [
        (kind.is_file(), 0o100000),
        (kind.is_dir(), 0o040000),
        (kind.is_symlink(), 0o120000),
        (kind.is_fifo(), 0o010000),
        (kind.is_socket(), 0o140000),
        (kind.is_char_device(), 0o020000),
        (kind.is_block_device(), 0o060000),
    ];
    types.iter().find(|(matches, _)| *matches).map_or(0, |&(_, bits)| bits)
}

pub fn access(path: &Path, mode: i32) -> io::Result<()> {
    Ok(nix::unistd::access(path, AccessFlags::from_bits_truncate(mode))?)
}

pub fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    fs::DirBuilder::new().mode(mode).create(path)
}

/// Makes a folder whose name is `template` with its last six letters, which are `X`, replaced.
pub fn make_temporary_folder(template: &Path) -> io::Result<PathBuf> {
    Ok(nix::unistd::mkdtemp(template)?)
}

pub fn make_symbolic_link(target: &Path, path: &Path) -> io::Result<()> {
    unix::symlink(target, path)
}

pub fn set_mode(target: Target, mode: u32) -> io::Result<()> {
    let permissions = Permissions::from_mode(mode);
    match target {
        Target::Path(path) => fs::set_permissions(path, permissions),
        Target::Link(_) => Err(Errno::ENOSYS.into()),
        Target::Open(descriptor) => borrow(descriptor)?.set_permissions(permissions),
    }
}

pub fn set_owner(target: Target, user: Option<u32>, group: Option<u32>) -> io::Result<()> {
    match target {
        Target::Path(path) => unix::chown(path, user, group),
        Target::Link(path) => unix::lchown(path, user, group),
        Target::Open(descriptor) => unix::fchown(&*borrow(descriptor)?, user, group),
    }
}

/// Sets the times of the last access and the last change, in seconds since 1970.
pub fn set_times(target: Target, accessed: f64, modified: f64) -> io::Result<()> {
    let [accessed, modified] = [accessed, modified].map(|seconds| {
        // A double holds a present-day time to about a quarter of a microsecond.
        let microseconds = (seconds * 1e6).round() as i64;
        TimeSpec::new(microseconds.div_euclid(1_000_000) as _, (microseconds.rem_euclid(1_000_000) * 1000) as _)
    });
    let at = |path, links| nix::sys::stat::utimensat(AT_FDCWD, path, &accessed, &modified, links);
    Ok(match target {
        Target::Path(path) => at(path, UtimensatFlags::FollowSymlink),
        Target::Link(path) => at(path, UtimensatFlags::NoFollowSymlink),
        Target::Open(descriptor) => nix::sys::stat::futimens(&*borrow(descriptor)?, &accessed, &modified),
    }?)
}
