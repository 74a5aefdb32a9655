//! The shapes that each realm keeps at hand.

use minijs_heap::Gc;

use super::{Intrinsic, Realm};
use crate::{Attributes, Kind, PropertyKey, Shape, Vm};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RealmShape {
    /// Of `{}`.
    Object,
    Array,
    Promise,
    /// Of `{ value, done }`.
    IteratorResult,
    /// Of `{ value, writable, enumerable, configurable }`.
    DataDescriptor,
    /// Of `{ proxy, revoke }`.
    RevocableProxy,
    /// Each of the three has `length`, `callee` and `Symbol.iterator`, in that order.
    SloppyArguments,
    StrictArguments,
    MappedArguments,
    /// The rest are the lazy shapes of new functions.
    NativeFunction,
    BoundFunction,
    Function,
    GeneratorFunction,
    AsyncFunction,
    AsyncGeneratorFunction,
}

impl RealmShape {
    pub(super) const COUNT: usize = Self::AsyncGeneratorFunction as usize + 1;

    fn make(self, vm: &mut Vm) -> Gc<Shape> {
        let lazy = |vm: &mut Vm, prototype, kind| {
            let prototype = vm.intrinsic(prototype);
            Shape::new_lazy(vm, prototype, kind)
        };
        let arguments = |vm: &mut Vm, kind: Kind, callee| {
            let (names, iterator) = (&vm.names, vm.symbols.iterator);
            let properties =
                [(names.length, Attributes::HIDDEN), (names.callee, callee), (iterator, Attributes::HIDDEN)];
            with_properties(vm, Intrinsic::ObjectPrototype, kind, &properties)
        };
        match self {
            Self::Object => vm.plain_object_shape(0),
            Self::Array => with_properties(vm, Intrinsic::ArrayPrototype, Kind::Array, &[]),
            Self::Promise => with_properties(vm, Intrinsic::PromisePrototype, Kind::Promise, &[]),
            Self::IteratorResult => {
                let properties = [(vm.names.value, Attributes::DEFAULT), (vm.names.done, Attributes::DEFAULT)];
                with_properties(vm, Intrinsic::ObjectPrototype, Kind::Ordinary, &properties)
            }
            Self::RevocableProxy => {
                let properties = [(vm.names.proxy, Attributes::DEFAULT), (vm.names.revoke, Attributes::DEFAULT)];
                with_properties(vm, Intrinsic::ObjectPrototype, Kind::Ordinary, &properties)
            }
            Self::DataDescriptor => {
                let keys = [vm.names.value, vm.names.writable, vm.names.enumerable, vm.names.configurable];
                with_properties(
                    vm,
                    Intrinsic::ObjectPrototype,
                    Kind::Ordinary,
                    &keys.map(|key| (key, Attributes::DEFAULT)),
                )
            }
            Self::SloppyArguments => arguments(vm, Kind::Arguments, Attributes::HIDDEN),
            Self::StrictArguments => arguments(vm, Kind::Arguments, Attributes::ACCESSOR),
            Self::MappedArguments => arguments(vm, Kind::MappedArguments, Attributes::HIDDEN),
            Self::NativeFunction => lazy(vm, Intrinsic::FunctionPrototype, Kind::NativeFunction),
            Self::BoundFunction => lazy(vm, Intrinsic::FunctionPrototype, Kind::BoundFunction),
            Self::Function => lazy(vm, Intrinsic::FunctionPrototype, Kind::Closure),
            Self::GeneratorFunction => lazy(vm, Intrinsic::GeneratorFunctionPrototype, Kind::Closure),
            Self::AsyncFunction => lazy(vm, Intrinsic::AsyncFunctionPrototype, Kind::Closure),
            Self::AsyncGeneratorFunction => lazy(vm, Intrinsic::AsyncGeneratorFunctionPrototype, Kind::Closure),
        }
    }
}

fn with_properties(
    vm: &mut Vm,
    prototype: Intrinsic,
    kind: Kind,
    properties: &[(PropertyKey, Attributes)],
) -> Gc<Shape> {
    let prototype = vm.intrinsic(prototype);
    let root =
        Shape::root(vm, Some(prototype), kind, if kind.has_inline_slots() { properties.len() as u32 } else { 0 });
    properties.iter().fold(root, |shape, &(key, attributes)| shape.with_property(vm, key, attributes))
}

impl Realm {
    #[inline(always)]
    pub fn shape(&self, vm: &mut Vm, which: RealmShape) -> Gc<Shape> {
        self.shapes[which as usize].get().unwrap_or_else(|| self.make_shape(vm, which))
    }

    #[cold]
    fn make_shape(&self, vm: &mut Vm, which: RealmShape) -> Gc<Shape> {
        let shape = vm.in_realm(self.gc(), |vm| which.make(vm));
        self.shapes[which as usize].set(self, Some(shape));
        shape
    }

    /// Whether a shape's id is that of one of this realm's.
    #[inline(always)]
    pub fn has_shape(&self, which: RealmShape, id: u32) -> bool {
        self.shapes[which as usize].get().is_some_and(|shape| shape.id() == id)
    }
}

impl Vm {
    /// A shape of the running realm.
    #[inline(always)]
    pub fn realm_shape(&mut self, which: RealmShape) -> Gc<Shape> {
        self.realm().shape(self, which)
    }
}
