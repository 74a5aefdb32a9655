//! The global object, whose slots hold cells, and the script-level lexical bindings in front of it.

use minijs_heap::Gc;

use super::{Intrinsic, Realm};
use crate::property_cell::LazyValue;
use crate::{
    Attributes, JsResult, Kind, Object, Property, PropertyCell, PropertyDescriptor, PropertyKey, Value, Vm, Watchpoint,
};

/// Where a global name is kept, if that is a cell.
#[derive(Clone, Copy)]
pub enum GlobalBinding {
    /// A script's `let`, `const` or `class`. The hole means that it is not initialized yet.
    Lexical(Gc<PropertyCell>),
    /// An own data property of the global object. The hole means that the name must be looked up again.
    Property(Gc<PropertyCell>),
}

impl Realm {
    pub(super) fn create_globals(&self, vm: &mut Vm) {
        let prototype = vm.intrinsic(Intrinsic::ObjectPrototype);
        let global = vm.new_dictionary_of_kind(Some(prototype), Kind::Global, 2 * Intrinsic::GLOBALS.len());
        self.global_object.set(self, Some(global));
        self.lexicals.set(self, Some(vm.new_dictionary_object(None, 0)));
        let definitions = vm.library().definitions();
        for &(id, name) in Intrinsic::GLOBALS.iter().filter(|&&(id, _)| definitions.get(id).is_some()) {
            let key = vm.key(name);
            self.add_lazy_global(vm, key, Attributes::HIDDEN, LazyValue::Intrinsic(id));
        }
        for (name, value, attributes) in [
            ("Infinity", Value::number(f64::INFINITY), Attributes::NONE),
            ("NaN", Value::NAN, Attributes::NONE),
            ("undefined", Value::UNDEFINED, Attributes::NONE),
            ("globalThis", global.into(), Attributes::HIDDEN),
        ] {
            let key = vm.key(name);
            global.add(vm, key, value, attributes);
        }
    }

    fn add_lazy_global(&self, vm: &mut Vm, key: PropertyKey, attributes: Attributes, value: LazyValue) {
        let global = self.global_object();
        global.add(vm, key, Value::HOLE, attributes);
        let cell = global.raw_global_cell(global.shape().lookup(key).expect("it has just been added").index);
        cell.pending.set(Some((self.gc(), value)));
        cell.erase().barrier();
    }

    fn lexicals(&self) -> Gc<Object> {
        self.lexicals.get().expect("a realm is made with its lexicals")
    }

    /// The cell of a script's `let`, `const` or `class`.
    pub fn lexical(&self, name: PropertyKey) -> Option<Gc<PropertyCell>> {
        let lexicals = self.lexicals();
        lexicals.slot(lexicals.shape().lookup(name)?.index).downcast()
    }

    /// The names of the scripts' lexical bindings.
    pub fn lexical_names(&self) -> impl Iterator<Item = PropertyKey> + use<> {
        self.lexicals().shape().properties().map(|property| property.key)
    }

    /// Makes an uninitialized lexical binding. It shadows a global property, and replaces an earlier binding, as one
    /// that the REPL declares again does: whatever refers to the cell of either then finds the hole in it.
    pub fn declare_lexical(&self, vm: &mut Vm, name: PropertyKey, is_constant: bool) -> Gc<PropertyCell> {
        let (global, lexicals) = (self.global_object(), self.lexicals());
        if let Some(own) = global.shape().lookup(name) {
            let property = global.read_own(vm, own);
            global.replace_global_cell(vm, own.index, property);
        }
        if let Some(earlier) = self.lexical(name) {
            earlier.retire(vm);
        }
        let cell = PropertyCell::new(vm, Value::HOLE, is_constant);
        lexicals.set_private(vm, name, cell.into());
        cell
    }

    /// Watchpoints that hold while a global name refers to nothing, if it does now.
    pub fn watch_missing_global(&self, vm: &mut Vm, name: PropertyKey) -> Option<[Gc<Watchpoint>; 2]> {
        let mut watch = |scope: Gc<Object>| match scope.watch_lookup(vm, name)? {
            (None, watchpoint) => Some(watchpoint),
            (Some(_), _) => None,
        };
        Some([watch(self.lexicals())?, watch(self.global_object())?])
    }

    /// The cell that a global name refers to. With none, the name is missing, inherited or an accessor: ask the
    /// global object.
    pub fn find_global(&self, vm: &mut Vm, name: PropertyKey) -> Option<GlobalBinding> {
        self.lexical(name).map(GlobalBinding::Lexical).or_else(|| {
            let global = self.global_object();
            let own = global.shape().lookup(name).filter(|own| !own.attributes.is_accessor())?;
            Some(GlobalBinding::Property(global.global_cell(vm, own.index)))
        })
    }
}

impl Vm {
    /// Defines a global of the running realm, whose value `make` gives on first touch. That must run no JavaScript.
    pub fn define_lazy_global(
        &mut self,
        name: &str,
        attributes: Attributes,
        make: fn(&mut Vm) -> Value,
    ) -> JsResult<()> {
        let global = self.global_object();
        let key = self.key(name);
        if global.shape().lookup(key).is_some() || !global.is_extensible(self)? {
            let value = make(self);
            return global.define_or_throw(self, key, &PropertyDescriptor::data(value, attributes));
        }
        self.realm().add_lazy_global(self, key, attributes, LazyValue::Made(make));
        Ok(())
    }
}

impl Object {
    /// The cell in a slot of the global object, whose value may not have been made yet.
    pub(crate) fn raw_global_cell(&self, index: u32) -> Gc<PropertyCell> {
        self.slot(index).downcast().expect("the global object's slots hold cells")
    }

    /// The cell in a slot of the global object, with its value.
    #[inline]
    pub(crate) fn global_cell(&self, vm: &mut Vm, index: u32) -> Gc<PropertyCell> {
        let cell = self.raw_global_cell(index);
        if let Some((realm, lazy)) = cell.pending.get() {
            let value = match lazy {
                LazyValue::Intrinsic(id) => realm.intrinsic(vm, id).into(),
                LazyValue::Made(make) => vm.in_realm(realm, make),
            };
            cell.replace(vm, value);
        }
        cell
    }

    pub(crate) fn replace_global_cell(&self, vm: &mut Vm, index: u32, property: Property) {
        let cell = PropertyCell::new(vm, property.value, !property.attributes.is_writable());
        self.raw_global_cell(index).retire(vm);
        self.initialize_slot(index, cell.into());
    }
}
