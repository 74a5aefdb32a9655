//! The accesses that built-in functions make, through the caches that megamorphic sites share.
//!
//! Looking for `then`, `toJSON` or `Symbol.toPrimitive`, or adding a property, otherwise searches every prototype.

use super::Object;
use crate::{Action, Handler, PropertyKey, Value, Vm};

impl Object {
    /// The value of a data property on the chain, or `undefined` for none, if the cache knows.
    #[inline(always)]
    pub fn get_from_cache(&self, vm: &mut Vm, key: PropertyKey) -> Option<Value> {
        match vm.caches.load.find(self.shape_id(), key).filter(Handler::is_valid) {
            // SAFETY: the handler was found under the object's shape.
            Some(handler) => unsafe { handler.try_load(self.gc()) },
            None => {
                if vm.caches.load.samples_miss() {
                    self.cache_load(vm, key);
                }
                None
            }
        }
    }

    /// Assigns to a data property if the cache knows how, and tells whether it did.
    #[inline(always)]
    pub(super) fn set_from_cache(&self, vm: &mut Vm, key: PropertyKey, value: Value) -> bool {
        let Some(handler) = vm.caches.store.find(self.shape_id(), key).filter(Handler::is_valid) else {
            if vm.caches.store.samples_miss() {
                self.cache_store(vm, key);
            }
            return false;
        };
        if handler.action == Action::GrowAndAddField {
            return handler.target.downcast().map(|shape| self.add_by_transition(vm, shape, value)).is_some();
        }
        // SAFETY: the handler was found under the object's shape.
        unsafe { handler.try_store(self.gc(), value) }.is_some()
    }

    /// A dictionary would change its shape for the cache, and a lazy function might for the plan.
    fn is_worth_caching(&self, key: PropertyKey) -> bool {
        let shape = self.shape();
        let is_settled = !shape.is_dictionary() && (!shape.is_lazy() || key.is_symbol());
        is_settled && !key.is_index() && !self.kind().is_exotic() && self.may_plan_for_computed(key)
    }

    #[cold]
    pub(crate) fn cache_load(&self, vm: &mut Vm, key: PropertyKey) {
        if self.is_worth_caching(key) {
            let plan = self.plan_load(vm, key);
            vm.caches.load.insert(key, Handler::for_load(self.shape_id(), plan, key, self.value()));
        }
    }

    #[cold]
    fn cache_store(&self, vm: &mut Vm, key: PropertyKey) {
        if self.is_worth_caching(key) {
            let plan = self.plan_store(vm, key);
            vm.share_store_handler(key, Handler::for_store(self.gc(), plan, key));
        }
    }
}
