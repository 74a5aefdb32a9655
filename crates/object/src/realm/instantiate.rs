//! Makes a built-in object from its static definition.
//!
//! Built-in objects refer to each other in cycles, so each is registered while it is still empty, and filled after.

use minijs_heap::Gc;

use super::definition::{Definition, Member, MemberValue};
use super::{Intrinsic, Realm};
use crate::function::native::last_part;
use crate::{Attributes, Kind, Native, Object, PropertyKey, Shape, Value, Vm};

impl Realm {
    #[cold]
    pub(super) fn instantiate(&self, vm: &mut Vm, id: Intrinsic) -> Gc<Object> {
        vm.in_realm(self.gc(), |vm| match vm.library().definitions().get(id) {
            Some(definition) => self.build(vm, id, definition),
            None => {
                let object = vm.new_dictionary_object(None, 0);
                self.intrinsics[id as usize].set(self, Some(object));
            }
        });
        self.existing_intrinsic(id).expect("a definition makes all that it is listed for")
    }

    fn build(&self, vm: &mut Vm, id: Intrinsic, definition: &'static Definition) {
        let object_parent = definition.object.and(definition.object_parent).map(|parent| vm.intrinsic(parent));
        // Making the parent may have needed this very object.
        if self.existing_intrinsic(id).is_some() {
            return;
        }
        let object = definition.object.map(|id| {
            let object = match definition.make {
                Some(make) => make(vm, object_parent),
                None => vm.new_dictionary_object(object_parent, definition.members.len() + 1),
            };
            object.become_dictionary(vm);
            self.intrinsics[id as usize].set(self, Some(object));
            object
        });
        let function = definition.function.map(|(id, native)| {
            let function = self.build_function(vm, native, definition.function_parent);
            self.intrinsics[id as usize].set(self, Some(function));
            function
        });
        if let (Some(constructor), Some(prototype)) = (function, object) {
            constructor.become_dictionary(vm);
            constructor.add(vm, vm.names.prototype, prototype.into(), Attributes::NONE);
            // `Iterator.prototype` has an accessor there.
            if !definition.members.first().is_some_and(|member| member.path.ends_with(".constructor")) {
                prototype.add(vm, vm.names.constructor, constructor.into(), Attributes::HIDDEN);
            }
        }
        for (holder, members) in [(function, definition.statics), (object, definition.members)] {
            if let Some(holder) = holder {
                vm.add_members(holder, members);
            }
        }
        if let Some(finish) = definition.finish {
            finish(vm);
        }
        if let Some(object) = object.filter(|_| definition.object == Some(Intrinsic::ObjectPrototype)) {
            object.add_flag(Object::FIXED_PROTOTYPE);
        }
        for id in definition.object.into_iter().chain(definition.function.map(|(id, _)| id)) {
            self.watch_new_intrinsic(vm, id);
        }
    }

    fn build_function(&self, vm: &mut Vm, native: &'static Native, parent: Intrinsic) -> Gc<Object> {
        if parent == Intrinsic::FunctionPrototype {
            return vm.new_native(native);
        }
        let parent = vm.intrinsic(parent);
        vm.new_native_with_prototype(native, parent)
    }
}

impl Vm {
    /// A built-in function that does not inherit from `Function.prototype`.
    pub fn new_native_with_prototype(&mut self, native: &'static Native, prototype: Gc<Object>) -> Gc<Object> {
        let shape = Shape::new_lazy(self, prototype, Kind::NativeFunction);
        self.new_native_of_shape(shape, native, &[])
    }

    /// Adds members to an object that no definition describes, such as one of the host's.
    pub fn add_members(&mut self, holder: Gc<Object>, members: &'static [Member]) {
        members.iter().for_each(|member| add_member(self, holder, member));
    }
}

pub(super) fn member_key(vm: &mut Vm, path: &str) -> PropertyKey {
    let name = last_part(path);
    match name.strip_prefix("[Symbol.").and_then(|rest| rest.strip_suffix(']')) {
        Some(symbol) => vm.symbols.entries().find(|&(name, _)| name == symbol).expect("a well-known symbol").1,
        None => vm.key(name),
    }
}

fn add_member(vm: &mut Vm, holder: Gc<Object>, member: &'static Member) {
    let key = member_key(vm, member.path);
    let value = match &member.value {
        MemberValue::Method(native) => vm.new_native(native).into(),
        MemberValue::Number(number) => Value::number(*number),
        MemberValue::Text(text) => vm.intern(text).into(),
        MemberValue::Intrinsic(id) => vm.intrinsic(*id).into(),
        MemberValue::Alias(original) => {
            let original = member_key(vm, original);
            holder.peek(vm, original).expect("an alias follows its original")
        }
        MemberValue::Accessor { getter, setter } => {
            let getter = vm.new_native(getter).into();
            let setter = setter.as_ref().map_or(Value::UNDEFINED, |setter| vm.new_native(setter).into());
            return holder.add_accessor(vm, key, getter, setter, member.attributes);
        }
    };
    holder.add(vm, key, value, member.attributes);
}
