//! `Set` and its iterator.

use minijs_object::definition::{alias, method, next_method, species, to_string_tag};
use minijs_object::shortcut::always;
use minijs_object::{
    Args, BuiltinId, Definition, Intrinsic, JsResult, Native, OrderedTable, Value, Vm, query_getter, query_method,
    quick_step, shortcut,
};

use super::ordered::{Mapped, Ordered};
use super::{Items, construct, set_algebra};
use crate::array::Yields;

pub type Set = Ordered<()>;

pub static SET: Definition = Definition::class(
    Intrinsic::Set,
    Intrinsic::SetPrototype,
    &Native::constructor("Set", 0, |vm, args| {
        construct::<OrderedTable<()>>(vm, args, Intrinsic::SetPrototype, Items::Values)
    })
    .with_construct(new_empty),
)
.statics(&[species("Set[Symbol.species]")])
.members(&[
    query_method!("Set.prototype.has", 1, always, Set::has_method),
    method("Set.prototype.add", 1, add).with_command(shortcut!(always, add)).known_as(BuiltinId::SetAdd),
    method("Set.prototype.delete", 1, Set::delete_method).with_command(shortcut!(always, Set::delete_method)),
    method("Set.prototype.clear", 0, Set::clear_method),
    query_method!("Set.prototype.entries", 0, always, |vm, args| Set::iterate(vm, args, Yields::Entries)),
    method("Set.prototype.forEach", 1, Set::for_each_method),
    query_getter!("Set.prototype.size", Set::size_getter),
    query_method!("Set.prototype.values", 0, always, |vm, args| Set::iterate(vm, args, Yields::Values)),
    alias("keys", "values"),
    method("Set.prototype.union", 1, set_algebra::union),
    method("Set.prototype.intersection", 1, set_algebra::intersection),
    method("Set.prototype.difference", 1, set_algebra::difference),
    method("Set.prototype.symmetricDifference", 1, set_algebra::symmetric_difference),
    method("Set.prototype.isSubsetOf", 1, set_algebra::is_subset_of),
    method("Set.prototype.isSupersetOf", 1, set_algebra::is_superset_of),
    method("Set.prototype.isDisjointFrom", 1, set_algebra::is_disjoint_from),
    to_string_tag("Set"),
    alias("[Symbol.iterator]", "values"),
]);

pub static SET_ITERATOR: Definition =
    Definition::object(Intrinsic::SetIteratorPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        next_method(<()>::NEXT, Set::next_method, Set::step)
            .with_quick_step(quick_step!(Set::quick_step))
            .known_as(<()>::NEXT_ID),
        to_string_tag("Set Iterator"),
    ]);

#[inline(always)]
fn add(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Set::this(vm, args)?.insert(vm, args.get(0), ())?;
    Ok(args.this())
}

extern "C" fn new_empty(vm: &mut Vm, _: Value, _: Value, _: Value) -> Value {
    Set::new(vm, Intrinsic::SetPrototype).value()
}
