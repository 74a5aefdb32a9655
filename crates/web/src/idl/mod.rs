//! Web IDL's interfaces, as static tables from which each realm makes its constructor and prototype on first use.
//!
//! They differ from the language's own classes in that their members are enumerable.

mod arguments;

use minijs_object::definition::{self, Member};
use minijs_object::{Args, Attributes, Gc, Intrinsic, JsResult, Native, NativeFn, Object, Value, Vm, trace_fields};

pub(crate) use self::arguments::{Dictionary, coded_error, invalid_argument, required, required_string};
use crate::realm_state::RealmState;

const ACCESSOR: Attributes = Attributes::ENUMERABLE.union(Attributes::CONFIGURABLE);

pub(crate) const fn operation(path: &'static str, length: u8, call: NativeFn) -> Member {
    definition::method(path, length, call).with(Attributes::DEFAULT)
}

pub(crate) const fn read_only(path: &'static str, get: NativeFn) -> Member {
    definition::getter(path, get).with(ACCESSOR)
}

pub(crate) const fn attribute(path: &'static str, get: NativeFn, set: NativeFn) -> Member {
    definition::accessor(path, get, set).with(ACCESSOR)
}

/// What an interface's prototype inherits from.
enum Parent {
    Intrinsic(Intrinsic),
    Interface(&'static Interface),
}

pub(crate) struct Interface {
    constructor: Native,
    parent: Parent,
    statics: &'static [Member],
    members: &'static [Member],
    /// These go on the constructor and on the prototype.
    constants: &'static [(&'static str, i32)],
}

/// The objects of one interface in one realm.
#[derive(Clone, Copy)]
pub(crate) struct MadeInterface {
    interface: &'static Interface,
    constructor: Gc<Object>,
    prototype: Gc<Object>,
}
trace_fields!(MadeInterface { constructor, prototype });

impl Interface {
    pub const fn new(name: &'static str, length: u8, construct: NativeFn) -> Self {
        Interface {
            constructor: Native::constructor(name, length, construct),
            parent: Parent::Intrinsic(Intrinsic::ObjectPrototype),
            statics: &[],
            members: &[],
            constants: &[],
        }
    }

    /// One whose objects scripts cannot make with `new`.
    pub const fn without_constructor(name: &'static str) -> Self {
        Self::new(name, 0, |vm, _| {
            Err(coded_error(vm, minijs_object::ErrorKind::TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor"))
        })
    }

    pub const fn extends(self, parent: &'static Interface) -> Self {
        Self { parent: Parent::Interface(parent), ..self }
    }

    /// Makes the prototype, but not the constructor, inherit from one of the language's objects.
    pub const fn inherits(self, parent: Intrinsic) -> Self {
        Self { parent: Parent::Intrinsic(parent), ..self }
    }

    pub const fn statics(self, statics: &'static [Member]) -> Self {
        Self { statics, ..self }
    }

    pub const fn members(self, members: &'static [Member]) -> Self {
        Self { members, ..self }
    }

    pub const fn constants(self, constants: &'static [(&'static str, i32)]) -> Self {
        Self { constants, ..self }
    }

    pub fn constructor(&'static self, vm: &mut Vm) -> Gc<Object> {
        self.made(vm).constructor
    }

    pub fn prototype(&'static self, vm: &mut Vm) -> Gc<Object> {
        self.made(vm).prototype
    }

    /// The prototype for what its constructor makes, or else the TypeError for calling that without `new`.
    pub fn prototype_for_new(&'static self, vm: &mut Vm, args: Args) -> JsResult<Gc<Object>> {
        let prototype = args.require_new(vm)?.get(vm, vm.names.prototype)?;
        Ok(prototype.as_object().unwrap_or_else(|| self.prototype(vm)))
    }

    fn made(&'static self, vm: &mut Vm) -> MadeInterface {
        let state = RealmState::of(vm);
        let known = state.interfaces.borrow().iter().copied().find(|made| std::ptr::eq(made.interface, self));
        known.unwrap_or_else(|| {
            let made = self.make(vm);
            state.interfaces.borrow_mut().push(made);
            state.erase().barrier();
            made
        })
    }

    fn make(&'static self, vm: &mut Vm) -> MadeInterface {
        let (constructor, parent) = match self.parent {
            Parent::Intrinsic(parent) => (vm.new_native(&self.constructor), vm.intrinsic(parent)),
            Parent::Interface(parent) => {
                let parent = parent.made(vm);
                (vm.new_native_with_prototype(&self.constructor, parent.constructor), parent.prototype)
            }
        };
        let prototype = vm.new_dictionary_object(Some(parent), self.members.len() + self.constants.len() + 2);
        constructor.become_dictionary(vm);
        constructor.add(vm, vm.names.prototype, prototype.into(), Attributes::NONE);
        prototype.add(vm, vm.names.constructor, constructor.into(), Attributes::HIDDEN);
        vm.add_members(constructor, self.statics);
        vm.add_members(prototype, self.members);
        for &(name, value) in self.constants {
            let key = vm.key(name);
            constructor.add(vm, key, Value::int32(value), Attributes::ENUMERABLE);
            prototype.add(vm, key, Value::int32(value), Attributes::ENUMERABLE);
        }
        let tag = vm.string(self.constructor.path);
        prototype.add(vm, vm.symbols.to_string_tag, tag.into(), Attributes::CONFIGURABLE);
        MadeInterface { interface: self, constructor, prototype }
    }
}
