//! Child processes. A child has only the three standard streams, so there is no channel for `fork`.

use super::{Descriptor, borrow, check, descriptors, events, unsupported};
use crate::system::children::{Child, Connection, Ending, Setup};
use std::collections::BTreeMap;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};
use std::ptr::null;
use std::sync::{Mutex, MutexGuard, PoisonError};
use windows_sys::Win32::System::Pipes::{PIPE_NOWAIT, SetNamedPipeHandleState};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS, INFINITE, WaitForSingleObject,
};

struct Running {
    process: std::process::Child,
    /// The signal that we ended it for.
    signal: Option<i32>,
}

fn running() -> MutexGuard<'static, BTreeMap<u32, Running>> {
    static RUNNING: Mutex<BTreeMap<u32, Running>> = Mutex::new(BTreeMap::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Our end, if it is a pipe, and the child's.
fn connect(connection: Connection, is_input: bool) -> io::Result<(Option<OwnedHandle>, Stdio)> {
    Ok(match connection {
        Connection::Nothing => (None, Stdio::null()),
        Connection::File(descriptor) => (None, borrow(descriptor)?.try_clone()?.into()),
        Connection::Pipe if is_input => {
            let (reader, writer) = io::pipe()?;
            // SAFETY: the handle is open, and the call only reads the mode.
            check(unsafe { SetNamedPipeHandleState(writer.as_raw_handle(), &PIPE_NOWAIT, null(), null()) })?;
            (Some(writer.into()), reader.into())
        }
        Connection::Pipe => io::pipe().map(|(reader, writer)| (Some(reader.into()), writer.into()))?,
    })
}

pub fn spawn(mut command: Command, arguments: &[String], setup: Setup) -> io::Result<Child> {
    let ([input, output, errors], None, None) = (&setup.connections[..], setup.user, setup.group) else {
        return unsupported();
    };
    for argument in arguments {
        _ = if setup.is_verbatim { command.raw_arg(argument) } else { command.arg(argument) };
    }
    if setup.is_detached {
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
    }
    let (input, output, errors) = (connect(*input, true)?, connect(*output, false)?, connect(*errors, false)?);
    let process = command.stdin(input.1).stdout(output.1).stderr(errors.1).spawn()?;
    let (id, handle) = (process.id(), process.as_handle().try_clone_to_owned()?);
    running().insert(id, Running { process, signal: None });
    std::thread::Builder::new().spawn(move || {
        // SAFETY: this thread owns the handle.
        unsafe { WaitForSingleObject(handle.as_raw_handle(), INFINITE) };
        events::report_signal(events::CHILD_ENDED);
    })?;
    Ok(Child { id, pipes: [input.0, output.0, errors.0].map(|end| end.map(descriptors::register)).into() })
}

/// Has [`reap`] tell of `signal`, if the process is a child.
pub(super) fn note_killed(id: u32, signal: i32) {
    if let Some(child) = running().get_mut(&id) {
        child.signal = Some(signal);
    }
}

/// How a child ended, or `None` if it has not and `blocks` is false.
pub fn reap(id: i32, blocks: bool) -> io::Result<Option<Ending>> {
    let mut child = running().remove(&(id as u32)).ok_or(super::errors::NO_SUCH_PROCESS)?;
    let status = if blocks { Some(child.process.wait()?) } else { child.process.try_wait()? };
    let Some(status) = status else {
        running().insert(id as u32, child);
        return Ok(None);
    };
    Ok(Some(child.signal.map_or(Ending::Exited(status.code().unwrap_or(1)), Ending::Signalled)))
}

pub fn end_writing(_descriptor: Descriptor) -> io::Result<()> {
    unsupported()
}

pub fn adopt_channel(_descriptor: Descriptor) -> io::Result<()> {
    unsupported()
}
