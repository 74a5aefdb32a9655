//! The entries that come before an object's properties: elements, and what built-in classes keep inside.

use super::Inspector;
use super::layout::{Alignment, Listing};
use super::primitive::{Style, more};
use crate::blob::Blob;
use crate::events::is_signal;
use crate::support::{class_of, collection_items, preview_iterator};
use crate::url;
use minijs_object::{ArrayBuffer, DataView, Gc, JsResult, Kind, Object, PropertyKey, TypedArray, Value};
use minijs_runtime::Promise;

/// The attributes by which node shows an object of a web interface.
fn shown_attributes(object: Gc<Object>) -> &'static [&'static str] {
    match class_of(object) {
        "URL" => &[
            "href",
            "origin",
            "protocol",
            "username",
            "password",
            "host",
            "hostname",
            "port",
            "pathname",
            "search",
            "searchParams",
            "hash",
        ],
        "Event" => &["type", "defaultPrevented", "cancelable", "timeStamp"],
        "EventTarget" if is_signal(object.into()) => &["aborted"],
        "AbortController" => &["signal"],
        "Blob" if object.payload::<Blob>().is_some_and(|blob| blob.is_file()) => {
            &["size", "type", "name", "lastModified"]
        }
        "Blob" => &["size", "type"],
        "PerformanceEntry" => &["name", "entryType", "startTime", "duration", "detail"],
        "TextEncoder" => &["encoding"],
        "TextDecoder" => &["encoding", "fatal", "ignoreBOM"],
        _ => &[],
    }
}

