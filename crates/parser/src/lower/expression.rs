//! Names, property accesses and calls, and the dispatch over all expressions.

use boa_ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_ast::expression::{self as boa, Identifier, OptionalOperationKind};
use boa_ast::{Expression, Spanned};

use super::{Hidden, Lowered, Lowering};
use crate::ast::{EvalCall, ExprKind, FunctionKind, SuperCall};
use crate::boa::Form;
use crate::lexer::Lexer;
use crate::resolve::Access;
use crate::{Binding, ExprId, Name, Position, RefId};

type Node = Lowered<(ExprKind, Position)>;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> Lowered<ExprId> {
        self.named_expression(expression, Name::EMPTY)
    }

    pub(super) fn optional_expression(&mut self, expression: Option<&Expression>) -> Lowered<Option<ExprId>> {
        expression.map(|expression| self.expression(expression)).transpose()
    }

    pub(super) fn expressions(&mut self, expressions: &[Expression]) -> Lowered<Box<[ExprId]>> {
        self.each(expressions, Self::expression)
    }

    /// Lowers a value that is stored in `target`, which names it unless the target is in parentheses.
    pub(super) fn assigned_value(&mut self, value: &Expression, target: Identifier) -> Lowered<ExprId> {
        let is_name = !self.is_parenthesized(&target) && self.plain_end(&target).is_none();
        let name = if is_name { self.name(target.sym()) } else { Name::EMPTY };
        self.named_expression(value, name)
    }

    /// Lowers an expression. An anonymous function or class is called `name`.
    pub(super) fn named_expression(&mut self, expression: &Expression, name: Name) -> Lowered<ExprId> {
        match expression.flatten() {
            Expression::Identifier(identifier) if let Some(path) = self.path(*identifier) => path,
            Expression::Identifier(identifier) => {
                let position = self.start(identifier);
                Ok(self.variable_value(self.name(identifier.sym()), position))
            }
            Expression::PropertyAccess(access) => self.access(access, false),
            Expression::Binary(binary) => self.binary(binary),
            Expression::ClassExpression(class) => self.class_expression(class, name),
            Expression::Literal(literal) => self.literal(literal, name),
            other => self.node(|this| this.expression_kind(other)),
        }
    }

    /// Lowers an expression that is used as a reference: a callee, or the operand of `delete`.
    pub(super) fn reference_expression(&mut self, expression: &Expression) -> Lowered<ExprId> {
        match expression.flatten() {
            Expression::Identifier(identifier) => {
                self.path(*identifier).unwrap_or_else(|| Ok(self.identifier(*identifier, true)))
            }
            Expression::PropertyAccess(access) => self.access(access, true),
            other => self.expression(other),
        }
    }

    fn expression_kind(&mut self, expression: &Expression) -> Node {
        match expression {
            Expression::Call(call) => return self.call(call),
            Expression::TaggedTemplate(template) => return self.tagged_template(template),
            Expression::Assign(assign) => return self.assignment(assign),
            Expression::Conditional(conditional) => return self.conditional(conditional),
            _ => {}
        }
        let position = self.start(expression);
        let kind = match expression {
            Expression::This(_) => ExprKind::This(self.this()),
            Expression::ArrayLiteral(array) => self.array_literal(array)?,
            Expression::ObjectLiteral(object) => self.object_literal(object)?,
            Expression::TemplateLiteral(template) => self.template(template)?,
            Expression::Spread(spread) => ExprKind::Spread(self.expression(spread.target())?),
            Expression::New(new) => ExprKind::New {
                callee: self.expression(new.constructor())?,
                arguments: self.expressions(new.arguments())?,
            },
            Expression::ImportCall(call) => ExprKind::Import {
                specifier: self.expression(call.specifier())?,
                options: self.optional_expression(call.options())?,
            },
            Expression::Optional(chain) => ExprKind::Chain(self.optional_chain(chain)?),
            Expression::Unary(unary) => self.unary(unary)?,
            Expression::Update(update) => self.update(update)?,
            Expression::Await(operand) => {
                self.note_await();
                ExprKind::Await(self.expression(operand.target())?)
            }
            Expression::Yield(operand) => {
                let value = operand.target().filter(|value| !self.stands_for(value, Form::BareYield));
                match self.optional_expression(value)? {
                    Some(iterable) if operand.delegate() => ExprKind::YieldAll(iterable),
                    value => ExprKind::Yield(value),
                }
            }
            _ => unreachable!("the other expressions are lowered by the callers"),
        };
        Ok((kind, position))
    }

    /// Adds a reference from the current scope. `escapes` tells whether, if it is `arguments`, the object may be
    /// changed or passed on.
    pub(super) fn refer(&mut self, name: Name, access: Access, escapes: bool) -> RefId {
        let receiver = self.context.receiver;
        if name == Name::ARGUMENTS && !matches!(receiver.kind, FunctionKind::TopLevel | FunctionKind::Initializer) {
            let facts = self.resolver.scope_facts(receiver.scope);
            facts.uses_arguments = true;
            facts.arguments_escape |= escapes;
        }
        self.resolver.refer(self.context.scope, name, access)
    }

    pub(super) fn identifier(&mut self, identifier: Identifier, escapes: bool) -> ExprId {
        let (name, position) = (self.name(identifier.sym()), self.start(&identifier));
        self.variable(name, position, escapes).0
    }

    pub(super) fn variable(&mut self, name: Name, position: Position, escapes: bool) -> (ExprId, RefId) {
        let reference = self.refer(name, Access::Read, escapes);
        (self.add_expression(ExprKind::Identifier(reference), position, false), reference)
    }

    /// A name that is read for its value alone, which makes a global `undefined` a constant.
    pub(super) fn variable_value(&mut self, name: Name, position: Position) -> ExprId {
        let (expression, reference) = self.variable(name, position, true);
        if self.is_spelled(name, "undefined") {
            self.undefined_reads.push((expression, reference));
        }
        expression
    }

    pub(super) fn this(&mut self) -> RefId {
        let receiver = self.context.receiver;
        let variable = self.use_hidden(receiver.scope, Hidden::This);
        let name = self.resolver.arenas[variable].name;
        let reference = self.resolver.add_reference(name, Binding::Variable(variable), false);
        self.resolver.arenas[reference].needs_check = !receiver.this_is_initialized;
        reference
    }

    /// Lowers a property access. `as_reference` tells that more is done with it than reading its value.
    pub(super) fn access(&mut self, access: &PropertyAccess, as_reference: bool) -> Lowered<ExprId> {
        self.node(|this| match access {
            PropertyAccess::Simple(access) if this.stands_for(access.target(), Form::Super) => {
                this.super_access(access.target(), access.field())
            }
            PropertyAccess::Simple(access) => {
                let object = match access.target() {
                    Expression::Identifier(identifier)
                        if !as_reference
                            && this.plain_end(identifier).is_none()
                            && this.is_element_or_length(access.field()) =>
                    {
                        this.identifier(*identifier, false)
                    }
                    object => this.expression(object)?,
                };
                this.field(object, access.field())
            }
            PropertyAccess::Private(access) => {
                let object = this.expression(access.target())?;
                Ok((ExprKind::PrivateMember { object, name: this.private_name(access.field()) }, this.last_position))
            }
            PropertyAccess::Super(_) => unreachable!("an edit stands for `super`"),
        })
    }

    fn is_element_or_length(&mut self, field: &PropertyAccessField) -> bool {
        let PropertyAccessField::Const(name) = field else { return true };
        let position = self.start(name);
        let text = &self.source[position as usize..];
        text.starts_with(b"length") && Lexer::token_at(self.source, position).end == position + 6
    }

    /// The name after a dot, and its place.
    fn property_name(&mut self, name: &Identifier) -> (Name, Position) {
        let position = self.start(name);
        (self.name_at(position), position)
    }

    fn field(&mut self, object: ExprId, field: &PropertyAccessField) -> Node {
        Ok(match field {
            PropertyAccessField::Const(name) => {
                let (name, position) = self.property_name(name);
                (ExprKind::Member { object, name }, position)
            }
            PropertyAccessField::Expr(key) => {
                let key = self.expression(key)?;
                (ExprKind::Index { object, key }, self.punctuator_before(key, b'['))
            }
        })
    }

    /// The position of `punctuator` if only spaces separate it from where `operand` is reported, and else that place.
    pub(super) fn punctuator_before(&self, operand: ExprId, punctuator: u8) -> Position {
        let position = self.position_of(operand);
        match self.source[..position as usize].trim_ascii_end() {
            [before @ .., last] if *last == punctuator => before.len() as Position,
            _ => position,
        }
    }

    fn super_access(&mut self, keyword: &Expression, field: &PropertyAccessField) -> Node {
        let position = self.start(keyword);
        let home = self.context.receiver.home.expect("only methods have `super`");
        let this = self.this();
        let home = self.use_hidden(home.scope, home.variable());
        Ok(match field {
            PropertyAccessField::Const(name) => {
                let (name, position) = self.property_name(name);
                (ExprKind::SuperMember { this, home, name }, position)
            }
            PropertyAccessField::Expr(key) => {
                (ExprKind::SuperIndex { this, home, key: self.expression(key)? }, position)
            }
        })
    }

    fn super_call(&mut self, arguments: &[Expression]) -> Lowered<ExprKind> {
        let receiver = self.context.receiver;
        let home = receiver.home.expect("only constructors call `super`");
        let arguments = self.expressions(arguments)?;
        self.context.assignments += 1;
        Ok(ExprKind::SuperCall(Box::new(SuperCall {
            arguments,
            constructor: self.use_hidden(receiver.scope, Hidden::Callee),
            new_target: self.use_hidden(receiver.scope, Hidden::NewTarget),
            this: self.use_hidden(receiver.scope, Hidden::This),
            initializer: self.find_hidden(home.scope, Hidden::Initializer),
        })))
    }

    /// A call is reported at the name that it calls, or else at its arguments.
    pub(super) fn call_position(&mut self, callee: ExprId, arguments: &impl Spanned) -> Position {
        self.callee_name_position(callee).unwrap_or_else(|| self.start(arguments))
    }

    pub(super) fn callee_name_position(&self, callee: ExprId) -> Option<Position> {
        use ExprKind::{Identifier, Member, PrivateMember, SuperMember};
        let is_named = matches!(
            self.resolver.arenas[callee].kind,
            Identifier(_) | Member { .. } | PrivateMember { .. } | SuperMember { .. }
        );
        is_named.then(|| self.position_of(callee))
    }

    fn call(&mut self, call: &boa::Call) -> Node {
        match self.stand_in(call.function()).map(|mark| (mark.edit.form, mark.edit.start)) {
            Some((Form::Super, position)) => return Ok((self.super_call(call.args())?, position)),
            Some((Form::Native, position)) => {
                let name = self.name_at(position + 1);
                return Ok((ExprKind::Native { name, arguments: self.expressions(call.args())? }, position));
            }
            _ => {}
        }
        let callee = self.reference_expression(call.function())?;
        let (position, arguments) = (self.call_position(callee, call), self.expressions(call.args())?);
        if let ExprKind::Identifier(reference) = self.resolver.arenas[callee].kind
            && self.is_spelled(self.resolver.arenas[reference].name, "eval")
        {
            let site = self.add_eval_site();
            return Ok((ExprKind::Eval(Box::new(EvalCall { callee, arguments, site })), position));
        }
        Ok((ExprKind::Call { callee, arguments }, position))
    }

    fn optional_chain(&mut self, chain: &boa::Optional) -> Lowered<ExprId> {
        let before = self.context.assignments;
        let mut object = self.reference_expression(chain.target())?;
        for operation in chain.chain() {
            let callee = object;
            if operation.shorted() {
                let assigns = self.context.assignments != before;
                object = self.add_expression(ExprKind::Optional(object), self.position_of(object), assigns);
            }
            let (kind, position) = match operation.kind() {
                OptionalOperationKind::SimplePropertyAccess { field } => self.field(object, field)?,
                OptionalOperationKind::PrivatePropertyAccess { field } => {
                    (ExprKind::PrivateMember { object, name: self.private_name(*field) }, self.last_position)
                }
                OptionalOperationKind::Call { args } => {
                    let position = self.call_position(callee, operation);
                    (ExprKind::Call { callee: object, arguments: self.expressions(args)? }, position)
                }
            };
            object = self.add_expression(kind, position, self.context.assignments != before);
        }
        Ok(object)
    }
}
