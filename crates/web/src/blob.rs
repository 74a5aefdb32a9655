//! `Blob` and `File`.

use std::ops::Range;

use minijs_object::{Args, ArrayBuffer, Gc, Instance, JsResult, JsString, Object, TypedArray, Value, Vm, payload};
use minijs_runtime::Promise;

use crate::dom_exception::dom_error;
use crate::idl::{Dictionary, Interface, invalid_argument, operation, read_only, required, required_string};
use crate::realm_state::milliseconds_since_1970;
use crate::support::bytes_of;
use crate::text_coding::decode_utf8;

#[derive(Clone)]
pub(crate) struct Blob {
    /// No script has this buffer, so it never changes, and slices and clones can share it.
    storage: Gc<ArrayBuffer>,
    range: Range<usize>,
    media_type: Gc<JsString>,
    /// Set for a `File`.
    name: Option<Gc<JsString>>,
    last_modified: f64,
}
payload!(Blob, "Blob", { storage, media_type, name });

pub(crate) static BLOB: Interface = Interface::new("Blob", 0, |vm, args| {
    let prototype = BLOB.prototype_for_new(vm, args)?;
    let blob = Blob::from_parts(vm, args.get(0), args.get(1))?;
    Ok(vm.new_payload(prototype, blob).to_value())
})
.members(&[
    read_only("Blob.prototype.size", |vm, args| Ok(args.this_payload::<Blob>(vm)?.range.len().into())),
    read_only("Blob.prototype.type", |vm, args| Ok(args.this_payload::<Blob>(vm)?.media_type.into())),
    operation("Blob.prototype.slice", 0, slice),
    operation("Blob.prototype.arrayBuffer", 0, |vm, args| {
        promise_of(vm, args, |vm, blob| blob.to_buffer(vm).map(Value::from))
    }),
    operation("Blob.prototype.bytes", 0, |vm, args| {
        promise_of(vm, args, |vm, blob| {
            let array = TypedArray::zeroed(vm, minijs_object::ElementType::Uint8, blob.range.len())?;
            array.buffer(vm).copy_from(vm, &blob.storage, blob.range.clone()).map(|()| array.into())
        })
    }),
    operation("Blob.prototype.text", 0, |vm, args| {
        promise_of(vm, args, |vm, blob| decode_utf8(vm, blob.storage.into(), blob.range.clone()))
    }),
    operation("Blob.prototype.stream", 0, |vm, _| {
        Err(dom_error(vm, "NotSupportedError", "minijs has no ReadableStream: use bytes(), arrayBuffer() or text()"))
    }),
]);

pub(crate) static FILE: Interface = Interface::new("File", 2, construct_file).extends(&BLOB).members(&[
    read_only("File.prototype.name", |vm, args| Ok(this_file(vm, args)?.name.map_or(Value::UNDEFINED, Value::from))),
    read_only("File.prototype.lastModified", |vm, args| Ok(this_file(vm, args)?.last_modified.into())),
]);

impl Blob {
    pub fn is_file(&self) -> bool {
        self.name.is_some()
    }

    /// A new object with the same contents, for `structuredClone`.
    pub fn copy(&self, vm: &mut Vm) -> Gc<Object> {
        let prototype = if self.is_file() { FILE.prototype(vm) } else { BLOB.prototype(vm) };
        vm.new_payload(prototype, self.clone()).object()
    }

    fn from_parts(vm: &mut Vm, list: Value, options: Value) -> JsResult<Self> {
        let mut parts = match list {
            _ if list.is_undefined() => vm.new_list(),
            _ if list.is_object() => list.iterate_to_list(vm)?,
            _ => return Err(invalid_argument(vm, "sources", "a sequence")),
        };
        for index in 0..parts.len() {
            if bytes_of_part(vm, parts[index]).is_none() {
                let text = parts[index].to_js_string(vm)?;
                parts.set(index, text.into());
            }
        }
        let options = Dictionary::of(vm, options)?;
        let has_native_endings = match options.string(vm, "endings")?.as_deref() {
            None | Some("transparent") => false,
            Some("native") => true,
            Some(_) => return Err(invalid_argument(vm, "endings", "\"transparent\" or \"native\"")),
        };
        let media_type = options.string(vm, "type")?;
        let mut bytes = Vec::new();
        for &part in parts.iter() {
            append_part(vm, &mut bytes, part, has_native_endings)?;
        }
        let media_type = normalized_type(vm, media_type)?;
        let storage = ArrayBuffer::from_bytes(vm, &bytes)?;
        Ok(Blob { storage, range: 0..bytes.len(), media_type, name: None, last_modified: 0.0 })
    }

