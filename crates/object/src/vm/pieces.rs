//! Long passes over elements and text, in pieces with a poll for interrupts between them.

use std::ops::Range;

use minijs_heap::Gc;

use crate::{Chars, JsResult, JsString, Vm};

impl Vm {
    /// How many elements or code units make a piece.
    pub const PIECE_LENGTH: usize = 1 << 16;

    /// Gives `work` the parts of `range` in order. All but the last are [`Vm::PIECE_LENGTH`] long.
    #[inline]
    pub fn in_pieces(
        &mut self,
        mut range: Range<usize>,
        mut work: impl FnMut(&mut Self, Range<usize>) -> JsResult<()>,
    ) -> JsResult<()> {
        loop {
            let end = range.end.min(range.start.saturating_add(Self::PIECE_LENGTH));
            work(self, range.start..end)?;
            if end == range.end {
                return Ok(());
            }
            range.start = end;
            self.poll_interrupts()?;
        }
    }

    /// Gives `work` the parts of a text in order, never splitting a surrogate pair.
    #[inline]
    pub fn text_in_pieces(&mut self, mut text: Chars, mut work: impl FnMut(Chars)) -> JsResult<()> {
        while text.len() > Self::PIECE_LENGTH {
            let end = Self::PIECE_LENGTH - 1 + text.code_point_at(Self::PIECE_LENGTH - 1).1;
            work(text.slice(..end));
            text = text.slice(end..);
            self.poll_interrupts()?;
        }
        work(text);
        Ok(())
    }

    /// [`JsString::to_rust_string`] for a string of any length.
    pub fn rust_string(&mut self, string: Gc<JsString>) -> JsResult<String> {
        if string.len() <= Self::PIECE_LENGTH {
            return Ok(string.to_rust_string());
        }
        let (flat, mut text) = (string.flat(self), String::with_capacity(string.len()));
        self.text_in_pieces(flat.chars(), |piece| text.push_str(&piece.to_rust_string()))?;
        Ok(text)
    }
}
