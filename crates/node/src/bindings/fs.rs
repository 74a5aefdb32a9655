//! The system calls behind `node:fs`.

use super::{Exports, FileName, Outcome};
use crate::system::Descriptor;
use crate::system::files::{self, Target};
use minijs::{Call, Context, Error, FromJs, IntoJs, Result, Serde, Type, Value};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

/// As in node, a larger file has to be read in parts.
const MAX_WHOLE_FILE: u64 = (1 << 31) - 1;

/// A path, or the number of an open file.
enum File {
    Named(FileName),
    Open(Descriptor),
}

impl FromJs for File {
    fn from_js(cx: &mut Context, value: &Value) -> Result<Self> {
        match value.type_of() {
            Type::Number => value.to_rust(cx).map(File::Open),
            _ => value.to_rust(cx).map(File::Named),
        }
    }
}

impl File {
    fn target(&self, follows_links: bool) -> Target<'_> {
        match self {
            File::Named(path) if follows_links => Target::Path(path),
            File::Named(path) => Target::Link(path),
            File::Open(descriptor) => Target::Open(*descriptor),
        }
    }
}

pub(crate) fn create(cx: &mut Context) -> Result<Value> {
    let mut fs = Exports::new(cx)?;
    fs.value("openFlags", Serde(files::OPEN_FLAGS.iter().copied().collect::<BTreeMap<_, _>>()))?;
    fs.function("open", |path: FileName, flags, mode| Outcome(files::open(&path, flags, mode)))?;
    fs.function("close", |descriptor| Outcome(files::close(descriptor)))?;
    fs.variadic("read", |cx, call| transfer(cx, call, files::read))?;
    fs.variadic("write", |cx, call| transfer(cx, call, |file, bytes, position| files::write(file, bytes, position)))?;
    fs.variadic("readAll", read_all)?;
    fs.variadic("writeAll", write_all)?;
    fs.variadic("stat", stat)?;
    fs.variadic("readdir", read_folder)?;
    fs.function("statfs", |path: FileName| Outcome(files::volume_status(&path)))?;
    fs.function("access", |path: FileName, mode| Outcome(files::access(&path, mode)))?;
    fs.function("mkdir", |path: FileName, mode| Outcome(files::make_folder(&path, mode)))?;
    fs.function("mkdtemp", |template: FileName| Outcome(files::make_temporary_folder(&template).map(FileName)))?;
    fs.function("rmdir", |path: FileName| Outcome(std::fs::remove_dir(&*path)))?;
    fs.function("unlink", |path: FileName| Outcome(std::fs::remove_file(&*path)))?;
    fs.function("rename", |from: FileName, to: FileName| Outcome(std::fs::rename(&*from, &*to)))?;
    fs.function("copyfile", |from: FileName, to: FileName| Outcome(std::fs::copy(&*from, &*to).map(drop)))?;
    fs.function("link", |from: FileName, to: FileName| Outcome(std::fs::hard_link(&*from, &*to)))?;
    fs.function("symlink", |target: FileName, path: FileName| Outcome(files::make_symbolic_link(&target, &path)))?;
    fs.function("readlink", |path: FileName| Outcome(path.read_link().map(FileName)))?;
    fs.function("realpath", |path: FileName| Outcome(dunce::canonicalize(&*path).map(FileName)))?;
    fs.function("ftruncate", |descriptor, length| Outcome(files::truncate(descriptor, length)))?;
    fs.function("fsync", |descriptor, only_data| Outcome(files::synchronize(descriptor, only_data)))?;
    fs.function("chmod", |file: File, mode| Outcome(files::set_mode(file.target(true), mode)))?;
    fs.function("chown", |file: File, follows, user: i64, group: i64| {
        // -1 leaves it as it is.
        Outcome(files::set_owner(file.target(follows), user.try_into().ok(), group.try_into().ok()))
    })?;
    fs.function("utimes", |file: File, follows, accessed, modified| {
        Outcome(files::set_times(file.target(follows), accessed, modified))
    })?;
    Ok(fs.object)
}

