//! Builds the result of a `replace`, for string patterns and regular expressions alike.

use std::ops::{Deref, Range};

use minijs_object::{Chars, Flat, Gc, JsResult, JsString, StringBuilder, Value, Vm};
use minijs_regexp::Captures;
use smallvec::SmallVec;

use super::regexp::{Pattern, ShortList};
use super::string::position_value;

/// The text between the first and last match starts with room for the rest of the subject, within these bounds.
const INITIAL_CAPACITY: Range<usize> = 128..16 << 10;
/// A longer template is not worth a search for `$` that cannot be interrupted.
const MAX_PLAIN_LENGTH: usize = 1 << 12;

/// What a match is replaced by.
#[derive(Clone, Copy)]
pub(super) enum Replacement {
    Function(Value),
    Template(Gc<JsString>),
}

impl Replacement {
    #[inline]
    pub fn new(vm: &mut Vm, value: Value) -> JsResult<Self> {
        Ok(if value.is_callable() { Self::Function(value) } else { Self::Template(value.to_js_string(vm)?) })
    }
}

/// A piece of a template. The ranges are of the template's own text.
pub(super) enum Part {
    Text(Range<usize>),
    Before,
    After,
    /// Group 0 is the whole match.
    Group(usize),
    Named(Range<usize>),
}

/// The pieces of a template, as GetSubstitution reads it. `group_count` counts group 0.
pub(super) fn parse_template(
    vm: &mut Vm,
    template: Chars,
    group_count: usize,
    has_names: bool,
) -> JsResult<SmallVec<[Part; 3]>> {
    let at = |index| template.get(index).and_then(|unit| u8::try_from(unit).ok());
    let digit = |index| at(index).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
    let mut parts = SmallVec::new();
    let (mut text_start, mut index, mut may_name) = (0, 0, has_names);
    while index < template.len() {
        vm.poll_interrupts()?;
        let reference = match (at(index), at(index + 1)) {
            (Some(b'$'), Some(b'$')) => Some((Part::Text(index..index + 1), 2)),
            (Some(b'$'), Some(b'&')) => Some((Part::Group(0), 2)),
            (Some(b'$'), Some(b'`')) => Some((Part::Before, 2)),
            (Some(b'$'), Some(b'\'')) => Some((Part::After, 2)),
            (Some(b'$'), Some(b'<')) if may_name => {
                let end = (index + 2..template.len()).find(|&end| at(end) == Some(b'>'));
                may_name = end.is_some();
                end.map(|end| (Part::Named(index + 2..end), end + 1 - index))
            }
            (Some(b'$'), _) => digit(index + 1).and_then(|first| {
                let two_digits =
                    digit(index + 2).map(|second| 10 * first + second).filter(|&group| group < group_count);
                let (group, length) = two_digits.map_or((first, 2), |group| (group, 3));
                (1..group_count).contains(&group).then_some((Part::Group(group), length))
            }),
            _ => None,
        };
        let Some((part, length)) = reference else {
            index += 1;
            continue;
        };
        parts.extend((text_start < index).then_some(Part::Text(text_start..index)));
        parts.push(part);
        index += length;
        text_start = index;
    }
    parts.extend((text_start < index).then_some(Part::Text(text_start..index)));
    Ok(parts)
}

/// Takes the matches in a string from left to right. Most searches find none, so it does nothing until the first.
pub(super) struct Replacer<'a> {
    subject: &'a Flat,
    replacement: Replacement,
    pattern: Option<&'a Pattern>,
    /// The template, if it is known to refer to nothing.
    plain: Option<Flat>,
    /// From the start of the first match to the end of the latest.
    covered: Option<Range<usize>>,
    /// One match with a plain template needs none.
    work: Option<Work>,
    /// Nor do deletions that leave only this one piece between them, as in trimming.
    spared: Range<usize>,
}

struct Work {
    parts: SmallVec<[Part; 3]>,
    /// What stands for the covered part of the subject.
    middle: StringBuilder,
}

impl<'a> Replacer<'a> {
    #[inline(always)]
    pub fn new(subject: &'a Flat, replacement: Replacement, pattern: Option<&'a Pattern>) -> Self {
        Self { subject, replacement, pattern, plain: None, covered: None, work: None, spared: 0..0 }
    }

