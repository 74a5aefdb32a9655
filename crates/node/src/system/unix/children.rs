//! Child processes.

use super::events::make_non_blocking;
use super::{Descriptor, borrow};
use crate::system::children::{Child, Connection, Ending, Setup};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// Our end and the child's. Past the three standard streams, data may go both ways.
fn pipe_for(index: usize) -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(match index {
        0 => io::pipe().map(|(reader, writer)| (writer.into(), reader.into()))?,
        1 | 2 => io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?,
        _ => UnixStream::pair().map(|(ours, theirs)| (ours.into(), theirs.into()))?,
    })
}

/// A copy whose number is at least `lowest`, so that putting the child's descriptors in place cannot overwrite it.
fn moved_above(file: &OwnedFd, lowest: usize) -> io::Result<OwnedFd> {
    let copy = nix::fcntl::fcntl(file, nix::fcntl::FcntlArg::F_DUPFD_CLOEXEC(lowest as i32))?;
    // SAFETY: the descriptor is new, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(copy) })
}

pub fn spawn(mut command: Command, arguments: &[String], setup: Setup) -> io::Result<Child> {
    command.arg0(&setup.first_argument).args(arguments);
    if let Some(user) = setup.user {
        command.uid(user);
    }
    if let Some(group) = setup.group {
        command.gid(group);
    }
    let mut our_ends = Vec::new();
    let mut further = Vec::new();
    for (index, connection) in setup.connections.iter().enumerate() {
        let (ours, theirs) = match *connection {
            Connection::Nothing => (None, None),
            Connection::File(descriptor) => (None, Some(borrow(descriptor)?.try_clone()?.into())),
            Connection::Pipe => {
                let (ours, theirs) = pipe_for(index)?;
                make_non_blocking(&ours)?;
                (Some(ours), Some(theirs))
            }
        };
        our_ends.push(ours);
        let stream = |file: Option<OwnedFd>| file.map_or_else(Stdio::null, Stdio::from);
        match (index, theirs) {
            (0, file) => _ = command.stdin(stream(file)),
            (1, file) => _ = command.stdout(stream(file)),
            (2, file) => _ = command.stderr(stream(file)),
            (_, Some(file)) => further.push((moved_above(&file, setup.connections.len())?, index as i32)),
            (_, None) => {}
        }
    }
    // Without this step, the standard library starts the child in a faster way.
    if setup.is_detached || !further.is_empty() {
        let prepare = move || {
            if setup.is_detached {
                nix::unistd::setsid()?;
            }
            for (file, number) in &further {
                // SAFETY: this runs in the child, where nothing uses the descriptor that is replaced.
                nix::errno::Errno::result(unsafe { libc::dup2(file.as_raw_fd(), *number) })?;
            }
            Ok(())
        };
        // SAFETY: `setsid` and `dup2` may be called between `fork` and `exec`, and nothing is allocated.
        unsafe { command.pre_exec(prepare) };
    }
    let id = command.spawn()?.id();
    Ok(Child { id, pipes: our_ends.into_iter().map(|end| end.map(IntoRawFd::into_raw_fd)).collect() })
}

/// How a child ended, or `None` if it has not and `blocks` is false.
pub fn reap(id: i32, blocks: bool) -> io::Result<Option<Ending>> {
    let flags = if blocks { None } else { Some(WaitPidFlag::WNOHANG) };
    Ok(match waitpid(Pid::from_raw(id), flags)? {
        WaitStatus::Exited(_, status) => Some(Ending::Exited(status)),
        WaitStatus::Signaled(_, signal, _) => Some(Ending::Signalled(signal as i32)),
        _ => None,
    })
}

/// Tells the other side of a two-way connection that nothing more will be written.
pub fn end_writing(descriptor: Descriptor) -> io::Result<()> {
    Ok(nix::sys::socket::shutdown(descriptor, nix::sys::socket::Shutdown::Write)?)
}

/// Takes over the channel that a parent handed down: it does not block, and our own children do not inherit it.
pub fn adopt_channel(descriptor: Descriptor) -> io::Result<()> {
    let file = borrow(descriptor)?;
    nix::fcntl::fcntl(&*file, nix::fcntl::FcntlArg::F_SETFD(nix::fcntl::FdFlag::FD_CLOEXEC))?;
    make_non_blocking(&*file)
}
