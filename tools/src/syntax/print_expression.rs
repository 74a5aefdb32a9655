//! The part of [`Printer`] for expressions and patterns.

use minijs_parser::ExprId;
use minijs_parser::ast::*;

use crate::print::Printer;

impl Printer<'_> {
    pub fn optional(&mut self, expression: Option<ExprId>) {
        match expression {
            Some(expression) => self.expression(expression),
            None => self.word("_"),
        }
    }

    pub fn expressions(&mut self, expressions: &[ExprId]) {
        expressions.iter().for_each(|&expression| self.expression(expression));
    }

    fn node(&mut self, head: impl std::fmt::Display, operands: &[ExprId]) {
        self.list(head, |this| this.expressions(operands));
    }

    fn call(&mut self, head: &str, callee: ExprId, arguments: &[ExprId]) {
        self.list(head, |this| {
            this.expression(callee);
            this.expressions(arguments);
        });
    }

    pub fn key(&mut self, key: PropertyKey) {
        match key {
            PropertyKey::Named(name) => self.string(name),
            PropertyKey::Computed(expression) => self.expression(expression),
        }
    }

    pub fn element(&mut self, element: Element) {
        match element.default {
            Some(default) => self.node("=", &[element.target, default]),
            None => self.expression(element.target),
        }
    }

    pub fn rest(&mut self, rest: Option<ExprId>) {
        rest.into_iter().for_each(|rest| self.node("...", &[rest]));
    }

    fn member(&mut self, object: Option<ExprId>, key: PropertyKey) {
        self.list("member", |this| {
            this.optional(object);
            this.key(key);
        });
    }

    /// The operands of a chain of one logical operator, or with `None` of commas.
    fn flat(&mut self, id: ExprId, chain: Option<LogicalOperator>) {
        match self.tree()[id].kind {
            ExprKind::Logical { operator, left, right } if Some(operator) == chain => {
                self.flat(left, chain);
                self.flat(right, chain);
            }
            ExprKind::Sequence(ref operands) if chain.is_none() => {
                operands.iter().for_each(|&operand| self.flat(operand, chain));
            }
            _ => self.expression(id),
        }
    }

    pub fn expression(&mut self, id: ExprId) {
        let tree = self.tree();
        match tree[id].kind {
            ExprKind::Undefined => self.word("( name \"undefined )"),
            ExprKind::Null => self.word("null"),
            ExprKind::Boolean(value) => self.word(value),
            ExprKind::Number(value) => self.word(format_args!("#{:x}", value.to_bits())),
            ExprKind::BigInt(ref value) => self.word(format_args!("{value}n")),
            ExprKind::String(text) => self.string(text),
            ExprKind::RegExp { pattern, flags } => self.list("regexp", |this| {
                this.string(pattern);
                this.string(flags);
            }),
            ExprKind::Template { head, ref spans } => self.list("template", |this| {
                this.string(head);
                for &(value, text) in spans {
                    this.expression(value);
                    this.string(text);
                }
            }),
            ExprKind::TemplateObject(ref strings) => self.list("strings", |this| {
                for string in strings {
                    string.cooked.into_iter().chain([string.raw]).for_each(|text| this.string(text));
                }
            }),
            ExprKind::Array(ref elements) => self.node("array", elements),
            ExprKind::Elision => self.word("_"),
            ExprKind::Spread(value) => self.node("...", &[value]),
            ExprKind::Object(ref literal) => {
                self.list("object", |this| literal.properties.iter().for_each(|&property| this.property(property)));
            }
            ExprKind::Function(function) => self.function(function),
            ExprKind::Class(class) => self.class(&tree[class]),
            ExprKind::Identifier(reference) => self.identifier(reference),
            ExprKind::This(_) => self.word("this"),
            ExprKind::NewTarget(_) => self.word("new.target"),
            ExprKind::ImportMeta => self.word("import.meta"),
            ExprKind::Member { object, name } => self.member(Some(object), PropertyKey::Named(name)),
            ExprKind::Index { object, key } => self.member(Some(object), PropertyKey::Computed(key)),
            ExprKind::PrivateMember { object, name } => self.member(Some(object), PropertyKey::Named(tree[name].name)),
            ExprKind::SuperMember { name, .. } => self.member(None, PropertyKey::Named(name)),
            ExprKind::SuperIndex { key, .. } => self.member(None, PropertyKey::Computed(key)),
            ExprKind::PrivateIn { name, object } => self.list("In", |this| {
                this.string(tree[name].name);
                this.expression(object);
            }),
            ExprKind::Chain(chain) => self.node("chain", &[chain]),
            ExprKind::Optional(operand) => self.node("?.", &[operand]),
            ExprKind::Call { callee, ref arguments } => self.call("call", callee, arguments),
            ExprKind::Eval(ref call) => self.call("call", call.callee, &call.arguments),
            ExprKind::New { callee, ref arguments } => self.call("new", callee, arguments),
            ExprKind::SuperCall(ref call) => self.node("call _", &call.arguments),
            ExprKind::Import { specifier, options } => self.call("import", specifier, options.as_slice()),
            ExprKind::Native { .. } => unreachable!("natives are off"),
            ExprKind::Unary { operator: UnaryOperator::Minus, operand } if let Some(text) = self.negated(operand) => {
                self.word(text);
            }
            ExprKind::Unary { operator, operand } => self.node(format_args!("{operator:?}"), &[operand]),
            ExprKind::Update { increment, prefix, target } => {
                self.node(format_args!("update {increment} {prefix}"), &[target]);
            }
            ExprKind::Binary { operator, left, right } => self.node(format_args!("{operator:?}"), &[left, right]),
            ExprKind::Logical { operator, .. } => {
                self.list(format_args!("{operator:?}"), |this| this.flat(id, Some(operator)));
            }
            ExprKind::Conditional { test, consequent, alternate } => self.node("?", &[test, consequent, alternate]),
            ExprKind::Sequence(_) => self.list(",", |this| this.flat(id, None)),
            ExprKind::Assign { target, value } => self.node("=", &[target, value]),
            ExprKind::CompoundAssign { operator, target, value } => {
                self.node(format_args!("{operator:?}="), &[target, value]);
            }
            ExprKind::LogicalAssign { operator, target, value } => {
                self.node(format_args!("{operator:?}="), &[target, value]);
            }
            ExprKind::Yield(value) => self.node("yield", value.as_slice()),
            ExprKind::YieldAll(value) => self.node("yield*", &[value]),
            ExprKind::Await(value) => self.node("await", &[value]),
            ExprKind::ArrayPattern(ref pattern) => self.list("array-pattern", |this| {
                for element in &pattern.elements {
                    match *element {
                        Some(element) => this.element(element),
                        None => this.word("_"),
                    }
                }
                this.rest(pattern.rest);
            }),
            ExprKind::ObjectPattern(ref pattern) => self.list("object-pattern", |this| {
                for &(key, element) in &pattern.properties {
                    this.key(key);
                    this.element(element);
                }
                this.rest(pattern.rest);
            }),
        }
    }

    /// A minus before a BigInt is folded only in plain data, so the form folds it everywhere.
    fn negated(&self, operand: ExprId) -> Option<String> {
        match self.tree()[operand].kind {
            ExprKind::BigInt(ref value) => Some(format!("{}n", -&**value)),
            _ => None,
        }
    }

    fn property(&mut self, property: Property) {
        match property {
            Property::Value { key, value } => {
                self.key(key);
                self.expression(value);
            }
            Property::Method { key, kind, function } => self.method(key, kind, function),
            Property::Spread(source) => self.node("...", &[source]),
            Property::Prototype(value) => self.node("prototype", &[value]),
        }
    }
}
