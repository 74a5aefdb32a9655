//! A proxy's internal methods, each of which holds its trap's answer to what the target has fixed.

use minijs_heap::Gc;

use super::{Proxy, Trap};
use crate::{Exotic, JsResult, KeyList, Kind, Object, Property, PropertyDescriptor, PropertyKey, Value, Vm};

impl Exotic for Proxy {
    fn object(&self) -> &Object {
        &self.object
    }

    fn get_prototype_of(&self, vm: &mut Vm) -> JsResult<Option<Gc<Object>>> {
        let trap = self.trap_named(vm, "getPrototypeOf")?;
        if trap.function.is_none() {
            return trap.target.get_prototype_of(vm);
        }
        let result = trap.call(vm, &[])?;
        if !result.is_object() && !result.is_null() {
            return Err(trap.violation(vm, "trap returned neither object nor null"));
        }
        if !trap.may_have_prototype(vm, result.as_object())? {
            let problem = "proxy target is non-extensible but the trap did not return its actual prototype";
            return Err(trap.violation(vm, problem));
        }
        Ok(result.as_object())
    }

    fn set_prototype_of(&self, vm: &mut Vm, prototype: Option<Gc<Object>>) -> JsResult<bool> {
        let trap = self.trap_named(vm, "setPrototypeOf")?;
        if trap.function.is_none() {
            return trap.target.set_prototype_of(vm, prototype);
        }
        let done = trap.call(vm, &[prototype.map_or(Value::NULL, Value::from)])?.to_boolean();
        if done && !trap.may_have_prototype(vm, prototype)? {
            let problem = "trap returned truish for setting a new prototype on the non-extensible proxy target";
            return Err(trap.violation(vm, problem));
        }
        Ok(done)
    }

    fn is_extensible(&self, vm: &mut Vm) -> JsResult<bool> {
        let trap = self.trap_named(vm, "isExtensible")?;
        if trap.function.is_none() {
            return trap.target.is_extensible(vm);
        }
        let claimed = trap.call(vm, &[])?.to_boolean();
        let actual = trap.target.is_extensible(vm)?;
        if claimed != actual {
            let problem = format!("trap result does not reflect extensibility of proxy target (which is '{actual}')");
            return Err(trap.violation(vm, problem));
        }
        Ok(actual)
    }

