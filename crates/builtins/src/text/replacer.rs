//! Builds the result of a `replace`, for string patterns and regular expressions alike.

use std::ops::{Deref, Range};

use minijs_object::{Chars, Flat, Gc, JsResult, JsString, StringBuilder, Value, Vm};
use minijs_regexp::Captures;
use smallvec::SmallVec;

use super::regexp::{Pattern, ShortList};
use super::string::position_value;

/// Most results fit in this many characters, and so are built with one allocation.
const INITIAL_CAPACITY: usize = 256;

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
    parts: SmallVec<[Part; 3]>,
    /// From the start of the first match to the end of the latest.
    covered: Option<Range<usize>>,
    /// What stands for that part of the subject.
    middle: StringBuilder,
}

impl<'a> Replacer<'a> {
    #[inline]
    pub fn new(subject: &'a Flat, replacement: Replacement, pattern: Option<&'a Pattern>) -> Self {
        Self { subject, replacement, pattern, parts: SmallVec::new(), covered: None, middle: StringBuilder::new() }
    }

    /// Replaces the match with these [`Captures::positions`], which it lets go of before it runs any JavaScript.
    pub fn replace(&mut self, vm: &mut Vm, positions: impl Deref<Target = [u32]>) -> JsResult<()> {
        let captures = Captures::from_positions(&positions);
        let (whole, is_first) = (captures.whole(), self.covered.is_none());
        if is_first && !matches!(self.replacement, Replacement::Template(template) if template.is_empty()) {
            self.middle = StringBuilder::with_capacity(INITIAL_CAPACITY);
        }
        let covered = self.covered.get_or_insert(whole.start..whole.start);
        if covered.end < whole.start {
            self.middle.append(vm, self.subject.chars().slice(covered.end..whole.start))?;
        }
        covered.end = whole.end;
        match self.replacement {
            Replacement::Template(template) => {
                let template = template.try_flat(vm)?;
                if is_first {
                    let has_names = self.pattern.is_some_and(Pattern::has_names);
                    self.parts = parse_template(vm, template.chars(), captures.group_count(), has_names)?;
                }
                self.expand(vm, template.chars(), captures)?;
            }
            Replacement::Function(function) => {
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
                self.middle.append_string(vm, substitute)?;
            }
        }
        self.middle.check(vm)?;
        vm.poll_interrupts()
    }

    #[inline]
    fn expand(&mut self, vm: &mut Vm, template: Chars, captures: Captures) -> JsResult<()> {
        let subject = self.subject.chars();
        let group = |group: usize| captures.group(group).map(|range| subject.slice(range));
        for part in &self.parts {
            let piece = match part {
                Part::Text(range) => Some(template.slice(range.clone())),
                Part::Before => Some(subject.slice(..captures.whole().start)),
                Part::After => Some(subject.slice(captures.whole().end..)),
                Part::Group(number) => group(*number),
                Part::Named(name) => {
                    let mut names = self.pattern.iter().flat_map(|pattern| pattern.regex.names());
                    let named = names.find(|named| template.slice(name.clone()) == named.name.as_str());
                    named.and_then(|named| named.groups.iter().find_map(|&number| group(number as usize)))
                }
            };
            piece.map_or(Ok(()), |piece| self.middle.append(vm, piece))?;
            vm.poll_interrupts()?;
        }
        Ok(())
    }

    #[inline]
    pub fn finish(self, vm: &mut Vm) -> JsResult<Value> {
        let (subject, chars) = (self.subject.string(), self.subject.chars());
        Ok(match self.covered {
            None => subject,
            Some(covered) if self.middle.is_empty() && covered.start == 0 => {
                subject.substring(vm, covered.end, chars.len())
            }
            Some(covered) if self.middle.is_empty() && covered.end == chars.len() => {
                subject.substring(vm, 0, covered.start)
            }
            Some(covered) => {
                vm.string_from_parts(&[chars.slice(..covered.start), self.middle.chars(), chars.slice(covered.end..)])?
            }
        }
        .into())
    }
}
