//! Modules that have no source text: JSON, and those that the host makes from values.

use std::cell::RefCell;

use minijs_heap::{Gc, Owner};
use minijs_object::{Boxed, JsResult, Object, PropertyCell, PropertyKey, Value, Vm, payload};

use super::{Export, Module};

/// How a module of the host's gets its exports.
pub(super) struct Initializer {
    /// Returns an object with a property for each of them.
    function: Gc<Object>,
    exports: RefCell<Vec<(PropertyKey, Gc<PropertyCell>)>>,
}

payload!(Initializer, "ModuleInitializer", { function, exports });

impl Module {
    /// A module whose only export is `value`, as its default.
    pub(super) fn with_default_export(vm: &mut Vm, name: &str, value: Value) -> Gc<Self> {
        let module = Self::new(vm, name);
        let cell = PropertyCell::new(vm, value, true);
        module.add_export(vm.names.default, Export::Local(cell));
        module
    }

    /// A module of the running realm whose exports are `undefined` until it is evaluated. That calls `function`, and
    /// takes each export from the property of that name of the result.
    pub fn synthetic(vm: &mut Vm, name: &str, exports: &[String], function: Gc<Object>) -> Gc<Self> {
        let module = Self::new(vm, name);
        let initializer = Boxed::new(vm, Initializer { function, exports: RefCell::default() });
        module.initializer.set(&*module, Some(initializer));
        for export in exports {
            let key = vm.key(export);
            if module.exports.borrow().contains_key(&key) {
                continue;
            }
            let cell = PropertyCell::new(vm, Value::UNDEFINED, false);
            module.add_export(key, Export::Local(cell));
            initializer.exports.borrow_mut().push((key, cell));
            initializer.barrier();
        }
        module
    }

    /// Evaluates a synthetic module.
    pub(super) fn initialize(&self, vm: &mut Vm) -> JsResult<()> {
        let Some(initializer) = self.initializer.get() else { return Ok(()) };
        self.initializer.set(self, None);
        let exports = vm.root(initializer.exports.take());
        let values = vm.call(initializer.function.into(), Value::UNDEFINED, &[])?;
        for &(key, cell) in exports.iter() {
            let value = values.get(vm, key)?;
            cell.set(vm, value);
        }
        Ok(())
    }
}