/// `(descriptor, view, offset, length, position)`, where a negative position means the current one.
fn transfer(
    cx: &mut Context,
    call: &Call,
    operation: fn(Descriptor, &mut [u8], Option<u64>) -> io::Result<usize>,
) -> Result<Outcome<usize>> {
    let descriptor = call.argument(cx, 0)?;
    let view: Value = call.argument(cx, 1)?;
    let offset: usize = call.argument(cx, 2)?;
    let length: usize = call.argument(cx, 3)?;
    let position = call.argument::<i64>(cx, 4)?.try_into().ok();
    let bytes = view.bytes(cx)?.get_mut(offset..offset.saturating_add(length));
    let bytes = bytes.ok_or_else(|| Error::range_error("The range lies outside the buffer"))?;
    Ok(Outcome(operation(descriptor, bytes, position)))
}

/// `(descriptor, asText)`: the rest of a file, as a string or an `ArrayBuffer`.
fn read_all(cx: &mut Context, call: &Call) -> Result<Value> {
    let as_text = call.argument(cx, 1)?;
    match files::read_all(call.argument(cx, 0)?, MAX_WHOLE_FILE) {
        Ok(bytes) if as_text => match std::str::from_utf8(&bytes) {
            Ok(text) => text.into_js(cx),
            Err(_) => String::from_utf8_lossy(&bytes).as_ref().into_js(cx),
        },
        Ok(bytes) => cx.new_array_buffer(&bytes),
        Err(error) => Outcome::<()>(Err(error)).into_js(cx),
    }
}

/// `(descriptor, data)`, where the data is a string or a view.
fn write_all(cx: &mut Context, call: &Call) -> Result<Outcome<()>> {
    let descriptor = call.argument(cx, 0)?;
    let data: Value = call.argument(cx, 1)?;
    if descriptor == 1 {
        // The host may hold an unfinished line. If this fails, so does the write below.
        let _ = io::stdout().flush();
    }
    Ok(Outcome(match data.type_of() {
        Type::String => files::write_all(descriptor, data.to_rust::<String>(cx)?.as_bytes()),
        _ => files::write_all(descriptor, data.bytes(cx)?),
    }))
}

/// `(file, followsLinks, fields)`: fills a `Float64Array`.
fn stat(cx: &mut Context, call: &Call) -> Result<Outcome<()>> {
    let file: File = call.argument(cx, 0)?;
    let status = files::status(file.target(call.argument(cx, 1)?));
    let fields: Value = call.argument(cx, 2)?;
    let (slots, _) = fields.bytes(cx)?.as_chunks_mut();
    Ok(Outcome(status.map(|status| {
        for (slot, field) in slots.iter_mut().zip(status) {
            *slot = field.to_ne_bytes();
        }
    })))
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<(std::ffi::OsString, u32)>> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        entries.push((entry.file_name(), entry.file_type().map_or(0, files::type_bits)));
    }
    entries.sort();
    Ok(entries)
}

/// `(path, asBytes)`: each entry's name followed by its type, in one array.
fn read_folder(cx: &mut Context, call: &Call) -> Result<Outcome<Vec<Value>>> {
    let entries = match sorted_entries(&call.argument::<FileName>(cx, 0)?) {
        Ok(entries) => entries,
        Err(error) => return Ok(Outcome(Err(error))),
    };
    let as_bytes = call.argument(cx, 1)?;
    let mut list = Vec::new();
    for (name, kind) in entries {
        list.push(if as_bytes {
            cx.new_array_buffer(name.as_encoded_bytes())
        } else {
            FileName(name.into()).into_js(cx)
        }?);
        list.push(kind.into_js(cx)?);
    }
    Ok(Outcome(Ok(list)))
}
