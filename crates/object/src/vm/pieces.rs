//! Long passes over elements and text, in pieces with a poll for interrupts between them.

use std::cmp::Ordering;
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

    /// Gives `work` the parts of `0..count`, from the last if `backwards`.
    #[inline]
    pub fn in_pieces_from(
        &mut self,
        count: usize,
        backwards: bool,
        mut work: impl FnMut(&mut Self, Range<usize>),
    ) -> JsResult<()> {
        self.in_pieces(0..count, |vm, piece| {
            work(vm, if backwards { count - piece.end..count - piece.start } else { piece });
            Ok(())
        })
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

    /// Whether `holds` for every part of a text.
    #[inline]
    pub fn all_pieces(&mut self, text: Chars, holds: impl Fn(Chars) -> bool) -> JsResult<bool> {
        let mut all = true;
        self.text_in_pieces(text, |piece| all = all && holds(piece)).map(|()| all)
    }

    /// The end of the run of units from `start` on for which `holds`.
    #[inline]
    pub fn end_of_run(&mut self, text: Chars, mut start: usize, holds: impl Fn(char) -> bool) -> JsResult<usize> {
        while text.get(start).and_then(|unit| char::from_u32(unit.into())).is_some_and(&holds) {
            start += 1;
            self.poll_interrupts()?;
        }
        Ok(start)
    }

    /// Orders two texts by their code units.
    #[inline]
    pub fn compare_texts(&mut self, mut left: Chars, mut right: Chars) -> JsResult<Ordering> {
        const END: usize = Vm::PIECE_LENGTH;
        while left.len().min(right.len()) > END && left.slice(..END) == right.slice(..END) {
            (left, right) = (left.slice(END..), right.slice(END..));
            self.poll_interrupts()?;
        }
        Ok(left.cmp(&right))
    }

    /// Appends what `convert` makes of each item, where it makes anything.
    #[inline]
    pub fn extend_in_pieces<T, U>(
        &mut self,
        list: &mut Vec<U>,
        items: &[T],
        mut convert: impl FnMut(&T) -> Option<U>,
    ) -> JsResult<()> {
        list.reserve(items.len());
        self.in_pieces(0..items.len(), |_, piece| {
            list.extend(items[piece].iter().filter_map(&mut convert));
            Ok(())
        })
    }

    /// [`JsString::to_rust_string`] for a string of any length.
    pub fn rust_string(&mut self, string: Gc<JsString>) -> JsResult<String> {
        if string.len() <= Self::PIECE_LENGTH {
            return Ok(string.to_rust_string());
        }
        let (flat, mut text) = (string.try_flat(self)?, String::with_capacity(string.len()));
        self.text_in_pieces(flat.chars(), |piece| text.push_str(&piece.to_rust_string()))?;
        Ok(text)
    }
}
