//! Names, property accesses and calls, and the dispatch over all expressions.

use super::function::FunctionParts;
use super::{Hidden, Home, Lowered, Lowering};
use crate::ast::{EvalCall, ExprKind, FunctionKind, SuperCall};
use crate::front::{Mark, Scanner};
use crate::resolve::Access;
use crate::{Binding, ExprId, Name, Position, RefId, VarId};
use boa_ast::expression::access::{PropertyAccess, PropertyAccessField, SuperPropertyAccess};
use boa_ast::expression::{self as boa, Identifier, ImportPhase, OptionalOperationKind};
use boa_ast::{Expression, Spanned};
use boa_interner::Sym;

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

    /// Whether a target was written in parentheses, which boa drops.
    pub(super) fn is_parenthesized(&self, target: &impl Spanned) -> bool {
        let end = self.tree.positions.of(target.span().end());
        Scanner::new(self.tree.source, end).next().is_some_and(|token| token.is(")"))
    }

    /// Lowers a value that is stored in `target`, which names it unless the target is in parentheses.
    pub(super) fn assigned_value(&mut self, value: &Expression, target: Identifier) -> Lowered<ExprId> {
        let takes_name =
            FunctionParts::of(value.flatten()).is_some() || matches!(value.flatten(), Expression::ClassExpression(_));
        if !takes_name || self.is_parenthesized(&target) {
            return self.expression(value);
        }
        let name = self.name(target.sym());
        self.named_expression(value, name)
    }

    /// Lowers an expression. An anonymous function or class is called `name`.
    pub(super) fn named_expression(&mut self, expression: &Expression, name: Name) -> Lowered<ExprId> {
        match expression.flatten() {
            Expression::Identifier(identifier) => {
                let (expression, reference) = self.identifier(*identifier, true)?;
                if self.is_spelled(identifier.sym(), "undefined") {
                    self.undefined_reads.push((expression, reference));
                }
                Ok(expression)
            }
            Expression::PropertyAccess(access) => self.access(access, false),
            Expression::Binary(binary) => self.binary(binary),
            Expression::ClassExpression(class) => self.class_expression(class, name),
            other => match FunctionParts::of(other) {
                Some(parts) => crate::with_stack(|| self.function_expression(parts, name)),
                None => self.node(|this| this.expression_kind(other)),
            },
        }
    }

    /// Lowers an expression that is used as a reference: a callee, or the operand of `delete`.
    pub(super) fn reference_expression(&mut self, expression: &Expression) -> Lowered<ExprId> {
        match expression.flatten() {
            Expression::Identifier(identifier) => Ok(self.identifier(*identifier, true)?.0),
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
            Expression::BinaryInPrivate(test) => return self.private_in(test),
            _ => {}
        }
        let position = self.start(expression);
        let kind = match expression {
            Expression::This(_) => ExprKind::This(self.this()),
            Expression::NewTarget(_) => ExprKind::NewTarget(self.new_target()?),
            Expression::ImportMeta(_) => ExprKind::ImportMeta,
            Expression::Literal(literal) => self.literal(literal),
            Expression::RegExpLiteral(literal) => self.regexp_literal(literal, position)?,
            Expression::ArrayLiteral(array) => self.array_literal(array)?,
            Expression::ObjectLiteral(object) => self.object_literal(object)?,
            Expression::TemplateLiteral(template) => self.template(template)?,
            Expression::Spread(spread) => ExprKind::Spread(self.expression(spread.target())?),
            Expression::New(new) => ExprKind::New {
                callee: self.expression(new.constructor())?,
                arguments: self.expressions(new.arguments())?,
            },
            Expression::SuperCall(call) => self.super_call(call)?,
            Expression::ImportCall(call) if call.phase() == ImportPhase::Evaluation => ExprKind::Import {
                specifier: self.expression(call.specifier())?,
                options: self.optional_expression(call.options())?,
            },
            Expression::ImportCall(_) => return self.error("Import phases are not supported"),
            Expression::Optional(chain) => ExprKind::Chain(self.optional_chain(chain)?),
            Expression::Unary(unary) => self.unary(unary)?,
            Expression::Update(update) => self.update(update)?,
            Expression::Await(operand) => {
                self.note_await()?;
                ExprKind::Await(self.expression(operand.target())?)
            }
            Expression::Yield(operand) => match self.optional_expression(operand.target())? {
                Some(iterable) if operand.delegate() => ExprKind::YieldAll(iterable),
                value => ExprKind::Yield(value),
            },
            _ => unreachable!("the other expressions are lowered by the callers"),
        };
        Ok((kind, position))
    }

    /// Adds a reference from the current scope. `escapes` tells whether, if it is `arguments`, the object may be
    /// changed or passed on.
    pub(super) fn refer(&mut self, name: Name, access: Access, escapes: bool) -> Lowered<RefId> {
        let receiver = self.context.receiver;
        if name == self.arguments_name && receiver.kind != FunctionKind::TopLevel {
            if receiver.kind == FunctionKind::Initializer {
                return self
                    .error("'arguments' is not allowed in class field initializer or static initialization block");
            }
            let facts = self.resolver.scope_facts(receiver.scope);
            facts.uses_arguments = true;
            facts.arguments_escape |= escapes;
        }
        Ok(self.resolver.refer(self.context.scope, name, access))
    }

    pub(super) fn identifier(&mut self, identifier: Identifier, escapes: bool) -> Lowered<(ExprId, RefId)> {
        let (name, position) = (self.name(identifier.sym()), self.start(&identifier));
        let reference = self.refer(name, Access::Read, escapes)?;
        Ok((self.add_expression(ExprKind::Identifier(reference), position, false), reference))
    }

    fn this(&mut self) -> RefId {
        let receiver = self.context.receiver;
        let variable = self.use_hidden(receiver.scope, Hidden::This);
        let name = self.resolver.arenas[variable].name;
        let reference = self.resolver.add_reference(name, Binding::Variable(variable), false);
        self.resolver.arenas[reference].needs_check = !receiver.this_is_initialized;
        reference
    }

    fn new_target(&mut self) -> Lowered<VarId> {
        if self.context.receiver.kind == FunctionKind::TopLevel {
            return self.error("new.target expression is not allowed here");
        }
        Ok(self.use_hidden(self.context.receiver.scope, Hidden::NewTarget))
    }

    pub(super) fn home_variable(&mut self, home: Home) -> VarId {
        self.use_hidden(home.scope, if home.is_static { Hidden::StaticHome } else { Hidden::Home })
    }

    /// Lowers a property access. `as_reference` tells that more is done with it than reading its value.
    pub(super) fn access(&mut self, access: &PropertyAccess, as_reference: bool) -> Lowered<ExprId> {
        self.node(|this| match access {
            PropertyAccess::Simple(access) => {
                let is_plain_read = !as_reference
                    && !matches!(access.field(), PropertyAccessField::Const(name) if !this.is_spelled(name.sym(), "length"));
                let object = match access.target() {
                    Expression::Identifier(identifier) if is_plain_read => this.identifier(*identifier, false)?.0,
                    object => this.expression(object)?,
                };
                this.field(object, access.field())
            }
            PropertyAccess::Private(access) => {
                let object = this.expression(access.target())?;
                Ok((ExprKind::PrivateMember { object, name: this.private_name(access.field())? }, this.last_position))
            }
            PropertyAccess::Super(access) => this.super_access(access),
        })
    }

    fn field(&mut self, object: ExprId, field: &PropertyAccessField) -> Node {
        Ok(match field {
            PropertyAccessField::Const(name) => {
                (ExprKind::Member { object, name: self.name(name.sym()) }, self.start(name))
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
        match self.tree.source[..position as usize].trim_ascii_end() {
            [before @ .., last] if *last == punctuator => before.len() as Position,
            _ => position,
        }
    }

    fn super_access(&mut self, access: &SuperPropertyAccess) -> Node {
        let position = self.start(access);
        let Some(home) = self.context.receiver.home else { return self.error("'super' keyword unexpected here") };
        let (this, home) = (self.this(), self.home_variable(home));
        Ok(match access.field() {
            PropertyAccessField::Const(name) => {
                (ExprKind::SuperMember { this, home, name: self.name(name.sym()) }, self.start(name))
            }
            PropertyAccessField::Expr(key) => {
                (ExprKind::SuperIndex { this, home, key: self.expression(key)? }, position)
            }
        })
    }

    fn super_call(&mut self, call: &boa::SuperCall) -> Lowered<ExprKind> {
        let receiver = self.context.receiver;
        let Some(home) = receiver.home.filter(|_| receiver.kind == FunctionKind::DerivedConstructor) else {
            return self.error("'super' keyword unexpected here");
        };
        let arguments = self.expressions(call.arguments())?;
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
        use ExprKind::{Identifier, Member, PrivateMember, SuperMember};
        match self.resolver.arenas[callee].kind {
            Identifier(_) | Member { .. } | PrivateMember { .. } | SuperMember { .. } => self.position_of(callee),
            _ => self.start(arguments),
        }
    }

    fn call(&mut self, call: &boa::Call) -> Node {
        let called_name = match call.function().flatten() {
            Expression::Identifier(identifier) => Some(*identifier),
            _ => None,
        };
        if let Some(native) = called_name.filter(|name| self.tree.has_mark(name.sym(), Mark::Native)) {
            let (name, position) = (self.name(native.sym()), self.start(&native));
            let text = self.names.text(name).to_string();
            if !self.request.input.options.natives.is_some_and(|exists| exists(&text)) {
                return self.error(format!("{text} is not defined"));
            }
            return Ok((ExprKind::Native { name, arguments: self.expressions(call.args())? }, position));
        }
        let callee = self.reference_expression(call.function())?;
        let (position, arguments) = (self.call_position(callee, call), self.expressions(call.args())?);
        if called_name.is_some_and(|name| name.sym() == Sym::EVAL) {
            self.prepare_eval_site();
            return Ok((ExprKind::Eval(Box::new(EvalCall { callee, arguments, scope: self.context.scope })), position));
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
                    (ExprKind::PrivateMember { object, name: self.private_name(*field)? }, self.last_position)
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
