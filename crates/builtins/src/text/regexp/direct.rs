//! `match`, `matchAll`, `replace`, `search` and `split` for a pristine regular expression.

use minijs_object::{Chars, Flat, Gc, JsResult, Object, Value, Vm};
use minijs_regexp::Flags;

use super::short_list::group_text;
use super::{Found, Pattern, PatternCell, Receiver, State, instantiate, iterator};
use crate::text::replacer::{Replacement, Replacer};
use crate::text::string::{USUAL_PIECES, position_value, split_limit};

/// AdvanceStringIndex.
#[inline]
pub(super) fn advance(subject: Chars, index: usize, is_unicode: bool) -> usize {
    index + if is_unicode && index < subject.len() { subject.code_point_at(index).1 } else { 1 }
}

/// A pristine regular expression and a string, for a method whose other argument runs no code when it is converted.
pub(crate) struct Direct {
    regexp: Receiver,
    subject: Flat,
}

impl Direct {
    #[inline(always)]
    pub fn new(vm: &mut Vm, regexp: Value, subject: Value, argument: Value) -> JsResult<Option<Self>> {
        if !argument.is_object()
            && let Some(subject) = subject.as_string()
            && let Some(regexp) = Receiver::pristine(vm, regexp)
        {
            return Ok(Some(Self { regexp, subject: subject.try_flat(vm)? }));
        }
        Ok(None)
    }

    pub fn match_(&self, vm: &mut Vm) -> JsResult<Value> {
        self.regexp.match_(vm, &self.subject)
    }

    pub fn match_all(&self, vm: &mut Vm) -> JsResult<Value> {
        self.regexp.match_all(vm, &self.subject)
    }

    #[inline]
    pub fn replace(&self, vm: &mut Vm, replacement: Replacement) -> JsResult<Value> {
        self.regexp.replace(vm, &self.subject, replacement)
    }

    pub fn search(&self, vm: &mut Vm) -> JsResult<Value> {
        self.regexp.search(vm, &self.subject)
    }

    pub fn split(&self, vm: &mut Vm, limit: Value) -> JsResult<Value> {
        let limit = split_limit(vm, limit)?;
        self.regexp.split(vm, &self.subject, limit)
    }
}

impl Receiver {
    /// Visits each match of a global search. The specification finds them all before it calls a replacer function, and
    /// the only trace of that is a `lastIndex` that is zero by the first call.
    #[inline]
    fn for_each_match(
        self,
        vm: &mut Vm,
        pattern: PatternCell,
        subject: &Flat,
        mut visit: impl FnMut(&mut Vm, Found) -> JsResult<()>,
    ) -> JsResult<()> {
        self.set_last_index(vm, 0)?;
        let mut start = 0;
        while let Some(positions) = State::search(&self.state, vm, &pattern, subject, start)? {
            let whole = positions.captures().whole();
            start = if whole.is_empty() {
                advance(subject.chars(), whole.end, pattern.flags().is_unicode())
            } else {
                whole.end
            };
            visit(vm, positions)?;
        }
        Ok(())
    }

    pub(super) fn match_(self, vm: &mut Vm, subject: &Flat) -> JsResult<Value> {
        if !self.pattern().flags().contains(Flags::GLOBAL) {
            return Ok(self.exec(vm, subject.string())?.into());
        }
        let mut matches: Option<Gc<Object>> = None;
        self.for_each_match(vm, self.pattern(), subject, |vm, positions| {
            let text = group_text(vm, subject.string(), positions.captures(), 0);
            matches.get_or_insert_with(|| vm.new_array()).push(vm, text)?;
            vm.poll_interrupts()
        })?;
        Ok(matches.into())
    }

    pub(super) fn match_all(self, vm: &mut Vm, subject: &Flat) -> JsResult<Value> {
        let flags = self.pattern().flags();
        let copy = instantiate(vm, self.pattern());
        let copy = Receiver::new(vm, copy).expect("it was just made");
        let start = self.last_index(vm)?;
        copy.set_last_index(vm, start)?;
        Ok(iterator::create(vm, copy.object(), subject.string(), flags.contains(Flags::GLOBAL), flags.is_unicode()))
    }

    pub(super) fn replace(self, vm: &mut Vm, subject: &Flat, replacement: Replacement) -> JsResult<Value> {
        let pattern = self.pattern();
        let mut replacer = Replacer::new(subject, replacement, Some(&pattern));
        if pattern.flags().contains(Flags::GLOBAL) {
            self.for_each_match(vm, pattern, subject, |vm, positions| replacer.replace(vm, positions))?;
        } else if let Some(positions) = self.match_once(vm, subject)? {
            replacer.replace(vm, positions)?;
        }
        replacer.finish(vm)
    }

    pub(super) fn search(self, vm: &mut Vm, subject: &Flat) -> JsResult<Value> {
        let found = State::search(&self.state, vm, &self.pattern(), subject, 0)?;
        Ok(found.map_or(Value::int32(-1), |positions| position_value(positions.captures().whole().start)))
    }

    pub(super) fn split(self, vm: &mut Vm, subject: &Flat, limit: u32) -> JsResult<Value> {
        let (mut pattern, string) = (self.pattern(), subject.string());
        // One search stands for a sticky match at each position in turn.
        if pattern.flags().contains(Flags::STICKY) {
            pattern = Pattern::get(vm, pattern.source, pattern.flags() - Flags::STICKY)?;
        }
        let pieces = vm.new_array_with_capacity(USUAL_PIECES)?;
        if limit == 0 || string.is_empty() && State::search(&self.state, vm, &pattern, subject, 0)?.is_some() {
            return Ok(pieces.into());
        }
        let (mut piece_start, mut start) = (0, 0);
        while start < string.len()
            && let Some(positions) = State::search(&self.state, vm, &pattern, subject, start)?
        {
            let captures = positions.captures();
            let whole = captures.whole();
            if whole.start == string.len() {
                break;
            }
            if whole.end == piece_start {
                start = advance(subject.chars(), start, pattern.flags().is_unicode());
                continue;
            }
            for group in 0..captures.group_count() {
                let piece = match group {
                    0 => string.substring(vm, piece_start, whole.start).into(),
                    _ => group_text(vm, string, captures, group),
                };
                pieces.push(vm, piece)?;
                if pieces.array_length() == limit {
                    return Ok(pieces.into());
                }
            }
            (piece_start, start) = (whole.end, whole.end);
            vm.poll_interrupts()?;
        }
        let last = string.substring(vm, piece_start, string.len());
        pieces.push(vm, last.into())?;
        Ok(pieces.into())
    }
}
