//! The system calls behind `node:tty`.

use super::{Exports, Outcome};
use crate::system::terminal;
use minijs::{Context, Result, Value};

pub(crate) fn create(cx: &mut Context) -> Result<Value> {
    let mut tty = Exports::new(cx)?;
    tty.function("isatty", terminal::is_terminal)?;
    tty.function("size", |descriptor| Outcome(terminal::size(descriptor)))?;
    tty.function("setRawMode", |descriptor, is_raw: bool| {
        Outcome(if is_raw { terminal::enter_raw_mode(descriptor) } else { terminal::leave_raw_mode() })
    })?;
    Ok(tty.object)
}