    fn to_buffer(&self, vm: &mut Vm) -> JsResult<Gc<ArrayBuffer>> {
        let buffer = ArrayBuffer::zeroed(vm, self.range.len())?;
        buffer.copy_from(vm, &self.storage, self.range.clone()).map(|()| buffer)
    }
}

/// The bytes of a blob, a buffer or a view.
fn bytes_of_part(vm: &mut Vm, part: Value) -> Option<&[u8]> {
    match part.payload::<Blob>() {
        Some(blob) => Some(&blob.storage.bytes(vm)[blob.range.clone()]),
        None => bytes_of(vm, part).map(|bytes| &*bytes),
    }
}

fn append_part(vm: &mut Vm, bytes: &mut Vec<u8>, part: Value, has_native_endings: bool) -> JsResult<()> {
    let mut text = if part.is_string() { part.to_rust_string(vm)? } else { String::new() };
    if has_native_endings {
        let ending = if cfg!(windows) { "\r\n" } else { "\n" };
        text = text.replace("\r\n", "\n").replace(['\r', '\n'], ending);
    }
    let length = bytes.len() + bytes_of_part(vm, part).map_or(text.len(), <[u8]>::len);
    if length > ArrayBuffer::MAX_LENGTH {
        return Err(vm.range_error("A Blob cannot be larger than an ArrayBuffer"));
    }
    vm.check_external_allocation(length)?;
    bytes.extend_from_slice(bytes_of_part(vm, part).unwrap_or(text.as_bytes()));
    vm.poll_interrupts()
}

/// A type is in lower case, or empty if it has anything but printable ASCII.
fn normalized_type(vm: &mut Vm, given: Option<String>) -> JsResult<Gc<JsString>> {
    let text = given.filter(|text| text.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    vm.try_string(&text.unwrap_or_default().to_ascii_lowercase())
}

fn slice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let blob = args.this_payload::<Blob>(vm)?;
    let size = blob.range.len() as u64;
    let start = blob.range.start + args.get(0).to_relative_index(vm, size, 0)? as usize;
    let end = blob.range.start + args.get(1).to_relative_index(vm, size, size)? as usize;
    let media_type = args.get(2).defined().map(|text| text.to_rust_string(vm)).transpose()?;
    let media_type = normalized_type(vm, media_type)?;
    let part = Blob { storage: blob.storage, range: start..end.max(start), media_type, name: None, last_modified: 0.0 };
    Ok(part.copy(vm).into())
}

/// A promise of what `read` gives for the receiver.
fn promise_of(vm: &mut Vm, args: Args, read: fn(&mut Vm, &Blob) -> JsResult<Value>) -> JsResult<Value> {
    let promise = Promise::new(vm);
    let result = args.this_payload::<Blob>(vm).and_then(|blob| read(vm, &blob));
    promise.complete(vm, result).map(|()| promise.into())
}

fn construct_file(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = FILE.prototype_for_new(vm, args)?;
    let parts = required(vm, args, 0, "fileBits")?;
    let name = required_string(vm, args, 1, "fileName")?;
    let blob = Blob::from_parts(vm, parts, args.get(2))?;
    let last_modified = match Dictionary::of(vm, args.get(2))?.get(vm, "lastModified")? {
        Some(time) => time.to_integer(vm)?,
        None => milliseconds_since_1970().floor(),
    };
    let name = Some(vm.try_string(&name)?);
    Ok(vm.new_payload(prototype, Blob { name, last_modified, ..blob }).to_value())
}

fn this_file(vm: &mut Vm, args: Args) -> JsResult<Gc<Instance<Blob>>> {
    args.this().payload::<Blob>().filter(|blob| blob.is_file()).ok_or_else(|| args.incompatible_receiver(vm))
}
