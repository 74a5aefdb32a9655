//! Array, object, template and regular expression literals.

use minijs_parser::ast::{ExprKind, MethodKind, ObjectLiteral, Property, PropertyKey, TemplateString};
use minijs_parser::{ExprId, FunctionId, Name};

use super::Generator;
use super::calls::Argument;
use super::places::Key;
use crate::Instruction::*;
use crate::{Constant, LiteralSite, Reg, Runtime};

/// The most values that one literal gathers in registers; it adds the rest one by one.
const MAX_WINDOW: usize = 64;
/// With this many temporaries taken, nested literals gather nothing more, which bounds the frame.
const CROWDED_FRAME: u32 = 1024;
/// A longer array of constants is copied from a list.
const MAX_SHORT_ARRAY: usize = 16;

impl Generator<'_> {
    fn window_limit(&self) -> usize {
        if self.next_temporary - self.first_temporary < CROWDED_FRAME { MAX_WINDOW } else { 0 }
    }

    pub(super) fn regexp(&mut self, pattern: Name, flags: Name, dst: Reg) {
        let site = LiteralSite::RegExp { pattern: self.tables.constant(pattern), flags: self.tables.constant(flags) };
        let site = self.tables.literal_site(site);
        self.emit(CreateRegExp { dst, site });
    }

    pub(super) fn template(&mut self, head: Name, spans: &[(ExprId, Name)], dst: Reg) {
        let mut is_started = head != Name::EMPTY || spans.is_empty();
        if is_started {
            self.load_constant(dst, head);
        }
        let piece = self.temporary();
        for &(substitution, text) in spans {
            let src = self.operand(substitution, false, Some(piece));
            self.emit(ToString { dst: if is_started { piece } else { dst }, src });
            if is_started {
                self.emit(Add { dst, left: dst, right: piece });
            }
            is_started = true;
            if text != Name::EMPTY {
                self.load_constant(piece, text);
                self.emit(Add { dst, left: dst, right: piece });
            }
        }
    }

    pub(super) fn template_object(&mut self, strings: &[TemplateString], dst: Reg) {
        let cooked = strings.iter().map(|string| string.cooked.map_or(Constant::Undefined, Constant::String));
        let raw = strings.iter().map(|string| Constant::String(string.raw));
        let lists = [Constant::List(cooked.collect()).into(), Constant::List(raw.collect()).into()];
        self.call_runtime(dst, Runtime::TemplateObject, lists);
    }

    pub(super) fn empty_array(&mut self, dst: Reg) {
        self.array_of(&[], dst);
    }

    fn array_of(&mut self, elements: &[ExprId], dst: Reg) {
        self.with_temporaries(|this| {
            if !elements.is_empty() {
                this.start_window_at(dst);
            }
            let (base, count) = this.push_all(elements.iter().copied().map(Argument::Expression));
            let site = this.tables.literal_site(LiteralSite::Array);
            this.emit(CreateArray { dst, base, count, site });
        });
    }

    pub(super) fn array(&mut self, elements: &[ExprId], dst: Reg) {
        let tree = self.tree;
        let constants: Vec<Constant> = elements.iter().map_while(|&element| self.fold(element)).collect();
        let is_plain = |&&element: &&ExprId| !matches!(tree[element].kind, ExprKind::Spread(_));
        let uses_list = constants.len() > MAX_SHORT_ARRAY;
        let (leading, rest) = elements.split_at(match uses_list {
            true => constants.len(),
            false => elements.iter().take(self.window_limit()).take_while(is_plain).count(),
        });
        let array = if rest.is_empty() { dst } else { self.scratch(dst) };
        if uses_list {
            self.call_runtime(array, Runtime::CloneArray, [Constant::List(constants.into()).into()]);
        } else {
            self.array_of(leading, array);
        }
        for &element in rest {
            self.visit(element, |this| match tree[element].kind {
                ExprKind::Spread(subject) => {
                    let iterable = this.value(subject);
                    this.emit_about(Some(subject), ArraySpread { array, iterable });
                }
                _ => {
                    let value = this.value(element);
                    this.emit(ArrayAppend { array, value });
                }
            });
        }
        self.copy(dst, array);
    }

    pub(super) fn object(&mut self, literal: &ObjectLiteral, dst: Reg) {
        match literal.scope {
            Some(scope) => self.in_scope(scope, |this| this.object_in_scope(literal, dst)),
            None => self.object_in_scope(literal, dst),
        }
    }

    fn object_in_scope(&mut self, literal: &ObjectLiteral, dst: Reg) {
        let keys = self.leading_keys(&literal.properties);
        let starts_with_spread = matches!(literal.properties[..], [Property::Spread(_), ..]);
        let (leading, rest) = literal.properties.split_at(keys.len() + usize::from(starts_with_spread));
        let object = if rest.is_empty() { dst } else { self.scratch(dst) };
        self.with_temporaries(|this| {
            if let [Property::Spread(source)] = *leading {
                return this.call_runtime(object, Runtime::SpreadObject, [Argument::Expression(source)]);
            }
            let base = if leading.is_empty() { object } else { this.start_window_at(object) };
            for property in leading {
                let value = this.temporary();
                match *property {
                    Property::Value { value: expression, .. } => this.value_into(expression, value),
                    Property::Method { function, .. } => this.closure(function, value),
                    _ => unreachable!("leading properties are plain"),
                }
            }
            let keys = keys.iter().map(|&key| this.tables.constant(key)).collect();
            let expected_properties = literal.properties.len() as u32;
            let site = this.tables.literal_site(LiteralSite::Object { keys, expected_properties });
            this.emit(CreateObject { dst: object, base, count: leading.len() as u16, site });
        });
        if let Some(home) = literal.home {
            self.store_variable(home, object);
        }
        for &property in rest {
            self.with_temporaries(|this| this.add_property(object, property));
        }
        self.copy(dst, object);
    }

    /// The keys of the leading data properties that have distinct literal names.
    fn leading_keys(&self, properties: &[Property]) -> Vec<Name> {
        let mut keys = Vec::new();
        for property in properties.iter().take(self.window_limit()) {
            match *property {
                Property::Value { key: PropertyKey::Named(name), .. }
                | Property::Method { key: PropertyKey::Named(name), kind: MethodKind::Method, .. }
                    if !keys.contains(&name) =>
                {
                    keys.push(name);
                }
                _ => break,
            }
        }
        keys
    }

    fn add_property(&mut self, object: Reg, property: Property) {
        match property {
            Property::Value { key, value } => {
                let key = self.property_key(key, object);
                let value = self.value_under_key(value, key);
                self.define_property(object, key, value);
            }
            Property::Method { key, kind, function } => self.define_method(object, key, kind, function, true),
            Property::Spread(source) => {
                self.run(Runtime::CopyDataProperties, [object.into(), Argument::Expression(source)]);
            }
            Property::Prototype(prototype) => {
                self.run(Runtime::SetLiteralPrototype, [object.into(), Argument::Expression(prototype)]);
            }
        }
    }

    /// Evaluates and converts the key of a property of `object`.
    pub(super) fn property_key(&mut self, key: PropertyKey, object: Reg) -> Key {
        match key {
            PropertyKey::Named(name) => Key::Named(name),
            PropertyKey::Computed(expression) => {
                let dst = self.temporary();
                let src = self.operand(expression, false, Some(dst));
                if self.fold(expression).is_none() {
                    self.emit(ToPropertyKey { dst, src, object });
                }
                Key::Computed(dst)
            }
        }
    }

    /// Evaluates the value of a property or field. An anonymous function takes its name from a computed key.
    pub(super) fn value_under_key(&mut self, value: ExprId, key: Key) -> Reg {
        let tree = self.tree;
        let (Key::Computed(key), true) = (key, tree.is_anonymous_function(value)) else { return self.value(value) };
        let dst = self.temporary();
        if let ExprKind::Class(class) = tree[value].kind {
            self.visit(value, |this| this.class(&tree[class], Some(key), dst));
        } else {
            self.value_into(value, dst);
            self.name_function(dst, key, Constant::Undefined);
        }
        dst
    }

    pub(super) fn name_function(&mut self, function: Reg, key: Reg, prefix: Constant) {
        self.run(Runtime::SetFunctionName, [function.into(), key.into(), prefix.into()]);
    }

    /// Defines a method or an accessor, of an object literal or of a class.
    pub(super) fn define_method(
        &mut self,
        object: Reg,
        key: PropertyKey,
        kind: MethodKind,
        function: FunctionId,
        enumerable: bool,
    ) {
        let key = self.property_key(key, object);
        let closure = self.temporary();
        self.closure(function, closure);
        let (helper, prefix) = match kind {
            MethodKind::Method => (Runtime::DefineMethod, Constant::Undefined),
            MethodKind::Getter => (Runtime::DefineGetter, "get".into()),
            MethodKind::Setter => (Runtime::DefineSetter, "set".into()),
        };
        if let Key::Computed(key) = key {
            self.name_function(closure, key, prefix);
        }
        match kind {
            MethodKind::Method if enumerable => self.define_property(object, key, closure),
            MethodKind::Method => self.run(helper, [object.into(), key.into(), closure.into()]),
            _ => self.run(helper, [object.into(), key.into(), closure.into(), enumerable.into()]),
        }
    }
}