    /// Replaces the match with these [`Captures::positions`], which it lets go of before it runs any JavaScript.
    #[inline(never)]
    pub fn replace(&mut self, vm: &mut Vm, positions: impl Deref<Target = [u32]>) -> JsResult<()> {
        let captures = Captures::from_positions(&positions);
        let whole = captures.whole();
        if self.covered.is_none() {
            self.plain = plain_template(vm, self.replacement)?;
            if self.plain.is_some() {
                self.covered = Some(whole);
                return Ok(());
            }
        }
        let covered = self.covered.get_or_insert(whole.start..whole.start);
        let between = covered.end..whole.start;
        covered.end = whole.end;
        if self.work.is_none() && self.plain.as_ref().is_some_and(|plain| plain.chars().is_empty()) {
            if between.is_empty() {
                return vm.poll_interrupts();
            }
            if self.spared.is_empty() {
                self.spared = between;
                return Ok(());
            }
        }
        let work = match &mut self.work {
            Some(work) => work,
            None => {
                let work = self.start_work(vm, captures, between.start)?;
                self.work.insert(work)
            }
        };
        if !between.is_empty() {
            work.middle.append(vm, self.subject.chars().slice(between))?;
        }
        match (&self.plain, self.replacement) {
            (Some(plain), _) => work.middle.push_chars(plain.chars()),
            (None, Replacement::Template(template)) => {
                let template = template.try_flat(vm)?;
                work.expand(vm, template.chars(), self.subject.chars(), captures, self.pattern)?;
            }
            (None, Replacement::Function(function)) => {
                let subject = self.subject.string();
                let mut argv = ShortList::new();
                argv.extend(vm, [function, Value::UNDEFINED]);
                argv.push_groups(vm, subject, captures);
                argv.extend(vm, [position_value(whole.start), subject.into()]);
                if let Some(pattern) = self.pattern.filter(|pattern| pattern.has_names()) {
                    let groups = pattern.groups_object(vm, &argv[2..]);
                    argv.extend(vm, [groups]);
                }
                drop(positions);
                let substitute = vm.call_argv(&argv)?.to_js_string(vm)?;
                work.middle.append_string(vm, substitute)?;
            }
        }
        work.middle.check(vm)?;
        vm.poll_interrupts()
    }

    /// `copied` is how much of the subject has been dealt with.
    fn start_work(&self, vm: &mut Vm, captures: Captures, copied: usize) -> JsResult<Work> {
        let rest = self.subject.chars().len() - copied;
        let mut middle = StringBuilder::with_capacity((rest + INITIAL_CAPACITY.start).min(INITIAL_CAPACITY.end));
        let mut parts = SmallVec::new();
        if let Some(plain) = &self.plain {
            // It stands for the first match.
            middle.push_chars(plain.chars());
            middle.append(vm, self.subject.chars().slice(self.spared.clone()))?;
        } else if let Replacement::Template(template) = self.replacement {
            let template = template.try_flat(vm)?;
            let has_names = self.pattern.is_some_and(Pattern::has_names);
            parts = parse_template(vm, template.chars(), captures.group_count(), has_names)?;
        }
        Ok(Work { parts, middle })
    }

    #[inline(always)]
    pub fn finish(&self, vm: &mut Vm) -> JsResult<Value> {
        match &self.covered {
            None => Ok(self.subject.string().into()),
            Some(covered) => self.join(vm, covered.clone()).map(Value::from),
        }
    }

    fn join(&self, vm: &mut Vm, covered: Range<usize>) -> JsResult<Gc<JsString>> {
        let subject = self.subject.string();
        let chars = self.subject.chars();
        let middle = match &self.work {
            Some(work) => work.middle.chars(),
            None if !self.spared.is_empty() && covered == (0..chars.len()) => {
                return Ok(subject.substring(vm, self.spared.start, self.spared.end));
            }
            None if !self.spared.is_empty() => chars.slice(self.spared.clone()),
            None => self.plain.as_ref().expect("any other replacement takes work").chars(),
        };
        if middle.is_empty() && covered.start == 0 {
            return Ok(subject.substring(vm, covered.end, chars.len()));
        }
        if middle.is_empty() && covered.end == chars.len() {
            return Ok(subject.substring(vm, 0, covered.start));
        }
        vm.string_from_parts(&[chars.slice(..covered.start), middle, chars.slice(covered.end..)])
    }
}

/// The text of a short template that has no `$`.
#[inline]
fn plain_template(vm: &mut Vm, replacement: Replacement) -> JsResult<Option<Flat>> {
    match replacement {
        Replacement::Template(template) if template.len() <= MAX_PLAIN_LENGTH => {
            let template = template.try_flat(vm)?;
            let refers = template.chars().iter().any(|unit| unit == u16::from(b'$'));
            Ok(if refers { None } else { Some(template) })
        }
        _ => Ok(None),
    }
}

impl Work {
    #[inline]
    fn expand(
        &mut self,
        vm: &mut Vm,
        template: Chars,
        subject: Chars,
        captures: Captures,
        pattern: Option<&Pattern>,
    ) -> JsResult<()> {
        let group = |group: usize| captures.group(group).map(|range| subject.slice(range));
        for part in &self.parts {
            let piece = match part {
                Part::Text(range) => Some(template.slice(range.clone())),
                Part::Before => Some(subject.slice(..captures.whole().start)),
                Part::After => Some(subject.slice(captures.whole().end..)),
                Part::Group(number) => group(*number),
                Part::Named(name) => {
                    let mut names = pattern.iter().flat_map(|pattern| pattern.regex.names());
                    let named = names.find(|named| template.slice(name.clone()) == named.name.as_str());
                    named.and_then(|named| named.groups.iter().find_map(|&number| group(number as usize)))
                }
            };
            if let Some(piece) = piece {
                self.middle.append(vm, piece)?;
            }
            vm.poll_interrupts()?;
        }
        Ok(())
    }
}
