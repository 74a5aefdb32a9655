//! One match: `exec`, `test`, and the array that describes it.

use minijs_object::{Args, Attributes, Flat, Gc, JsResult, JsString, Object, Pristine, Value, Vm};
use minijs_regexp::{Captures, Flags};

use super::{Found, Pattern, Receiver, ShortList, State, receiver_object};
use crate::text::string::position_value;

impl Receiver {
    /// RegExpBuiltinExec, as far as the positions of the match: see [`State::search`].
    #[inline(always)]
    pub(super) fn match_once(&self, vm: &mut Vm, subject: &Flat) -> JsResult<Option<Found<'_>>> {
        let last_index = self.last_index(vm)?;
        let pattern = self.pattern();
        let resumes = pattern.flags().intersects(Flags::GLOBAL | Flags::STICKY);
        let found = State::search(&self.state, vm, &pattern, subject, if resumes { last_index } else { 0 })?;
        if resumes {
            // `lastIndex` is a data property, so this runs no JavaScript.
            self.set_last_index(vm, found.as_ref().map_or(0, |found| found.captures().whole().end))?;
        }
        Ok(found)
    }

    /// RegExpBuiltinExec.
    #[inline(always)]
    pub(super) fn exec(self, vm: &mut Vm, subject: Gc<JsString>) -> JsResult<Option<Gc<Object>>> {
        let flat = subject.try_flat(vm)?;
        let Some(found) = self.match_once(vm, &flat)? else { return Ok(None) };
        Ok(Some(self.describe_match(vm, subject, found.captures())))
    }

    #[inline(never)]
    fn describe_match(self, vm: &mut Vm, subject: Gc<JsString>, captures: Captures) -> Gc<Object> {
        let fields = [position_value(captures.whole().start), subject.into(), Value::UNDEFINED];
        let count = u16::try_from(captures.group_count()).expect("the parser bounds the groups");
        let result = vm.array_with_fields(self.state.result_shape, fields, count);
        for group in 0..count.into() {
            if let Some(range) = captures.group(group) {
                let text = subject.substring(vm, range.start, range.end);
                result.overwrite_any_element(group, text.into());
            }
        }
        let pattern = self.pattern();
        if pattern.has_names() {
            add_groups(vm, &pattern, result);
        }
        if pattern.flags().contains(Flags::HAS_INDICES) {
            let indices = indices(vm, &pattern, captures);
            result.add(vm, vm.names.indices, indices, Attributes::DEFAULT);
        }
        result
    }
}

#[inline(never)]
fn add_groups(vm: &mut Vm, pattern: &Pattern, result: Gc<Object>) {
    const GROUPS_SLOT: u32 = 2;
    let mut texts = ShortList::new();
    for group in 0..result.array_length() {
        texts.extend(vm, result.fast_element(group).map_or([Value::UNDEFINED], |text| [text]));
    }
    let groups = pattern.groups_object(vm, &texts);
    result.set_unwatched_slot(vm, GROUPS_SLOT, groups);
}

/// MakeMatchIndicesIndexPairArray.
#[inline(never)]
fn indices(vm: &mut Vm, pattern: &Pattern, captures: Captures) -> Value {
    let mut pairs = ShortList::new();
    for group in 0..captures.group_count() {
        let pair = captures.group(group).map(|range| vm.array_from(&[range.start, range.end].map(position_value)));
        pairs.extend(vm, [pair.map_or(Value::UNDEFINED, Value::from)]);
    }
    let (array, groups) = (vm.array_from(&pairs), pattern.groups_object(vm, &pairs));
    array.add(vm, vm.names.groups, groups, Attributes::DEFAULT);
    array.into()
}

/// RegExpExec.
pub(super) fn exec_object(vm: &mut Vm, object: Gc<Object>, subject: Gc<JsString>) -> JsResult<Option<Gc<Object>>> {
    vm.poll_interrupts()?;
    let receiver = Receiver::new(vm, object.into());
    let has_original = receiver.is_some_and(Receiver::has_initial_shape) && vm.is_pristine(Pristine::RegExpExec);
    if !has_original && let Some(exec) = object.get(vm, vm.names.exec)?.as_callable() {
        let result = vm.call(exec.into(), object.into(), &[subject.into()])?;
        if !result.is_object() && !result.is_null() {
            return Err(vm.type_error("RegExp exec method returned something other than an Object or null"));
        }
        return Ok(result.as_object());
    }
    receiver.ok_or_else(|| vm.incompatible_receiver("RegExp.prototype.exec", object.into()))?.exec(vm, subject)
}

pub(super) fn exec(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let this = Receiver::new(vm, args.this()).ok_or_else(|| args.incompatible_receiver(vm))?;
    let subject = args.get(0).to_js_string(vm)?;
    Ok(this.exec(vm, subject)?.into())
}

pub(super) fn test(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let object = receiver_object(vm, args)?;
    let subject = args.get(0).to_flat_string(vm)?;
    Ok(match Receiver::new(vm, object.into()).filter(|this| this.has_initial_shape()) {
        Some(this) if vm.is_pristine(Pristine::RegExpExec) => this.match_once(vm, &subject)?.is_some(),
        _ => exec_object(vm, object, subject.string())?.is_some(),
    }
    .into())
}

impl Receiver {
    /// The operands of a shortcut, if no step of a match could run JavaScript.
    #[inline(always)]
    fn for_shortcut(vm: &mut Vm, this: Value, subject: Value) -> Option<(Self, Gc<JsString>)> {
        let regexp = this.payload::<super::RegExp>()?;
        let this = Self { regexp, state: State::of_running_realm(vm, &regexp.pattern.get())? };
        if !this.has_initial_shape() || !this.object().slot(0).is_int32() {
            return None;
        }
        Some((this, subject.as_string()?))
    }
}

pub(super) extern "C" fn exec_shortcut(vm: &mut Vm, this: Value, subject: Value, _: Value) -> Value {
    let Some((this, subject)) = Receiver::for_shortcut(vm, this, subject) else { return Value::HOLE };
    // Adding the properties for these could fire a watchpoint.
    if this.pattern().has_names() || this.pattern().flags().contains(Flags::HAS_INDICES) {
        return Value::HOLE;
    }
    let result = vm.contain_panic(|vm| this.exec(vm, subject));
    vm.answer_or_hole(result.map(Value::from))
}

pub(super) extern "C" fn test_shortcut(vm: &mut Vm, this: Value, subject: Value, _: Value) -> Value {
    let operands = Receiver::for_shortcut(vm, this, subject).filter(|_| vm.is_known_pristine(Pristine::RegExpExec));
    let Some((this, subject)) = operands else { return Value::HOLE };
    let result = vm.contain_panic(|vm| {
        let subject = subject.try_flat(vm)?;
        Ok(this.match_once(vm, &subject)?.is_some().into())
    });
    vm.answer_or_hole(result)
}
