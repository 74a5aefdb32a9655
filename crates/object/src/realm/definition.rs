//! Static descriptions of built-in objects, from which each realm makes its own on first use.
//!
//! ```text
//! pub static BOOLEAN: Definition =
//!     Definition::class(Intrinsic::Boolean, Intrinsic::BooleanPrototype, &Native::constructor("Boolean", 1, construct))
//!         .members(&[method("Boolean.prototype.toString", 0, to_string), getter("Map.prototype.size", size)]);
//! ```
//!
//! A member's key is the last part of its path: `"Math.floor"`, or `"Array.prototype[Symbol.iterator]"`.

use minijs_heap::Gc;

use crate::{Attributes, BuiltinId, Intrinsic, Native, NativeFn, Object, QuickStep, Shortcut, ShortcutFn, StepFn, Vm};

/// One property of a built-in object.
pub struct Member {
    pub(super) path: &'static str,
    pub(super) value: MemberValue,
    pub(super) attributes: Attributes,
}

pub(super) enum MemberValue {
    Method(Native),
    Accessor { getter: Native, setter: Option<Native> },
    Number(f64),
    Text(&'static str),
    Alias(&'static str),
    Intrinsic(Intrinsic),
}

impl Member {
    const fn new(path: &'static str, value: MemberValue, attributes: Attributes) -> Self {
        Self { path, value, attributes }
    }

    /// The function of a method, or the getter of an accessor.
    const fn native(&mut self) -> &mut Native {
        match &mut self.value {
            MemberValue::Method(native) | MemberValue::Accessor { getter: native, .. } => native,
            _ => panic!("the member is not a function"),
        }
    }

    /// Gives a method or a getter the name by which the engine knows it.
    pub const fn known_as(mut self, id: BuiltinId) -> Self {
        self.native().id = Some(id);
        self
    }

    /// Gives a method or a getter a [`Shortcut::Query`].
    pub const fn with_query(mut self, query: ShortcutFn) -> Self {
        self.native().shortcut = Some(Shortcut::Query(query));
        self
    }

    /// Gives a method a [`Shortcut::Command`].
    pub const fn with_command(mut self, command: ShortcutFn) -> Self {
        self.native().shortcut = Some(Shortcut::Command(command));
        self
    }

    /// Gives a method a [`Shortcut::Search`].
    pub const fn with_search(mut self, search: ShortcutFn) -> Self {
        self.native().shortcut = Some(Shortcut::Search(search));
        self
    }

    /// Gives a [`next_method`] a [`QuickStep`].
    pub const fn with_quick_step(mut self, quick_step: QuickStep) -> Self {
        self.native().quick_step = Some(quick_step);
        self
    }

    /// Replaces a method's `length`.
    pub const fn with_length(mut self, length: u8) -> Self {
        self.native().length = length;
        self
    }

    /// Replaces the usual attributes.
    pub const fn with(self, attributes: Attributes) -> Self {
        Self { attributes, ..self }
    }
}

/// A method: writable and configurable.
pub const fn method(path: &'static str, length: u8, call: NativeFn) -> Member {
    Member::new(path, MemberValue::Method(Native::function(path, length, call)), Attributes::HIDDEN)
}

/// An iterator's `next` method, with the function that advances it without making a result object.
pub const fn next_method(path: &'static str, call: NativeFn, step: StepFn) -> Member {
    Member::new(path, MemberValue::Method(Native::function(path, 0, call).with_step(step)), Attributes::HIDDEN)
}

/// An accessor with no setter.
pub const fn getter(path: &'static str, get: NativeFn) -> Member {
    let value = MemberValue::Accessor { getter: Native::getter(path, get), setter: None };
    Member::new(path, value, Attributes::CONFIGURABLE)
}

/// An accessor with both functions.
pub const fn accessor(path: &'static str, get: NativeFn, set: NativeFn) -> Member {
    let value = MemberValue::Accessor { getter: Native::getter(path, get), setter: Some(Native::setter(path, set)) };
    Member::new(path, value, Attributes::CONFIGURABLE)
}

/// The `Symbol.species` getter, which returns `this`. The path is like `"Map[Symbol.species]"`.
pub const fn species(path: &'static str) -> Member {
    getter(path, |_, args| Ok(args.this())).known_as(BuiltinId::Species)
}

/// A number that cannot be changed.
pub const fn constant(key: &'static str, value: f64) -> Member {
    Member::new(key, MemberValue::Number(value), Attributes::NONE)
}

/// A string: writable and configurable.
pub const fn text(key: &'static str, value: &'static str) -> Member {
    Member::new(key, MemberValue::Text(value), Attributes::HIDDEN)
}

/// The `Symbol.toStringTag` property.
pub const fn to_string_tag(tag: &'static str) -> Member {
    text("[Symbol.toStringTag]", tag).with(Attributes::CONFIGURABLE)
}

/// A second key, such as `"[Symbol.iterator]"`, for the value of an earlier member of the same object.
pub const fn alias(key: &'static str, original: &'static str) -> Member {
    Member::new(key, MemberValue::Alias(original), Attributes::HIDDEN)
}

/// A property whose value is an intrinsic with a definition of its own: writable and configurable.
pub const fn intrinsic(key: &'static str, id: Intrinsic) -> Member {
    Member::new(key, MemberValue::Intrinsic(id), Attributes::HIDDEN)
}

/// Makes an object of a special kind with the given prototype and no named properties.
pub type MakeFn = fn(&mut Vm, Option<Gc<Object>>) -> Gc<Object>;

/// How to make a constructor with its prototype, a plain object, or a function.
pub struct Definition {
    pub(super) function: Option<(Intrinsic, &'static Native)>,
    pub(super) function_parent: Intrinsic,
    pub(super) statics: &'static [Member],
    pub(super) object: Option<Intrinsic>,
    pub(super) object_parent: Option<Intrinsic>,
    pub(super) members: &'static [Member],
    pub(super) make: Option<MakeFn>,
    pub(super) finish: Option<fn(&mut Vm)>,
}

impl Definition {
    const EMPTY: Self = Self {
        function: None,
        function_parent: Intrinsic::FunctionPrototype,
        statics: &[],
        object: None,
        object_parent: Some(Intrinsic::ObjectPrototype),
        members: &[],
        make: None,
        finish: None,
    };

    /// A constructor and its prototype, linked by `prototype` and `constructor`.
    pub const fn class(constructor: Intrinsic, prototype: Intrinsic, native: &'static Native) -> Self {
        Self { function: Some((constructor, native)), object: Some(prototype), ..Self::EMPTY }
    }

    /// A namespace such as `Math`, or a prototype with no constructor.
    pub const fn object(id: Intrinsic) -> Self {
        Self { object: Some(id), ..Self::EMPTY }
    }

    /// A function with no `prototype`, such as `parseInt` or `Proxy`.
    pub const fn function(id: Intrinsic, native: &'static Native) -> Self {
        Self { function: Some((id, native)), ..Self::EMPTY }
    }

    /// The properties of the constructor or function.
    pub const fn statics(self, statics: &'static [Member]) -> Self {
        Self { statics, ..self }
    }

    /// The properties of the prototype or object.
    pub const fn members(self, members: &'static [Member]) -> Self {
        Self { members, ..self }
    }

    /// Makes the constructor inherit from `constructor` and the prototype from `prototype`.
    pub const fn extends(self, constructor: Intrinsic, prototype: Intrinsic) -> Self {
        Self { function_parent: constructor, object_parent: Some(prototype), ..self }
    }

    /// Makes the prototype or object inherit from `parent` in place of `Object.prototype`.
    pub const fn inherits(self, parent: Intrinsic) -> Self {
        Self { object_parent: Some(parent), ..self }
    }

    /// Makes the prototype or object inherit from nothing.
    pub const fn inherits_nothing(self) -> Self {
        Self { object_parent: None, ..self }
    }

    /// For a prototype that is not an ordinary object, as `Array.prototype` is not.
    pub const fn made_by(self, make: MakeFn) -> Self {
        Self { make: Some(make), ..self }
    }

    /// Runs last, in the realm being filled, to add what the tables cannot say. It must not run JavaScript.
    pub const fn finish(self, finish: fn(&mut Vm)) -> Self {
        Self { finish: Some(finish), ..self }
    }
}

/// The definition of each intrinsic. One that has none is left off the global object.
pub struct Definitions([Option<&'static Definition>; Intrinsic::COUNT]);

impl Definitions {
    /// Indexes the definitions of all families. It panics, at compile time, if an intrinsic has two.
    pub const fn new(families: &[&[&'static Definition]]) -> Self {
        Self([None; Intrinsic::COUNT]).with(families)
    }

    /// These definitions, and more.
    pub const fn with(&self, mut families: &[&[&'static Definition]]) -> Self {
        let mut table = Self(self.0);
        while let [family, later_families @ ..] = families {
            let mut definitions = *family;
            while let [definition, later @ ..] = definitions {
                if let Some((id, _)) = definition.function {
                    table.insert(id, definition);
                }
                if let Some(id) = definition.object {
                    table.insert(id, definition);
                }
                definitions = later;
            }
            families = later_families;
        }
        table
    }

    const fn insert(&mut self, id: Intrinsic, definition: &'static Definition) {
        assert!(self.0[id as usize].is_none(), "an intrinsic is defined twice");
        self.0[id as usize] = Some(definition);
    }

    pub(super) fn get(&self, id: Intrinsic) -> Option<&'static Definition> {
        self.0[id as usize]
    }
}

impl Vm {
    /// The method or getter that `holder` has under `name` in a new realm.
    ///
    /// # Panics
    /// If it has none.
    pub fn original_member(&self, holder: Intrinsic, name: &str) -> &'static Native {
        let members = match self.library().definitions().get(holder) {
            Some(definition) if definition.object == Some(holder) => definition.members,
            Some(definition) => definition.statics,
            None => &[],
        };
        match members
            .iter()
            .find(|member| crate::function::native::last_part(member.path) == name)
            .map(|member| &member.value)
        {
            Some(MemberValue::Method(native) | MemberValue::Accessor { getter: native, .. }) => native,
            _ => panic!("{holder:?} has no method or getter {name}"),
        }
    }
}
