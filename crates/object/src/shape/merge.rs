//! Remembers what copying all the properties of one shape into an object of another comes to.
//!
//! `{ ...defaults, ...options }` and `Object.assign` would otherwise take a transition for each property, and each of
//! those has to wait for the one before.

use std::cell::RefCell;

use minijs_heap::{Gc, Survivors};

use super::{Shape, StorePlan};
use crate::{Attributes, Kind, Object, Vm, Watchpoint};

const CACHE_BITS: u32 = 8;
const MAX_SOURCE_FIELDS: usize = 32;
/// One miss in this many makes a plan, so that a merge that is done once costs none.
const MISSES_PER_PLAN: u32 = 32;

#[derive(Clone, Copy)]
struct Merge {
    target: Gc<Shape>,
    source: Gc<Shape>,
    result: Gc<Shape>,
    /// Holds while no prototype has a say in any of the assignments.
    guard: Gc<Watchpoint>,
    /// Where each of the source's properties goes.
    positions: [u8; MAX_SOURCE_FIELDS],
}

/// It keeps nothing alive. A collision replaces the older entry.
#[derive(Default)]
pub(crate) struct MergeCache {
    entries: RefCell<Vec<Option<Merge>>>,
    misses: u32,
}

impl MergeCache {
    fn position(target: Gc<Shape>, source: Gc<Shape>) -> usize {
        ((target.id() ^ source.id().rotate_left(11)).wrapping_mul(0x9E37_79B1) >> (32 - CACHE_BITS)) as usize
    }

    pub(crate) fn sweep(&self, survivors: &Survivors) {
        for entry in self.entries.borrow_mut().iter_mut() {
            entry.take_if(|merge| {
                let has_shapes =
                    [merge.target, merge.source, merge.result].iter().all(|&shape| survivors.contains(shape));
                !has_shapes || !survivors.contains(merge.guard)
            });
        }
    }
}

impl Object {
    /// Assigns all of `source`'s properties to this object, if that is known to run no JavaScript and to do the same as
    /// defining them. Tells whether it did.
    #[inline]
    pub fn merge_from_cache(&self, vm: &mut Vm, source: Gc<Self>) -> bool {
        let shapes = (self.shape(), source.shape());
        if source.flat_length() != Some(0) {
            return false;
        }
        let entry = vm.caches.merges.entries.get_mut().get(MergeCache::position(shapes.0, shapes.1)).copied().flatten();
        let Some(merge) = entry.filter(|merge| (merge.target, merge.source) == shapes && merge.guard.is_valid()) else {
            note_miss(vm, shapes.0, shapes.1);
            return false;
        };
        self.extend_to(vm, merge.result);
        self.copy_slots_from(&source, &merge.positions[..shapes.1.count() as usize]);
        true
    }
}

#[inline(never)]
fn note_miss(vm: &mut Vm, target: Gc<Shape>, source: Gc<Shape>) {
    let is_record = |shape: Gc<Shape>| shape.kind() == Kind::Ordinary && !shape.is_dictionary();
    if !is_record(target) || !is_record(source) || source.count() as usize > MAX_SOURCE_FIELDS {
        return;
    }
    vm.caches.merges.misses += 1;
    if vm.caches.merges.misses == MISSES_PER_PLAN {
        vm.caches.merges.misses = 0;
        let merge = plan(vm, target, source);
        vm.caches.merges.entries.get_mut().resize(1 << CACHE_BITS, None);
        vm.caches.merges.entries.get_mut()[MergeCache::position(target, source)] = merge;
    }
}

fn plan(vm: &mut Vm, target: Gc<Shape>, source: Gc<Shape>) -> Option<Merge> {
    let guard = Watchpoint::new(vm);
    let mut result = target;
    let mut positions = [0; MAX_SOURCE_FIELDS];
    for (position, property) in positions.iter_mut().zip(source.properties()) {
        let is_copied =
            property.attributes.is_enumerable() && !property.attributes.is_accessor() && !property.key.is_symbol();
        let is_plain_there = target.lookup(property.key).is_none_or(|own| own.attributes == Attributes::DEFAULT);
        if !is_copied
            || !is_plain_there
            || !target.prototype().is_none_or(|prototype| prototype.has_room_for_watchpoints())
        {
            return None;
        }
        match result.plan_store(vm, property.key)? {
            StorePlan::Field { .. } => {}
            StorePlan::Add { shape, watchpoint, .. } => {
                if let Some(watchpoint) = watchpoint {
                    watchpoint.add_dependent(guard);
                }
                result = shape;
            }
            _ => return None,
        }
        let index = result.lookup(property.key)?.index;
        result.field(index)?.widen_field_to(vm, super::FieldType::Any);
        *position = index.try_into().ok()?;
    }
    Some(Merge { target, source, result, guard, positions })
}
