//! The compression behind `node:zlib`.
//!
//! A script feeds a codec a chunk, and then pulls output into buffers of its own until one comes back not full. So a
//! small input that grows hugely is never all in memory.

use crate::bindings::Exports;
use minijs::{Context, Error, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status, Strategy};

/// The first byte of a gzip file.
const GZIP_MAGIC: u8 = 0x1f;

enum Direction {
    Deflate(Deflate),
    Inflate(Inflate),
}

struct Codec {
    direction: Direction,
    /// In zlib's convention: negative for no header, 16 more for gzip's, and 32 more for either header.
    window_bits: i32,
    dictionary: Vec<u8>,
    input: Vec<u8>,
    /// How much of `input` has been used.
    position: usize,
    /// Whether the data began as a gzip file does, and so may have more members after the first.
    is_gzip: Option<bool>,
    has_ended: bool,
}

type Handle = RefCell<Codec>;

pub(super) fn create(cx: &mut Context) -> Result<Value> {
    let mut zlib = Exports::new(cx)?;
    zlib.function("newDeflate", new_deflate)?;
    zlib.function("newInflate", |cx: &mut Context, window_bits: i32, dictionary: Value| {
        new_codec(cx, Direction::Inflate(new_inflate(window_bits)), window_bits, &dictionary)
    })?;
    zlib.function("feed", |cx: &mut Context, handle: Rc<Handle>, chunk: Value| -> Result<()> {
        handle.borrow_mut().feed(chunk.bytes(cx)?);
        Ok(())
    })?;
    zlib.function("pull", |cx: &mut Context, handle: Rc<Handle>, output: Value, flush: i32| -> Result<usize> {
        handle.borrow_mut().pull(output.bytes(cx)?, DeflateFlush::try_from(flush).unwrap_or(DeflateFlush::NoFlush))
    })?;
    zlib.function("unread", |handle: Rc<Handle>| handle.borrow().unread().len())?;
    zlib.function("setLevel", |handle: Rc<Handle>, level: i32| match &mut handle.borrow_mut().direction {
        Direction::Deflate(deflate) => deflate.set_level(level).is_ok(),
        Direction::Inflate(_) => true,
    })?;
    zlib.function("crc32", |cx: &mut Context, data: Value, start: u32| {
        data.bytes(cx).map(|bytes| zlib_rs::crc32::crc32(start, bytes))
    })?;
    Ok(zlib.object)
}

/// The script has checked the ranges of the settings, outside which zlib-rs panics.
fn new_deflate(
    cx: &mut Context,
    window_bits: i32,
    dictionary: Value,
    level: i32,
    mem_level: i32,
    strategy: i32,
) -> Result<Value> {
    let strategy = Strategy::try_from(strategy).unwrap_or_default();
    let config = DeflateConfig { level, window_bits, mem_level, strategy, ..DeflateConfig::default() };
    new_codec(cx, Direction::Deflate(Deflate::new_with_config(config)), window_bits, &dictionary)
}

fn new_inflate(window_bits: i32) -> Inflate {
    Inflate::new(window_bits >= 0, window_bits.unsigned_abs() as u8)
}

fn new_codec(cx: &mut Context, mut direction: Direction, window_bits: i32, dictionary: &Value) -> Result<Value> {
    let dictionary = dictionary.bytes(cx)?.to_vec();
    // Data with a header asks for its dictionary itself, and gzip has none.
    let is_set = match &mut direction {
        _ if dictionary.is_empty() => true,
        Direction::Deflate(deflate) => window_bits > 15 || deflate.set_dictionary(&dictionary).is_ok(),
        Direction::Inflate(inflate) => window_bits >= 0 || inflate.set_dictionary(&dictionary).is_ok(),
    };
    if !is_set {
        return Err(failure("Z_STREAM_ERROR", "Failed to set dictionary"));
    }
    let codec =
        Codec { direction, window_bits, dictionary, input: Vec::new(), position: 0, is_gzip: None, has_ended: false };
    cx.new_host_object(&Value::UNDEFINED, Handle::new(codec))
}

fn failure(code: &'static str, message: &str) -> Error {
    Error::new(message).with_code(code)
}

impl Codec {
    fn feed(&mut self, chunk: &[u8]) {
        self.input.clear();
        self.input.extend_from_slice(chunk);
        self.position = 0;
        if self.is_gzip.is_none() {
            self.is_gzip = chunk.first().map(|&first| first == GZIP_MAGIC && self.window_bits > 15);
        }
    }

    fn unread(&self) -> &[u8] {
        &self.input[self.position..]
    }

    /// Gives how much of `output` it filled.
    fn pull(&mut self, output: &mut [u8], flush: DeflateFlush) -> Result<usize> {
        let mut filled = 0;
        while filled < output.len() && (!self.has_ended || self.start_next_member()) {
            let position = self.position;
            let written = self.step(&mut output[filled..], flush)?;
            filled += written;
            if self.has_ended {
                continue;
            }
            if filled < output.len() && (self.unread().is_empty() || (written == 0 && self.position == position)) {
                if flush == DeflateFlush::Finish {
                    return Err(failure("Z_BUF_ERROR", "unexpected end of file"));
                }
                break;
            }
        }
        Ok(filled)
    }

    /// Gzip files can be joined end to end. Zeros after the last are padding.
    fn start_next_member(&mut self) -> bool {
        let follows = self.is_gzip == Some(true) && self.unread().first().is_some_and(|&byte| byte != 0);
        if follows && let Direction::Inflate(inflate) = &mut self.direction {
            *inflate = new_inflate(self.window_bits);
            self.has_ended = false;
        }
        !self.has_ended
    }

    /// One call of zlib. Gives how much it wrote.
    fn step(&mut self, output: &mut [u8], flush: DeflateFlush) -> Result<usize> {
        let input = &self.input[self.position..];
        let (read_before, written_before) = self.direction.totals();
        let status = match &mut self.direction {
            Direction::Deflate(deflate) => {
                deflate.compress(input, output, flush).map_err(|error| failure("Z_STREAM_ERROR", error.as_str()))?
            }
            Direction::Inflate(inflate) => match inflate.decompress(input, output, InflateFlush::NoFlush) {
                Ok(status) => status,
                Err(InflateError::NeedDict { .. }) if self.dictionary.is_empty() => {
                    return Err(failure("Z_NEED_DICT", "Missing dictionary"));
                }
                Err(InflateError::NeedDict { .. }) => {
                    inflate.set_dictionary(&self.dictionary).map_err(|_| failure("Z_NEED_DICT", "Bad dictionary"))?;
                    Status::Ok
                }
                Err(error) => return Err(failure("Z_DATA_ERROR", inflate.error_message().unwrap_or(error.as_str()))),
            },
        };
        let (read, written) = self.direction.totals();
        self.position += (read - read_before) as usize;
        self.has_ended = status == Status::StreamEnd;
        Ok((written - written_before) as usize)
    }
}

impl Direction {
    /// How many bytes have been read, and how many written.
    fn totals(&self) -> (u64, u64) {
        match self {
            Direction::Deflate(deflate) => (deflate.total_in(), deflate.total_out()),
            Direction::Inflate(inflate) => (inflate.total_in(), inflate.total_out()),
        }
    }
}
