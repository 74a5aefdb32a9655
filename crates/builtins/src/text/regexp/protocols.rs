//! The symbol methods of `RegExp.prototype`, for any object with an `exec`.

use minijs_object::{Args, Flat, Gc, Intrinsic, JsResult, JsString, Object, StringBuilder, Value, ValueList, Vm};

use super::direct::advance;
use super::exec::exec_object;
use super::{Receiver, iterator, last_index, receiver_object, set_last_index};
use crate::text::replacer::{Part, Replacement, parse_template};
use crate::text::string::{position_value, split_limit};

/// The text of an object's `flags`.
struct Letters(Flat);

impl Letters {
    fn of(vm: &mut Vm, object: Gc<Object>) -> JsResult<Self> {
        Ok(Self(object.get(vm, vm.names.flags)?.to_flat_string(vm)?))
    }

    fn has(&self, letter: u8) -> bool {
        self.0.chars().iter().any(|unit| unit == u16::from(letter))
    }

    fn is_unicode(&self) -> bool {
        self.has(b'u') || self.has(b'v')
    }
}

#[inline]
fn receiver_and_subject(vm: &mut Vm, args: Args) -> JsResult<(Gc<Object>, Flat)> {
    Ok((receiver_object(vm, args)?, args.get(0).to_flat_string(vm)?))
}

/// The next result of a global search and the text that it matched, with `lastIndex` moved past it if that is empty.
pub(super) fn next_global_match(
    vm: &mut Vm,
    object: Gc<Object>,
    subject: &Flat,
    is_unicode: bool,
) -> JsResult<Option<(Gc<Object>, Gc<JsString>)>> {
    let Some(result) = exec_object(vm, object, subject.string())? else { return Ok(None) };
    let text = result.get_index(vm, 0)?.to_js_string(vm)?;
    if text.is_empty() {
        let index = last_index(vm, object)?;
        set_last_index(vm, object, advance(subject.chars(), index, is_unicode))?;
    }
    Ok(Some((result, text)))
}

pub(super) fn match_(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, subject) = receiver_and_subject(vm, args)?;
    if let Some(this) = Receiver::pristine(vm, object.into()) {
        return this.match_(vm, &subject);
    }
    let flags = Letters::of(vm, object)?;
    if !flags.has(b'g') {
        return Ok(exec_object(vm, object, subject.string())?.into());
    }
    set_last_index(vm, object, 0)?;
    let matches = vm.new_array();
    while let Some((_, text)) = next_global_match(vm, object, &subject, flags.is_unicode())? {
        matches.push(vm, text.into())?;
    }
    Ok(if matches.array_length() == 0 { Value::NULL } else { matches.into() })
}

pub(super) fn match_all(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, subject) = receiver_and_subject(vm, args)?;
    if let Some(this) = Receiver::pristine(vm, object.into()) {
        return this.match_all(vm, &subject);
    }
    let constructor = object.species_constructor(vm, Intrinsic::RegExp)?;
    let flags = Letters::of(vm, object)?;
    let matcher = vm.construct(constructor, &[object.into(), flags.0.string().into()])?;
    let start = last_index(vm, object)?;
    set_last_index(vm, matcher, start)?;
    Ok(iterator::create(vm, matcher, subject.string(), flags.has(b'g'), flags.is_unicode()))
}

pub(super) fn search(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, subject) = receiver_and_subject(vm, args)?;
    if let Some(this) = Receiver::pristine(vm, object.into()) {
        return this.search(vm, &subject);
    }
    let exchange_last_index = |vm: &mut Vm, value: Value| {
        let previous = object.get(vm, vm.names.last_index)?;
        if !previous.same_value(vm, value) {
            object.set(vm, vm.names.last_index, value)?;
        }
        Ok(previous)
    };
    let previous = exchange_last_index(vm, Value::int32(0))?;
    let result = exec_object(vm, object, subject.string())?;
    exchange_last_index(vm, previous)?;
    result.map_or(Ok(Value::int32(-1)), |result| result.get(vm, vm.names.index))
}

pub(super) fn replace(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, subject) = receiver_and_subject(vm, args)?;
    let replacement = Replacement::new(vm, args.get(1))?;
    match Receiver::pristine(vm, object.into()) {
        Some(this) => this.replace(vm, &subject, replacement),
        None => replace_by_results(vm, object, &subject, replacement),
    }
}

fn replace_by_results(vm: &mut Vm, object: Gc<Object>, subject: &Flat, replacement: Replacement) -> JsResult<Value> {
    let flags = Letters::of(vm, object)?;
    let mut results = vm.new_list();
    if flags.has(b'g') {
        set_last_index(vm, object, 0)?;
        while let Some((result, _)) = next_global_match(vm, object, subject, flags.is_unicode())? {
            results.push(result);
            vm.check_allocation(size_of_val(&results[..]))?;
        }
    } else {
        let result = exec_object(vm, object, subject.string())?;
        results.extend(result);
    }
    let (chars, mut text, mut copied) = (subject.chars(), StringBuilder::new(), 0);
    for &result in results.iter() {
        let found = Found::read(vm, result, chars.len())?;
        let (start, end) = (found.start, found.end);
        let substitute = match replacement {
            Replacement::Function(function) => found.call(vm, function, subject.string())?,
            Replacement::Template(template) => found.expand(vm, template, subject)?,
        };
        // An `exec` of the program's own may give results out of order.
        if start >= copied {
            text.append(vm, chars.slice(copied..start))?;
            text.append_string(vm, substitute)?;
            text.check(vm)?;
            copied = end;
        }
    }
    text.append(vm, chars.slice(copied.min(chars.len())..))?;
    Ok(text.finish(vm)?.into())
}

