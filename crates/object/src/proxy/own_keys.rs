//! The `ownKeys` trap, whose list has to account for the keys that the target has fixed.

use rustc_hash::FxHashSet;

use super::Trap;
use crate::{JsResult, KeyList, Object, PropertyKey, Value, Vm};

impl Trap {
    pub(super) fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        let result = self.call(vm, &[])?;
        let keys = keys_from_array_like(vm, result)?;
        let mut listed = FxHashSet::default();
        if let Some(repeated) = keys.iter().find(|&&key| !listed.insert(key)) {
            return Err(self.violation(vm, format!("trap returned duplicate entries: '{repeated}'")));
        }
        let extensible = self.target.is_extensible(vm)?;
        let actual = self.target.own_keys(vm)?;
        // Every key is looked up before any is complained of, since the target may be a proxy that sees the lookups.
        let mut missing = None;
        for &key in actual.iter() {
            let is_fixed = self.target.get_own_property(vm, key)?.is_some_and(|own| !own.attributes.is_configurable());
            if !listed.remove(&key) && (is_fixed || !extensible) {
                missing = missing.or(Some(key));
            }
        }
        if let Some(key) = missing {
            return Err(self.violation(vm, format!("trap result did not include '{key}'")));
        }
        if !extensible && !listed.is_empty() {
            return Err(self.violation(vm, "trap returned extra keys but proxy target is non-extensible"));
        }
        Ok(keys)
    }
}

/// CreateListFromArrayLike, for strings and symbols only.
fn keys_from_array_like(vm: &mut Vm, value: Value) -> JsResult<KeyList> {
    let list = value.as_object().ok_or_else(|| vm.type_error("CreateListFromArrayLike called on non-object"))?;
    let length = list.length_of_array_like(vm)?;
    if length > Object::MAX_DENSE_LENGTH as u64 {
        return Err(vm.invalid_array_length());
    }
    vm.check_allocation(length as usize * size_of::<PropertyKey>())?;
    let mut keys = vm.new_list();
    for index in 0..length as u32 {
        let item = list.get(vm, PropertyKey::index(index))?;
        if !item.is_string() && !item.is_symbol() {
            return Err(vm.type_error(format!("{} is not a valid property name", item.describe())));
        }
        let key = item.to_property_key(vm)?;
        keys.push(key);
        vm.poll_interrupts()?;
    }
    Ok(keys)
}
