//! `RegExp.$1` and the other old properties that tell of the latest match. Their strings are made when asked for.

use std::ops::Range;

use minijs_object::definition::{Member, accessor};
use minijs_object::{Args, Intrinsic, JsResult, NativeFn, Value, Vm};
use minijs_regexp::Captures;

use super::State;

static MEMBERS: &[Member] = &[
    accessor("RegExp.input", input, set_input),
    accessor("RegExp.$_", input, set_input),
    view("RegExp.lastMatch", group::<0>),
    view("RegExp.$&", group::<0>),
    view("RegExp.lastParen", last_group),
    view("RegExp.$+", last_group),
    view("RegExp.leftContext", before),
    view("RegExp.$`", before),
    view("RegExp.rightContext", after),
    view("RegExp.$'", after),
    view("RegExp.$1", group::<1>),
    view("RegExp.$2", group::<2>),
    view("RegExp.$3", group::<3>),
    view("RegExp.$4", group::<4>),
    view("RegExp.$5", group::<5>),
    view("RegExp.$6", group::<6>),
    view("RegExp.$7", group::<7>),
    view("RegExp.$8", group::<8>),
    view("RegExp.$9", group::<9>),
];

/// A property that ignores assignments.
const fn view(path: &'static str, get: NativeFn) -> Member {
    accessor(path, get, |_, _| Ok(Value::UNDEFINED))
}

pub(super) fn install(vm: &mut Vm) {
    let constructor = vm.intrinsic(Intrinsic::RegExp);
    vm.add_members(constructor, MEMBERS);
}

/// The part of the latest subject that `choose` picks, given the match and the subject's length.
fn part(vm: &mut Vm, choose: impl FnOnce(Captures, usize) -> Option<Range<usize>>) -> JsResult<Value> {
    let state = State::get(vm);
    let subject = state.last_subject.get();
    let range = choose(state.matcher.borrow().latest_match(), subject.len()).unwrap_or_default();
    Ok(subject.substring(vm, range.start, range.end).into())
}

fn group<const GROUP: usize>(vm: &mut Vm, _: Args) -> JsResult<Value> {
    part(vm, |captures, _| captures.group(GROUP))
}

fn last_group(vm: &mut Vm, _: Args) -> JsResult<Value> {
    part(vm, |captures, _| captures.group((captures.group_count() - 1).max(1)))
}

fn before(vm: &mut Vm, _: Args) -> JsResult<Value> {
    part(vm, |captures, _| Some(0..captures.whole().start))
}

fn after(vm: &mut Vm, _: Args) -> JsResult<Value> {
    part(vm, |captures, length| Some(captures.whole().end..length))
}

fn input(vm: &mut Vm, _: Args) -> JsResult<Value> {
    let state = State::get(vm);
    Ok(state.assigned_input.get().unwrap_or(state.last_subject.get()).into())
}

fn set_input(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (input, state) = (args.get(0).to_js_string(vm)?, State::get(vm));
    state.assigned_input.set(state, Some(input));
    Ok(Value::UNDEFINED)
}
