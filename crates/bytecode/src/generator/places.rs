//! Places that can be read, written and deleted: the spec's Reference Records, with their parts in registers.

use minijs_parser::ast::{ExprKind, PrivateKind};
use minijs_parser::{Binding, ExprId, Name, PrivateId, RefId, Text, VarId};

use super::Generator;
use super::calls::Argument;
use crate::Instruction::*;
use crate::{Reg, Runtime};

/// A property key that has been evaluated.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Named(Name),
    Computed(Reg),
}

/// An evaluated target or property access.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Binding(RefId),
    /// A property of `holder`, or the reference's own binding if `holder` is `undefined`.
    Dynamic {
        reference: RefId,
        holder: Reg,
    },
    Property {
        object: Reg,
        key: Key,
    },
    Private {
        object: Reg,
        name: PrivateId,
    },
    Super {
        holder: Reg,
        receiver: Reg,
        key: Key,
    },
    /// A call used as a target. Evaluating it has thrown.
    Invalid,
}

impl Generator<'_> {
    /// Evaluates the parts of a place. `later_assigns` says whether variables may change before it is used.
    pub(super) fn place(&mut self, expression: ExprId, later_assigns: bool) -> Place {
        self.place_using(expression, later_assigns, None)
    }

    /// As [`place`](Self::place), computing the object in `scratch` if that is given and it needs computing.
    pub(super) fn place_using(&mut self, expression: ExprId, later_assigns: bool, scratch: Option<Reg>) -> Place {
        match self.tree[expression].kind {
            ExprKind::Identifier(reference) => self.binding_place(reference),
            ExprKind::Member { object, name } => {
                Place::Property { object: self.operand(object, later_assigns, scratch), key: Key::Named(name) }
            }
            ExprKind::Index { object, key } => {
                let object = self.operand(object, later_assigns || self.tree[key].assigns, scratch);
                Place::Property { object, key: self.key(key, later_assigns) }
            }
            ExprKind::PrivateMember { object, name } => {
                Place::Private { object: self.operand(object, later_assigns, scratch), name }
            }
            ExprKind::SuperMember { this, home, name } => {
                let receiver = self.this_value(this);
                Place::Super { holder: self.super_base(home), receiver, key: Key::Named(name) }
            }
            ExprKind::SuperIndex { this, home, key } => {
                let (receiver, key) = (self.this_value(this), self.key(key, later_assigns));
                Place::Super { holder: self.super_base(home), receiver, key }
            }
            // Assigning to the global `undefined` fails like any write to a read-only property.
            ExprKind::Undefined if self.strict => {
                self.throw_error(Runtime::NewTypeError, "Cannot assign to read only property 'undefined' of object");
                Place::Invalid
            }
            ExprKind::Undefined => Place::Invalid,
            _ => {
                self.effect(expression);
                self.throw_error(Runtime::NewReferenceError, "Invalid left-hand side in assignment");
                Place::Invalid
            }
        }
    }

    pub(super) fn binding_place(&mut self, reference: RefId) -> Place {
        if self.is_dynamic(reference) {
            Place::Dynamic { reference, holder: self.resolve_dynamically(reference, None) }
        } else {
            Place::Binding(reference)
        }
    }

    /// A place that will be both read and written, so that its key must be converted only once.
    pub(super) fn updatable_place(&mut self, expression: ExprId, later_assigns: bool) -> Place {
        let mut place = self.place(expression, later_assigns);
        if let Place::Property { object, key: Key::Computed(key) }
        | Place::Super { holder: object, key: Key::Computed(key), .. } = &mut place
        {
            let dst = self.scratch(*key);
            self.emit(ToPropertyKey { dst, src: *key, object: *object });
            *key = dst;
        }
        place
    }

    /// Evaluates the expression in `[...]`.
    fn key(&mut self, key: ExprId, later_assigns: bool) -> Key {
        if let ExprKind::String(name) = self.tree[key].kind {
            let may_be_index = matches!(self.tree.text(name), Text::Latin1([b'0'..=b'9', ..]));
            if !may_be_index {
                return Key::Named(name);
            }
        }
        Key::Computed(self.operand(key, later_assigns, None))
    }

    fn this_value(&mut self, this: RefId) -> Reg {
        let receiver = self.referenced_register(this).unwrap_or_else(|| self.temporary());
        self.load_binding(this, receiver, false);
        receiver
    }

    fn super_base(&mut self, home: VarId) -> Reg {
        let holder = self.temporary();
        self.load_variable(home, holder);
        self.emit(GetPrototype { dst: holder, src: holder });
        holder
    }

    pub(super) fn read(&mut self, place: Place, dst: Reg) {
        self.with_temporaries(|this| match place {
            Place::Binding(reference) => this.load_binding(reference, dst, false),
            Place::Dynamic { reference, holder } => this.read_dynamic(reference, holder, dst, false),
            Place::Property { object, key } => this.get_property(dst, object, key),
            Place::Private { object, name } => this.get_private(dst, object, name),
            Place::Super { holder, receiver, key: Key::Named(name) } => {
                let site = this.tables.property_site(name);
                this.emit(GetSuper { dst, holder, receiver, site });
            }
            Place::Super { holder, receiver, key } => {
                this.call_runtime(dst, Runtime::GetSuperKeyed, [holder.into(), key.into(), receiver.into()]);
            }
            Place::Invalid => this.emit(LoadUndefined { dst }),
        });
    }

    pub(super) fn read_dynamic(&mut self, reference: RefId, holder: Reg, dst: Reg, under_typeof: bool) {
        let arguments = [holder.into(), self.tree[reference].name.into(), self.strict.into()];
        self.either(
            |target| JumpIfUndefined { when: true, src: holder, target },
            |this| this.call_runtime(dst, Runtime::GetObjectBinding, arguments),
            |this| this.load_binding(reference, dst, under_typeof),
        );
    }

    pub(super) fn write(&mut self, place: Place, value: Reg) {
        let strict = self.strict;
        self.with_temporaries(|this| match place {
            Place::Binding(reference) => this.store_binding(reference, value),
            Place::Dynamic { reference, holder } => {
                let arguments = [holder.into(), this.tree[reference].name.into(), value.into(), strict.into()];
                this.either(
                    |target| JumpIfUndefined { when: true, src: holder, target },
                    |this| this.run(Runtime::SetObjectBinding, arguments),
                    |this| this.store_binding(reference, value),
                );
            }
            Place::Property { object, key: Key::Named(name) } => {
                let site = this.tables.property_site(name);
                this.emit(SetNamed { strict, object, value, site });
            }
            Place::Property { object, key: Key::Computed(key) } => {
                let site = this.tables.keyed_site();
                this.emit(SetKeyed { strict, object, key, value, site });
            }
            Place::Private { object, name } => this.set_private(object, name, value),
            Place::Super { holder, receiver, key } => {
                let arguments = [holder.into(), key.into(), receiver.into(), value.into(), strict.into()];
                this.run(Runtime::SetSuperKeyed, arguments);
            }
            Place::Invalid => {}
        });
    }

    /// `delete operand`.
    pub(super) fn delete(&mut self, operand: ExprId, dst: Reg) {
        match self.tree[operand].kind {
            ExprKind::Chain(chain) => {
                self.optional_chain(|this| this.delete(chain, dst), |this| this.emit(LoadTrue { dst }));
            }
            ExprKind::Identifier(_)
            | ExprKind::Member { .. }
            | ExprKind::Index { .. }
            | ExprKind::SuperMember { .. }
            | ExprKind::SuperIndex { .. } => {
                let place = self.place(operand, false);
                self.delete_place(place, dst);
            }
            ExprKind::Undefined => self.emit(LoadFalse { dst }),
            _ => {
                self.effect(operand);
                self.emit(LoadTrue { dst });
            }
        }
    }

    fn delete_place(&mut self, place: Place, dst: Reg) {
        match place {
            Place::Binding(reference) if self.tree[reference].binding == Binding::Global => {
                self.call_runtime(dst, Runtime::DeleteGlobal, [self.tree[reference].name.into()]);
            }
            Place::Binding(_) => self.emit(LoadFalse { dst }),
            Place::Dynamic { reference, holder } => {
                let key = Key::Named(self.tree[reference].name);
                self.either(
                    |target| JumpIfUndefined { when: true, src: holder, target },
                    |this| this.delete_place(Place::Property { object: holder, key }, dst),
                    |this| this.delete_place(Place::Binding(reference), dst),
                );
            }
            Place::Property { object, key } => {
                let key = self.in_register(key.into());
                self.emit(Delete { strict: self.strict, dst, object, key });
            }
            _ => self.throw_error(Runtime::NewReferenceError, "Unsupported reference to 'super'"),
        }
    }

    pub(super) fn get_property(&mut self, dst: Reg, object: Reg, key: Key) {
        match key {
            Key::Named(name) => self.get_named(dst, object, name),
            Key::Computed(key) => {
                let site = self.tables.keyed_site();
                self.emit(GetKeyed { dst, object, key, site });
            }
        }
    }

    pub(super) fn get_named(&mut self, dst: Reg, object: Reg, key: impl Into<crate::Constant>) {
        let site = self.tables.property_site(key);
        self.emit(GetNamed { dst, object, site });
    }

    /// Creates an enumerable data property.
    pub(super) fn define_property(&mut self, object: Reg, key: Key, value: Reg) {
        let instruction = match key {
            Key::Named(name) => DefineNamed { object, value, site: self.tables.property_site(name) },
            Key::Computed(key) => DefineKeyed { object, key, value, site: self.tables.keyed_site() },
        };
        self.emit(instruction);
    }

    /// Reads the property under a private name's symbol. For a method or an accessor, that is the brand check.
    fn get_private_slot(&mut self, dst: Reg, object: Reg, name: PrivateId) {
        let (key, site) = (self.variable(self.tree[name].symbol), self.tables.keyed_site());
        self.emit(GetPrivate { dst, object, key, site });
    }

    fn check_brand(&mut self, object: Reg, name: PrivateId) {
        self.with_temporaries(|this| {
            let unused = this.temporary();
            this.get_private_slot(unused, object, name);
        });
    }

    fn get_private(&mut self, dst: Reg, object: Reg, name: PrivateId) {
        let kind = self.tree[name].kind;
        if !matches!(kind, PrivateKind::Field) {
            self.check_brand(object, name);
        }
        match kind {
            PrivateKind::Field => self.get_private_slot(dst, object, name),
            PrivateKind::Method(method) => self.load_variable(method, dst),
            PrivateKind::Accessor { getter: Some(getter), .. } => {
                self.call(dst, [Argument::Variable(getter), object.into()]);
            }
            PrivateKind::Accessor { getter: None, .. } => {
                self.throw_about_private(name, |name| format!("'{name}' was defined without a getter"));
            }
        }
    }

    fn set_private(&mut self, object: Reg, name: PrivateId, value: Reg) {
        let kind = self.tree[name].kind;
        if !matches!(kind, PrivateKind::Field) {
            self.check_brand(object, name);
        }
        match kind {
            PrivateKind::Field => {
                let (key, site) = (self.variable(self.tree[name].symbol), self.tables.keyed_site());
                self.emit(SetPrivate { object, key, value, site });
            }
            PrivateKind::Method(_) => {
                self.throw_about_private(name, |name| format!("Private method '{name}' is not writable"));
            }
            PrivateKind::Accessor { setter: Some(setter), .. } => {
                self.call_for_effect([Argument::Variable(setter), object.into(), value.into()]);
            }
            PrivateKind::Accessor { setter: None, .. } => {
                self.throw_about_private(name, |name| format!("'{name}' was defined without a setter"));
            }
        }
    }

    fn throw_about_private(&mut self, name: PrivateId, message: fn(Text<'_>) -> String) {
        self.throw_error(Runtime::NewTypeError, message(self.tree.text(self.tree[name].name)));
    }
}
