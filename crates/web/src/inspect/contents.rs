//! The entries that come before an object's properties: elements, and what built-in classes keep inside.

use super::Inspector;
use super::layout::{Alignment, Listing};
use super::primitive::{Style, more};
use crate::support::{class_of, collection_items};
use minijs_object::{ArrayBuffer, DataView, Gc, JsResult, Kind, Object, PropertyKey, TypedArray, Value};
use minijs_runtime::Promise;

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
            _ => self.list_length(object).is_some_and(|length| length > 0),
        })
    }

    pub(super) fn contents(&mut self, object: Gc<Object>, listing: &mut Listing) -> JsResult<()> {
        if let Some(length) = self.list_length(object) {
            return self.elements(object, length, listing);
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
                _ => Vec::new(),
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

    fn collection_entries(&mut self, collection: Gc<Object>) -> JsResult<Vec<String>> {
        let (items, size) = collection_items(self.vm, collection, self.options.max_items)?;
        let texts = items.iter().map(|&item| self.nested(item)).collect::<JsResult<Vec<_>>>()?;
        let width = if class_of(collection) == "Map" { 2 } else { 1 };
        let mut entries: Vec<_> = texts.chunks(width).map(|entry| entry.join(" => ")).collect();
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
                listing.entries.push(self.property_value(property)?);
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
