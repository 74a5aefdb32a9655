//! The system calls behind `node:child_process`.

use super::{Exports, FileName, Outcome};
use crate::system::children::{self, Connection, Ending, Setup};
use minijs::{Call, Context, FromJs, Result, Type, Value};
use std::process::Command;

pub(crate) fn create(cx: &mut Context) -> Result<Value> {
    let mut binding = Exports::new(cx)?;
    binding.variadic("spawn", spawn)?;
    // Gives `[status, signal]`, of which one is undefined, or nothing if the child still runs.
    binding.function("reap", |id, blocks| {
        Outcome(children::reap(id, blocks).map(|ending| {
            ending.map(|ending| match ending {
                Ending::Exited(status) => vec![Some(status), None],
                Ending::Signalled(signal) => vec![None, Some(signal)],
            })
        }))
    })?;
    binding.function("endWriting", |descriptor| Outcome(children::end_writing(descriptor)))?;
    binding.function("adoptChannel", |descriptor| Outcome(children::adopt_channel(descriptor)))?;
    Ok(binding.object)
}

/// A descriptor to share, `"pipe"` or `"ignore"`.
impl FromJs for Connection {
    fn from_js(cx: &mut Context, value: &Value) -> Result<Self> {
        Ok(match value.type_of() {
            Type::Number => Connection::File(value.to_rust(cx)?),
            _ if value.to_rust::<String>(cx)? == "pipe" => Connection::Pipe,
            _ => Connection::Nothing,
        })
    }
}

/// Gives the child's id, followed by our end of each of its connections that is a pipe.
fn spawn(cx: &mut Context, call: &Call) -> Result<Outcome<Vec<Option<i32>>>> {
    let plan: Value = call.argument(cx, 0)?;
    let mut command = Command::new(plan.get::<String>(cx, "file")?);
    let mut arguments = plan.get::<Vec<String>>(cx, "args")?.into_iter();
    let setup = Setup {
        first_argument: arguments.next().unwrap_or_default(),
        connections: plan.get(cx, "connections")?,
        is_detached: plan.get(cx, "detached")?,
        is_verbatim: plan.get(cx, "verbatim")?,
        user: plan.get(cx, "uid")?,
        group: plan.get(cx, "gid")?,
    };
    command.env_clear();
    for [name, value] in plan.get::<Vec<String>>(cx, "environment")?.as_chunks().0 {
        command.env(name, value);
    }
    if let Some(folder) = plan.get::<Option<FileName>>(cx, "cwd")? {
        command.current_dir(&*folder);
    }
    let child = children::spawn(command, arguments.as_slice(), setup);
    Ok(Outcome(child.map(|child| [Some(child.id as i32)].into_iter().chain(child.pipes).collect())))
}
