//! `Array` and its iterator.
//!
//! Each method is written for any array-like, over [`ArrayLike`]. Where a dense array allows a shortcut, the method
//! takes it after converting its arguments, since that can run code that changes the array.

mod access;
mod construct;
mod copy;
mod from_async;
mod iterator;
mod join;
mod merge_sort;
mod mutate;
mod quick_sort;
mod search;
mod sort;
mod visit;

use minijs_object::definition::{intrinsic, method, species};
use minijs_object::{Attributes, BuiltinId, Definition, Intrinsic, Native, Value, VisitMethod, Vm};

pub(crate) use self::access::ArrayLike;
pub(crate) use self::construct::Mapper;
pub(crate) use self::copy::range_arguments;
pub(crate) use self::iterator::{Yields, new_array_iterator};
pub(crate) use self::join::{Conversion, join_elements};
pub(crate) use self::mutate::copy_within_arguments;
pub(crate) use self::quick_sort::{Sortable, quick_sort, swap_with_mirror};
pub(crate) use self::search::{NOT_FOUND, element_at, find_element, index_from_either_end, search_range};
pub(crate) use self::sort::{comparator_argument, sort_by_comparator};
pub(crate) use self::visit::{Direction, Visit, reduce_elements};

pub(crate) static DEFINITIONS: &[&Definition] = &[&ARRAY, &VALUES, &TO_STRING, &iterator::ARRAY_ITERATOR];

static ARRAY: Definition = Definition::class(
    Intrinsic::Array,
    Intrinsic::ArrayPrototype,
    &Native::constructor("Array", 1, construct::construct).known_as(BuiltinId::Array),
)
.statics(&[
    method("Array.isArray", 1, |vm, args| args.get(0).is_array(vm).map(Value::from)).known_as(BuiltinId::ArrayIsArray),
    method("Array.from", 1, construct::from),
    method("Array.fromAsync", 1, from_async::from_async),
    method("Array.of", 0, construct::of),
    species("Array[Symbol.species]"),
])
.members(&[
    method("Array.prototype.at", 1, search::at).known_as(BuiltinId::ArrayAt),
    method("Array.prototype.concat", 1, copy::concat),
    method("Array.prototype.copyWithin", 2, mutate::copy_within),
    method("Array.prototype.fill", 1, mutate::fill),
    method("Array.prototype.find", 1, |vm, args| Ok(search::find(vm, args, Direction::Forward)?.1))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::Find)),
    method("Array.prototype.findIndex", 1, |vm, args| Ok(search::find(vm, args, Direction::Forward)?.0))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::FindIndex)),
    method("Array.prototype.findLast", 1, |vm, args| Ok(search::find(vm, args, Direction::Backward)?.1))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::FindLast)),
    method("Array.prototype.findLastIndex", 1, |vm, args| Ok(search::find(vm, args, Direction::Backward)?.0))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::FindLastIndex)),
    method("Array.prototype.lastIndexOf", 1, |vm, args| search::index_of(vm, args, Direction::Backward)),
    method("Array.prototype.pop", 0, mutate::pop).known_as(BuiltinId::ArrayPop),
    method("Array.prototype.push", 1, mutate::push).known_as(BuiltinId::ArrayPush),
    method("Array.prototype.reverse", 0, mutate::reverse),
    method("Array.prototype.shift", 0, mutate::shift),
    method("Array.prototype.unshift", 1, mutate::unshift),
    method("Array.prototype.slice", 2, copy::slice).known_as(BuiltinId::ArraySlice).with_query(copy::slice_query),
    method("Array.prototype.sort", 1, sort::sort),
    method("Array.prototype.splice", 2, mutate::splice),
    method("Array.prototype.includes", 1, search::includes).with_query(search::includes_query),
    method("Array.prototype.indexOf", 1, |vm, args| search::index_of(vm, args, Direction::Forward))
        .with_query(search::index_of_query),
    method("Array.prototype.join", 1, join::join).with_query(join::join_query),
    method("Array.prototype.keys", 0, |vm, args| iterator::iterate(vm, args, Yields::Keys)),
    method("Array.prototype.entries", 0, |vm, args| iterator::iterate(vm, args, Yields::Entries)),
    intrinsic("values", Intrinsic::ArrayPrototypeValues),
    method("Array.prototype.forEach", 1, visit::for_each).known_as(BuiltinId::ArrayVisit(VisitMethod::ForEach)),
    method("Array.prototype.filter", 1, visit::filter).known_as(BuiltinId::ArrayVisit(VisitMethod::Filter)),
    method("Array.prototype.flat", 0, copy::flat),
    method("Array.prototype.flatMap", 1, copy::flat_map),
    method("Array.prototype.map", 1, visit::map).known_as(BuiltinId::ArrayVisit(VisitMethod::Map)),
    method("Array.prototype.every", 1, |vm, args| Ok((!visit::any_gives(vm, args, false)?).into()))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::Every)),
    method("Array.prototype.some", 1, |vm, args| Ok(visit::any_gives(vm, args, true)?.into()))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::Some)),
    method("Array.prototype.reduce", 1, |vm, args| visit::reduce(vm, args, Direction::Forward))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::Reduce)),
    method("Array.prototype.reduceRight", 1, |vm, args| visit::reduce(vm, args, Direction::Backward))
        .known_as(BuiltinId::ArrayVisit(VisitMethod::ReduceRight)),
    method("Array.prototype.toReversed", 0, copy::to_reversed),
    method("Array.prototype.toSorted", 1, sort::to_sorted),
    method("Array.prototype.toSpliced", 2, copy::to_spliced),
    method("Array.prototype.with", 2, copy::with),
    method("Array.prototype.toLocaleString", 0, join::to_locale_string),
    intrinsic("toString", Intrinsic::ArrayPrototypeToString),
    intrinsic("[Symbol.iterator]", Intrinsic::ArrayPrototypeValues),
])
.made_by(Vm::new_array_with_prototype)
.finish(add_unscopables);

static VALUES: Definition = Definition::function(
    Intrinsic::ArrayPrototypeValues,
    &Native::function("Array.prototype.values", 0, |vm, args| iterator::iterate(vm, args, Yields::Values)),
);

static TO_STRING: Definition = Definition::function(
    Intrinsic::ArrayPrototypeToString,
    &Native::function("Array.prototype.toString", 0, join::to_string),
);

fn add_unscopables(vm: &mut Vm) {
    const NAMES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                         toReversed toSorted toSpliced values";
    let unscopables = vm.new_dictionary_object(None, NAMES.split(' ').count());
    for name in NAMES.split(' ') {
        let key = vm.key(name);
        unscopables.add(vm, key, Value::TRUE, Attributes::DEFAULT);
    }
    let prototype = vm.intrinsic(Intrinsic::ArrayPrototype);
    prototype.add(vm, vm.symbols.unscopables, unscopables.into(), Attributes::CONFIGURABLE);
}