/// What `replace` reads from a result of `exec`.
struct Found {
    start: usize,
    /// May lie beyond the subject.
    end: usize,
    /// A string or `undefined` for each group, from group 0.
    texts: ValueList,
    groups: Option<Value>,
}

impl Found {
    fn read(vm: &mut Vm, result: Gc<Object>, subject_length: usize) -> JsResult<Self> {
        let group_count = result.length_of_array_like(vm)?;
        let matched = result.get_index(vm, 0)?.to_js_string(vm)?;
        let start = (result.get(vm, vm.names.index)?.to_integer(vm)? as usize).min(subject_length);
        if group_count > minijs_object::MAX_ARGUMENTS as u64 {
            return Err(vm.range_error("Too many captures"));
        }
        let mut texts = vm.root(vec![matched.into()]);
        for group in 1..group_count {
            let text = result.get_index(vm, group)?.defined().map(|text| text.to_js_string(vm)).transpose()?;
            texts.push(text.map_or(Value::UNDEFINED, Value::from));
        }
        Ok(Self { start, end: start + matched.len(), texts, groups: result.get(vm, vm.names.groups)?.defined() })
    }

    fn call(mut self, vm: &mut Vm, function: Value, subject: Gc<JsString>) -> JsResult<Gc<JsString>> {
        self.texts.extend([position_value(self.start), subject.into()].into_iter().chain(self.groups));
        vm.call(function, Value::UNDEFINED, &self.texts)?.to_js_string(vm)
    }

    /// GetSubstitution.
    fn expand(self, vm: &mut Vm, template: Gc<JsString>, subject: &Flat) -> JsResult<Gc<JsString>> {
        let groups = self.groups.map(|groups| groups.to_object(vm)).transpose()?;
        let (template, subject) = (template.try_flat(vm)?, subject.chars());
        let mut text = StringBuilder::new();
        for part in parse_template(vm, template.chars(), self.texts.len(), groups.is_some())? {
            match part {
                Part::Text(range) => text.append(vm, template.chars().slice(range))?,
                Part::Before => text.append(vm, subject.slice(..self.start))?,
                Part::After => text.append(vm, subject.slice(self.end.min(subject.len())..))?,
                Part::Group(group) => {
                    self.texts[group].as_string().map_or(Ok(()), |group| text.append_string(vm, group))?;
                }
                Part::Named(name) => {
                    let key = vm.key_from_chars(template.chars().slice(name));
                    if let Some(value) = groups.expect("only a result with groups has names").get(vm, key)?.defined() {
                        let value = value.to_js_string(vm)?;
                        text.append_string(vm, value)?;
                    }
                }
            }
            text.check(vm)?;
            vm.poll_interrupts()?;
        }
        text.finish(vm)
    }
}

pub(super) fn split(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (object, subject) = receiver_and_subject(vm, args)?;
    if !args.get(1).is_object()
        && let Some(this) = Receiver::pristine(vm, object.into())
    {
        let limit = split_limit(vm, args.get(1))?;
        return this.split(vm, &subject, limit);
    }
    let constructor = object.species_constructor(vm, Intrinsic::RegExp)?;
    let flags = Letters::of(vm, object)?;
    let missing = vm.string(if flags.has(b'y') { "" } else { "y" });
    let sticky_flags = vm.concat(flags.0.string(), missing)?;
    let splitter = vm.construct(constructor, &[object.into(), sticky_flags.into()])?;
    let limit = split_limit(vm, args.get(1))?;
    split_by_results(vm, splitter, &subject, limit, flags.is_unicode()).map(Value::from)
}

fn split_by_results(
    vm: &mut Vm,
    splitter: Gc<Object>,
    subject: &Flat,
    limit: u32,
    is_unicode: bool,
) -> JsResult<Gc<Object>> {
    let (pieces, string) = (vm.new_array(), subject.string());
    if limit == 0 || string.is_empty() && exec_object(vm, splitter, string)?.is_some() {
        return Ok(pieces);
    }
    let (mut piece_start, mut start) = (0, 0);
    while start < string.len() {
        set_last_index(vm, splitter, start)?;
        let result = exec_object(vm, splitter, string)?;
        let end = if result.is_some() { last_index(vm, splitter)?.min(string.len()) } else { piece_start };
        let Some(result) = result.filter(|_| end != piece_start) else {
            start = advance(subject.chars(), start, is_unicode);
            continue;
        };
        let piece = string.substring(vm, piece_start, start);
        pieces.push(vm, piece.into())?;
        let room = u64::from(limit - pieces.array_length());
        let group_count = if room > 0 { result.length_of_array_like(vm)? } else { 0 };
        for group in 1..group_count.min(room + 1) {
            let text = result.get_index(vm, group)?;
            pieces.push(vm, text)?;
            vm.poll_interrupts()?;
        }
        if pieces.array_length() == limit {
            return Ok(pieces);
        }
        (piece_start, start) = (end, end);
    }
    let last = string.substring(vm, piece_start, string.len());
    pieces.push(vm, last.into())?;
    Ok(pieces)
}
