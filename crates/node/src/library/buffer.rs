//! The loops behind `node:buffer`: encoding, comparing and searching.

use super::encoding::{Encoding, Text};
use crate::bindings::Exports;
use memchr::memmem;
use minijs::{Context, Result, Value};
use std::cmp::Ordering;

pub(super) fn create(cx: &mut Context) -> Result<Value> {
    let mut buffer = Exports::new(cx)?;
    buffer.function("utf8Length", |text: String| text.len())?;
    buffer.function("encode", |cx: &mut Context, text: Value, encoding: Encoding| {
        let bytes = encoding.encode(cx, &text)?;
        cx.new_array_buffer(&bytes)
    })?;
    buffer.function("write", write)?;
    buffer.function("decode", decode)?;
    buffer.function("compare", compare)?;
    buffer.function("find", find)?;
    buffer.function("isUtf8", |cx: &mut Context, view: Value| view.bytes(cx).map(|all| str::from_utf8(all).is_ok()))?;
    buffer.function("isAscii", |cx: &mut Context, view: Value| view.bytes(cx).map(|all| all.is_ascii()))?;
    Ok(buffer.object)
}

/// The part of a range that exists. A buffer can shrink after a script has checked its length.
fn within(bytes: &mut [u8], start: usize, end: usize) -> &mut [u8] {
    let end = end.min(bytes.len());
    &mut bytes[start.min(end)..end]
}

fn write(cx: &mut Context, view: Value, text: Value, start: usize, end: usize, encoding: Encoding) -> Result<usize> {
    let encoded = encoding.encode(cx, &text)?;
    let target = within(view.bytes(cx)?, start, end);
    let length = encoding.fitting(&encoded, target.len());
    target[..length].copy_from_slice(&encoded[..length]);
    Ok(length)
}

fn decode(cx: &mut Context, view: Value, start: usize, end: usize, encoding: Encoding) -> Result<Text> {
    Ok(encoding.decode(within(view.bytes(cx)?, start, end)))
}

/// Only one buffer can be borrowed at a time, so the left one is copied, a block at a time.
fn compare(cx: &mut Context, left: Value, right: Value) -> Result<i32> {
    const BLOCK: usize = 16 * 1024;
    let mut block = Vec::new();
    let mut start = 0;
    loop {
        block.clear();
        block.extend_from_slice(within(left.bytes(cx)?, start, start + BLOCK));
        let order = block.as_slice().cmp(within(right.bytes(cx)?, start, start + BLOCK));
        if order != Ordering::Equal || block.len() < BLOCK {
            return Ok(order as i32);
        }
        start += BLOCK;
    }
}

/// The start of the nearest match at or after `from`, or at or before it; -1 if there is none.
fn find(cx: &mut Context, view: Value, needle: Value, from: usize, is_forward: bool) -> Result<isize> {
    let needle = needle.bytes(cx)?.to_vec();
    let bytes = view.bytes(cx)?;
    let found = if is_forward {
        memmem::find(within(bytes, from, usize::MAX), &needle).map(|index| from + index)
    } else {
        memmem::rfind(within(bytes, 0, from + needle.len()), &needle)
    };
    Ok(found.map_or(-1, |index| index as isize))
}
