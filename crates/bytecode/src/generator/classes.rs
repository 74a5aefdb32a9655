//! Class definitions, and the statements of their initializers.

use minijs_parser::ast::{Class, ClassMember, FieldKey, PropertyKey};
use minijs_parser::{ExprId, FunctionId, VarId};

use super::Generator;
use super::calls::Argument;
use super::places::Key;
use crate::Instruction::*;
use crate::{Constant, Reg, Runtime};

impl Generator<'_> {
    /// Defines a class into the temporary `constructor`. An anonymous one may take its `name` from a computed key.
    pub(super) fn class(&mut self, class: &Class, name: Option<Reg>, constructor: Reg) {
        let was_strict = std::mem::replace(&mut self.strict, true);
        self.in_scope(class.scope, |this| {
            for &symbol in &class.private_symbols {
                let description = this.tree[symbol].name;
                this.define_variable(symbol, |this, dst| {
                    this.call_runtime(dst, Runtime::CreatePrivateName, [description.into()]);
                });
            }
            let prototype = this.push(class.heritage.map_or(Constant::Hole.into(), Argument::Expression));
            this.closure(class.constructor, constructor);
            if let Some(key) = name {
                this.name_function(constructor, key, Constant::Undefined);
            }
            this.call_runtime(prototype, Runtime::DefineClass, [constructor.into(), prototype.into()]);
            this.store_if_used(class.home, prototype);
            this.store_if_used(class.static_home, constructor);
            for &member in &class.members {
                this.with_temporaries(|this| this.class_member(member, constructor, prototype));
            }
            if let Some((variable, initializer)) = class.instance_initializer {
                this.define_variable(variable, |this, dst| this.closure(initializer, dst));
            }
            this.store_if_used(class.binding, constructor);
            if let Some(initializer) = class.static_initializer {
                this.run_initializer(initializer, constructor);
            }
        });
        self.strict = was_strict;
    }

    pub(super) fn store_if_used(&mut self, variable: Option<VarId>, value: Reg) {
        if let Some(variable) = variable {
            self.store_variable(variable, value);
        }
    }

    fn class_member(&mut self, member: ClassMember, constructor: Reg, prototype: Reg) {
        match member {
            ClassMember::Method { key, kind, is_static, function } => {
                self.define_method(if is_static { constructor } else { prototype }, key, kind, function, false);
            }
            ClassMember::PrivateMethod { variable, function } => {
                self.define_variable(variable, |this, dst| this.closure(function, dst));
            }
            ClassMember::FieldKey { variable, key } => {
                let key = self.property_key(PropertyKey::Computed(key), constructor);
                let key = self.in_register(key.into());
                self.store_variable(variable, key);
            }
        }
    }

    /// Calls a static initializer or a static block.
    pub(super) fn run_initializer(&mut self, function: FunctionId, receiver: Reg) {
        let closure = self.temporary();
        self.closure(function, closure);
        self.call_for_effect([closure.into(), receiver.into()]);
    }

    pub(super) fn field(&mut self, key: FieldKey, initializer: Option<ExprId>) {
        let key = match key {
            FieldKey::Named(name) => Key::Named(name),
            FieldKey::Computed(variable) => Key::Computed(self.variable(variable)),
            FieldKey::Private(name) => return self.private_field(self.tree[name].symbol, initializer),
        };
        let value = match initializer {
            Some(initializer) => self.value_under_key(initializer, key),
            None => self.push(Constant::Undefined.into()),
        };
        self.define_property(Reg::THIS, key, value);
    }

    /// Adds a private field to `this`. Without an initializer, this is also how it gets its class's brand.
    pub(super) fn private_field(&mut self, symbol: VarId, initializer: Option<ExprId>) {
        let value = self.push(initializer.map_or(Constant::Undefined.into(), Argument::Expression));
        let (key, site) = (self.variable(symbol), self.tables.keyed_site());
        self.emit(DefinePrivate { object: Reg::THIS, key, value, site });
    }
}
