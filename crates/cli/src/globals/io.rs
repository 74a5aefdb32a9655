//! Printing, files, and ending the process.

use super::{Host, define, namespace};
use crate::{files, output};
use minijs::{Call, Context, Error, Result, Type, Value};
use std::path::PathBuf;
use std::rc::Rc;

pub fn install(context: &mut Context, host: &Rc<Host>, global: &Value) -> Result<()> {
    define(context, host, global, "print", |context, _, call| output::write(&(joined(context, call)? + "\n")))?;
    define(context, host, global, "printErr", |context, _, call| {
        joined(context, call).map(|text| output::write_error(&(text + "\n")))
    })?;
    define(context, host, global, "write", |context, _, call| output::write(&joined(context, call)?))?;
    define(context, host, global, "load", load)?;
    define(context, host, global, "read", read)?;
    define(context, host, global, "readbuffer", read_buffer)?;
    define(context, host, global, "readline", read_line)?;
    define(context, host, global, "writeFile", write_file)?;
    define(context, host, global, "quit", quit)?;
    let d8 = namespace(context, global, "d8")?;
    let file = namespace(context, &d8, "file")?;
    define(context, host, &file, "execute", load)?;
    define(context, host, &file, "read", read)?;
    define(context, host, &file, "exists", |context, _, call| Ok(path(context, call)?.exists()))
}

/// The arguments as strings, with spaces between.
fn joined(context: &mut Context, call: &Call) -> Result<String> {
    let texts: Result<Vec<_>> = call.arguments().iter().map(|argument| argument.coerce_to_string(context)).collect();
    Ok(texts?.join(" "))
}

fn path(context: &mut Context, call: &Call) -> Result<PathBuf> {
    let name = call.argument(context, 0)?;
    to_path(context, &name)
}

/// A path, or a `file:` URL as a string or a `URL`.
fn to_path(context: &mut Context, name: &Value) -> Result<PathBuf> {
    if name.type_of() == Type::Object
        && let Ok(href) = name.get::<String>(context, "href")
    {
        return files::path_of(&href);
    }
    files::path_of(&name.to_rust::<String>(context)?)
}

fn load(context: &mut Context, _: &Rc<Host>, call: &Call) -> Result<()> {
    for argument in call.arguments() {
        let path = to_path(context, argument)?;
        context.eval_script::<()>(&files::script_name(&path), files::read_text(&path).map_err(Error::new)?)?;
    }
    Ok(())
}

fn read(context: &mut Context, host: &Rc<Host>, call: &Call) -> Result<Value> {
    if call.argument::<Option<String>>(context, 1)?.is_some_and(|format| format == "binary") {
        return read_buffer(context, host, call);
    }
    let text = files::read_text(&path(context, call)?).map_err(Error::new)?;
    context.new_value(text)
}

fn read_buffer(context: &mut Context, _: &Rc<Host>, call: &Call) -> Result<Value> {
    let path = path(context, call)?;
    let bytes = std::fs::read(&path).map_err(|error| Error::new(files::describe_failure("read", &path, &error)))?;
    context.new_array_buffer(&bytes)
}

/// The next line of standard input without its end, or `undefined` when there are no more.
fn read_line(_: &mut Context, _: &Rc<Host>, _: &Call) -> Result<Option<String>> {
    output::flush();
    crate::input::read_line().map_err(|error| Error::new(format!("cannot read standard input: {error}")))
}

fn write_file(context: &mut Context, _: &Rc<Host>, call: &Call) -> Result<()> {
    let (path, contents) = (path(context, call)?, call.argument::<Value>(context, 1)?);
    let written = match contents.bytes(context) {
        Ok(bytes) => std::fs::write(&path, bytes),
        Err(_) => std::fs::write(&path, contents.to_rust::<String>(context)?),
    };
    written.map_err(|error| Error::new(files::describe_failure("write", &path, &error)))
}

fn quit(context: &mut Context, _: &Rc<Host>, call: &Call) -> Result<()> {
    let status = call.argument::<Value>(context, 0)?.coerce_to_number(context)?;
    Err(Error::exit(status as i32))
}