    fn prevent_extensions(&self, vm: &mut Vm) -> JsResult<bool> {
        let trap = self.trap_named(vm, "preventExtensions")?;
        if trap.function.is_none() {
            return trap.target.prevent_extensions(vm);
        }
        let done = trap.call(vm, &[])?.to_boolean();
        if done && trap.target.is_extensible(vm)? {
            return Err(trap.violation(vm, "trap returned truish but the proxy target is extensible"));
        }
        Ok(done)
    }

    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        let trap = self.trap_named(vm, "getOwnPropertyDescriptor")?;
        if trap.function.is_none() {
            return trap.target.get_own_property(vm, key);
        }
        let result = trap.call_with_key(vm, key, &[])?;
        if result.is_undefined() {
            return trap.check_absent(vm, key, "undefined").map(|()| None);
        }
        if !result.is_object() {
            return Err(trap.violation(vm, format!("trap returned neither object nor undefined for property '{key}'")));
        }
        let actual = trap.target.get_own_property(vm, key)?;
        let extensible = trap.target.is_extensible(vm)?;
        let claimed = PropertyDescriptor::from_value(vm, result)?.apply(vm, None);
        trap.check_descriptor(vm, key, &claimed.into(), actual, extensible)?;
        Ok(Some(claimed))
    }

    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let trap = self.trap_named(vm, "defineProperty")?;
        if trap.function.is_none() {
            return trap.target.define_own_property(vm, key, descriptor);
        }
        let described = descriptor.to_value(vm);
        let done = trap.call_with_key(vm, key, &[described])?.to_boolean();
        if done {
            let actual = trap.target.get_own_property(vm, key)?;
            let extensible = trap.target.is_extensible(vm)?;
            trap.check_descriptor(vm, key, descriptor, actual, extensible)?;
        }
        Ok(done)
    }

    fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let trap = self.trap(vm, vm.names.has)?;
        if trap.function.is_none() {
            return trap.target.has_property(vm, key);
        }
        let found = trap.call_with_key(vm, key, &[])?.to_boolean();
        if !found {
            trap.check_absent(vm, key, "falsish")?;
        }
        Ok(found)
    }

    fn get(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        let trap = self.trap(vm, vm.names.get)?;
        if trap.function.is_none() {
            return trap.target.get_with_receiver(vm, key, receiver);
        }
        let value = trap.call_with_key(vm, key, &[receiver])?;
        let Some(fixed) = trap.fixed_property(vm, key)? else { return Ok(value) };
        let problem = match fixed.as_accessor() {
            Some(pair) if pair.getter.is_undefined() && !value.is_undefined() => format!(
                "property '{key}' is a non-configurable accessor property on the proxy target and does not have a \
                 getter function, but the trap did not return 'undefined' (got '{}')",
                value.describe()
            ),
            None if !value.same_value(vm, fixed.value) => format!(
                "property '{key}' is a read-only and non-configurable data property on the proxy target but the proxy \
                 did not return its actual value (expected '{}' but got '{}')",
                fixed.value.describe(),
                value.describe()
            ),
            _ => return Ok(value),
        };
        Err(trap.violation(vm, problem))
    }

    fn set(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let trap = self.trap(vm, vm.names.set)?;
        if trap.function.is_none() {
            return trap.target.set_with_receiver(vm, key, value, receiver);
        }
        if !trap.call_with_key(vm, key, &[value, receiver])?.to_boolean() {
            return Ok(false);
        }
        let Some(fixed) = trap.fixed_property(vm, key)? else { return Ok(true) };
        let what = match fixed.as_accessor() {
            Some(pair) if pair.setter.is_undefined() => "accessor property without a setter",
            None if !value.same_value(vm, fixed.value) => "data property with a different value",
            _ => return Ok(true),
        };
        let problem = format!(
            "trap returned truish for property '{key}' which exists in the proxy target as a non-configurable and \
             non-writable {what}"
        );
        Err(trap.violation(vm, problem))
    }

    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let trap = self.trap_named(vm, "deleteProperty")?;
        if trap.function.is_none() {
            return trap.target.delete(vm, key);
        }
        let done = trap.call_with_key(vm, key, &[])?.to_boolean();
        if done {
            trap.check_absent(vm, key, "truish")?;
        }
        Ok(done)
    }

    fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        let trap = self.trap_named(vm, "ownKeys")?;
        if trap.function.is_none() { trap.target.own_keys(vm) } else { trap.own_keys(vm) }
    }
}

impl Trap {
    fn may_have_prototype(&self, vm: &mut Vm, prototype: Option<Gc<Object>>) -> JsResult<bool> {
        Ok(self.target.is_extensible(vm)? || self.target.get_prototype_of(vm)? == prototype)
    }

    /// The target's own property, if it can never change.
    fn fixed_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        if self.target.kind() == Kind::Ordinary && self.target.shape().has_only_plain_fields() && !key.is_index() {
            return Ok(None);
        }
        let own = self.target.get_own_property(vm, key)?;
        Ok(own.filter(|own| !own.attributes.is_configurable() && !own.attributes.is_writable()))
    }

    /// Checks that the trap, by giving `answer`, may say that there is no such property.
    fn check_absent(&self, vm: &mut Vm, key: PropertyKey, answer: &str) -> JsResult<()> {
        let reason = match self.target.get_own_property(vm, key)? {
            Some(own) if !own.attributes.is_configurable() => "is non-configurable in the proxy target",
            Some(_) if !self.target.is_extensible(vm)? => "exists in the non-extensible proxy target",
            _ => return Ok(()),
        };
        Err(self.violation(vm, format!("trap returned {answer} for property '{key}' which {reason}")))
    }

    /// Checks that the trap may say that a property is as `claimed`, given the target's `actual` one.
    fn check_descriptor(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        claimed: &PropertyDescriptor,
        actual: Option<Property>,
        extensible: bool,
    ) -> JsResult<()> {
        let fixed = actual.map(|own| own.attributes).filter(|attributes| !attributes.is_configurable());
        let problem = if !claimed.is_compatible(vm, extensible, actual) {
            format!("trap reported a descriptor for property '{key}' that is incompatible with the proxy target")
        } else if claimed.configurable == Some(false) && fixed.is_none() {
            format!(
                "trap reported non-configurability for property '{key}' which is either non-existent or configurable \
                 in the proxy target"
            )
        } else if claimed.writable == Some(false) && fixed.is_some_and(|attributes| attributes.is_writable()) {
            format!(
                "trap reported non-writability for property '{key}' which is non-configurable and writable in the \
                 proxy target"
            )
        } else {
            return Ok(());
        };
        Err(self.violation(vm, problem))
    }
}
