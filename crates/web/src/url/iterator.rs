//! The iterators of `URLSearchParams`, which see the changes that are made while they run.

use std::cell::Cell;

use minijs_object::definition::{Member, next_method, to_string_tag};
use minijs_object::{Args, Attributes, Gc, Instance, Intrinsic, JsResult, Object, Value, Vm, payload};

use super::search_params::SearchParams;

const NEXT: &str = "URLSearchParams Iterator.prototype.next";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Yields {
    Keys,
    Values,
    Entries,
}

#[derive(Clone)]
struct PairIterator {
    params: Gc<Instance<SearchParams>>,
    index: Cell<usize>,
    yields: Yields,
}
payload!(PairIterator, "URLSearchParams Iterator", { params });

/// A realm's prototype for them.
struct Prototype(Gc<Object>);
payload!(Prototype, "URLSearchParamsIteratorPrototype", { 0 });

static MEMBERS: [Member; 2] = [
    next_method(NEXT, |vm, args| step(vm, args.this()).map(|item| vm.step_result(item)), step)
        .with(Attributes::DEFAULT),
    to_string_tag("URLSearchParams Iterator"),
];

fn new_iterator(vm: &mut Vm, iterator: PairIterator) -> Value {
    let prototype = vm.realm().extension_with(vm, |vm| {
        let parent = vm.intrinsic(Intrinsic::IteratorPrototype);
        let prototype = vm.new_object_with_prototype(Some(parent));
        vm.add_members(prototype, &MEMBERS);
        Prototype(prototype)
    });
    vm.new_payload(prototype.0, iterator).to_value()
}

pub(super) fn iterate(vm: &mut Vm, args: Args, yields: Yields) -> JsResult<Value> {
    let params = args.this_payload(vm)?;
    Ok(new_iterator(vm, PairIterator { params, index: Cell::new(0), yields }))
}

/// If `object` is such an iterator, another that will give the same, and whether that is pairs.
pub(crate) fn copy_of_iterator(vm: &mut Vm, object: Value) -> Option<(Value, bool)> {
    let iterator = object.payload::<PairIterator>()?;
    Some((new_iterator(vm, PairIterator::clone(&iterator)), iterator.yields == Yields::Entries))
}

pub(crate) fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = this.this_payload::<PairIterator>(vm, NEXT)?;
    let Some([name, value]) = iterator.params.entry(vm, iterator.index.get())? else { return Ok(None) };
    iterator.index.update(|index| index + 1);
    Ok(Some(match iterator.yields {
        Yields::Keys => name,
        Yields::Values => value,
        Yields::Entries => vm.array_from(&[name, value]).into(),
    }))
}