impl Inspector<'_> {
    /// The length of an object that is shown as a list of elements.
    pub(super) fn list_length(&self, object: Gc<Object>) -> Option<usize> {
        let typed_length = || object.downcast::<TypedArray>().map(|array| array.len());
        object.is_array().then(|| object.array_length() as usize).or_else(typed_length)
    }

    pub(super) fn has_contents(&mut self, object: Gc<Object>) -> JsResult<bool> {
        Ok(match (object.kind(), class_of(object)) {
            (Kind::Promise | Kind::ArrayBuffer | Kind::DataView, _) | (_, "WeakMap" | "WeakSet") => true,
            (_, "Map" | "Set") => collection_items(self.vm, object, 0)?.1 > 0,
            (_, "Map Iterator" | "Set Iterator" | "URLSearchParams Iterator") => true,
            (_, "URLSearchParams") => !url::names_and_values(self.vm, object)?.is_empty(),
            (Kind::TypedArray, _) if self.options.show_hidden => true,
            _ => self.list_length(object).is_some_and(|length| length > 0) || !shown_attributes(object).is_empty(),
        })
    }

    pub(super) fn contents(&mut self, object: Gc<Object>, listing: &mut Listing) -> JsResult<()> {
        if let Some(length) = self.list_length(object) {
            self.elements(object, length, listing)?;
            if let Some(array) = object.downcast::<TypedArray>().filter(|_| self.options.show_hidden) {
                listing.entries.extend(self.typed_array_fields(array)?);
            }
            return Ok(());
        }
        listing.entries = if let Some(promise) = object.downcast::<Promise>() {
            vec![match promise.result() {
                None => self.paint("<pending>", Style::Special),
                Some(Ok(value)) => self.nested(value)?,
                Some(Err(reason)) => format!("{} {}", self.paint("<rejected>", Style::Special), self.nested(reason)?),
            }]
        } else if let Some(buffer) = object.downcast::<ArrayBuffer>() {
            vec![self.buffer_bytes(buffer), self.internal("byteLength", buffer.byte_length().into())?]
        } else if let Some(view) = object.downcast::<DataView>() {
            let range = view.range().unwrap_or_default();
            let fields = [
                ("byteLength", range.len().into()),
                ("byteOffset", range.start.into()),
                ("buffer", view.buffer.into()),
            ];
            fields.into_iter().map(|(name, value)| self.internal(name, value)).collect::<JsResult<_>>()?
        } else {
            match class_of(object) {
                "Map" | "Set" => self.collection_entries(object)?,
                "WeakMap" | "WeakSet" => vec![self.paint("<items unknown>", Style::Special)],
                "Map Iterator" | "Set Iterator" | "URLSearchParams Iterator" => self.iterator_entries(object)?,
                "URLSearchParams" => {
                    let items = url::names_and_values(self.vm, object)?;
                    self.joined_pairs(&items)?
                }
                _ => self.attributes(object)?,
            }
        };
        Ok(())
    }

    fn internal(&mut self, name: &str, value: Value) -> JsResult<String> {
        Ok(format!("[{name}]: {}", self.nested(value)?))
    }

    fn buffer_bytes(&self, buffer: Gc<ArrayBuffer>) -> String {
        if buffer.is_detached() {
            return self.paint("(detached)", Style::Special);
        }
        let bytes = buffer.bytes(self.vm);
        let mut words: Vec<_> = bytes.iter().take(self.options.max_items).map(|byte| format!("{byte:02x}")).collect();
        words.extend((bytes.len() > words.len()).then(|| more(bytes.len() - words.len(), "byte")));
        format!("{}: <{}>", self.paint("[Uint8Contents]", Style::Special), words.join(" "))
    }

    fn typed_array_fields(&mut self, array: Gc<TypedArray>) -> JsResult<Vec<String>> {
        let buffer = array.buffer(self.vm);
        let mut fields = Vec::new();
        for (name, count) in [
            ("BYTES_PER_ELEMENT", array.element_type().size()),
            ("length", array.len()),
            ("byteLength", array.byte_length()),
            ("byteOffset", array.window().offset()),
        ] {
            fields.push(self.internal(name, count.into())?);
        }
        // The elements have shown its bytes already.
        let class = if buffer.is_shared() { "SharedArrayBuffer" } else { "ArrayBuffer" };
        fields.push(format!("[buffer]: {class} {{ {} }}", self.internal("byteLength", buffer.byte_length().into())?));
        Ok(fields)
    }

    fn attributes(&mut self, object: Gc<Object>) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        for name in shown_attributes(object) {
            let key = self.vm.key(name);
            let value = object.get(self.vm, key)?;
            entries.push(format!("{name}: {}", self.nested(value)?));
        }
        Ok(entries)
    }

    fn each_nested(&mut self, items: &[Value]) -> JsResult<Vec<String>> {
        items.iter().map(|&item| self.nested(item)).collect()
    }

    /// `key => value`, for keys and values in turn.
    fn joined_pairs(&mut self, items: &[Value]) -> JsResult<Vec<String>> {
        Ok(self.each_nested(items)?.chunks(2).map(|pair| pair.join(" => ")).collect())
    }

    fn iterator_entries(&mut self, iterator: Gc<Object>) -> JsResult<Vec<String>> {
        let Some(preview) = preview_iterator(self.vm, iterator, self.options.max_items)? else { return Ok(Vec::new()) };
        let mut entries = self.each_nested(&preview.items)?;
        if preview.gives_pairs {
            let pair = |parts: &[String]| Listing { open: "[".into(), entries: parts.to_vec(), ..Listing::default() };
            entries = entries.chunks(2).map(|parts| self.arrange(pair(parts))).collect();
        }
        entries.extend((preview.left_out > 0).then(|| more(preview.left_out, "item")));
        Ok(entries)
    }

    fn collection_entries(&mut self, collection: Gc<Object>) -> JsResult<Vec<String>> {
        let (items, size) = collection_items(self.vm, collection, self.options.max_items)?;
        let mut entries =
            if class_of(collection) == "Map" { self.joined_pairs(&items)? } else { self.each_nested(&items)? };
        entries.extend((size > entries.len()).then(|| more(size - entries.len(), "item")));
        Ok(entries)
    }

    fn elements(&mut self, list: Gc<Object>, length: usize, listing: &mut Listing) -> JsResult<()> {
        let (mut index, mut all_numeric) = (0, true);
        while index < length && listing.entries.len() < self.options.max_items {
            let present = self.next_element(list, index, length)?;
            if present > index {
                let holes = format!("<{} empty item{}>", present - index, if present - index == 1 { "" } else { "s" });
                listing.entries.push(self.paint(&holes, Style::Undefined));
                (index, all_numeric) = (present, false);
                continue;
            }
            if let Some(property) = list.get_own_property(self.vm, PropertyKey::index(index as u32))? {
                all_numeric &= property.value.is_number() || property.value.is_bigint();
                listing.entries.push(self.property_value(list, property, 2)?);
            }
            index += 1;
        }
        listing.is_cut_short = index < length;
        listing.entries.extend(listing.is_cut_short.then(|| more(length - index, "item")));
        listing.columns = Some(if all_numeric { Alignment::Right } else { Alignment::Left });
        Ok(())
    }

    /// The first index from `start` on that has an element, or else `length`.
    fn next_element(&mut self, list: Gc<Object>, start: usize, length: usize) -> JsResult<usize> {
        let mut index = start;
        while let Some(candidate) = list.next_sparse_index(index as u32, false).filter(|&next| (next as usize) < length)
        {
            if list.has_own_property(self.vm, PropertyKey::index(candidate))? {
                return Ok(candidate as usize);
            }
            self.vm.poll_interrupts()?;
            index = candidate as usize + 1;
        }
        Ok(length)
    }
}
