//! Statements.

use super::pattern::{Role, Target};
use super::text::{Extent, Mark};
use super::{Hidden, Lowered, Lowering};
use crate::Position;
use crate::ast::{Block, Case, Catch, DeclarationKind, For, ForEach, ForEachKind, Stmt, Switch, Try};
use crate::boa::Form;
use crate::{ExprId, ScopeKind, StmtId, VariableKind};
use boa_ast::declaration::{Binding, LexicalDeclaration};
use boa_ast::expression::Identifier;
use boa_ast::expression::operator::assign::AssignTarget;
use boa_ast::operations::bound_names;
use boa_ast::statement::iteration::{ForLoopInitializer, IterableLoopInitializer};
use boa_ast::statement::{self as boa, LabelledItem};
use boa_ast::{Expression, Statement, StatementListItem};
use std::ops::Range;

impl Lowering<'_> {
    pub(super) fn statements(&mut self, items: &[StatementListItem]) -> Lowered<Box<[StmtId]>> {
        let this_was_initialized = self.context.receiver.this_is_initialized;
        let mut body = Vec::with_capacity(items.len());
        self.append_statements(items, &mut body)?;
        self.context.receiver.this_is_initialized = this_was_initialized;
        Ok(body.into())
    }

    /// The body of a function. Many are plain, and then need no parser.
    pub(super) fn function_statements(&mut self, extent: Extent) -> Lowered<Box<[StmtId]>> {
        let (plain, rest) = self.split_off_plain_statements(extent);
        let mut body = Vec::new();
        self.append_plain_statements(plain, &mut body)?;
        if let Some(rest) = rest {
            let this_was_initialized = self.context.receiver.this_is_initialized;
            self.with_statements(rest, |this, items| this.append_statements(items, &mut body))?;
            self.context.receiver.this_is_initialized = this_was_initialized;
        }
        Ok(body.into())
    }

    fn append_statements(&mut self, items: &[StatementListItem], body: &mut Vec<StmtId>) -> Lowered<()> {
        for item in items {
            let statement = match item {
                StatementListItem::Statement(statement) => statement.as_ref(),
                StatementListItem::Declaration(declaration) => {
                    body.push(self.declaration(declaration)?);
                    continue;
                }
            };
            match self.left_out(statement).map(|mark| (mark, mark.edit.form)) {
                Some((_, Form::FunctionDeclaration(index))) => body.extend(self.function_declaration(index)?),
                Some((part, _)) => {
                    self.with_inner_statements(part.extent(), |this, items| this.append_statements(items, body))?;
                }
                None if let Some(range) = self.plain_run(statement) => self.append_plain_statements(range, body)?,
                None => body.push(self.statement(statement)?),
            }
            if let Statement::Expression(Expression::Call(call)) = statement
                && self.stands_for(call.function(), Form::Super)
            {
                self.context.receiver.this_is_initialized = true;
            }
        }
        Ok(())
    }

    /// The function declaration or the part that `statement` stands for.
    fn left_out(&self, statement: &Statement) -> Option<Mark> {
        self.mark(first_var(statement)?)
            .filter(|mark| matches!(mark.edit.form, Form::FunctionDeclaration(_) | Form::Statements))
    }

    /// The plain statements that `statement` stands for.
    fn plain_run(&mut self, statement: &Statement) -> Option<Range<Position>> {
        let name = first_var(statement)?;
        let end = self.plain_end(name)?;
        Some(self.start(name)..end)
    }

    fn statement(&mut self, statement: &Statement) -> Lowered<StmtId> {
        let lowered = match (statement, self.left_out(statement).map(|mark| (mark, mark.edit.form))) {
            // The body of an `if` in sloppy code, which counts as a block.
            (_, Some((_, Form::FunctionDeclaration(index)))) => self.scoped(ScopeKind::Block, |this, scope| {
                Ok(Stmt::Block(Block { scope, body: this.function_declaration(index)?.into_iter().collect() }))
            })?,
            (_, Some((part, _))) => return Ok(self.with_inner_statements(part.extent(), Self::statements)?[0]),
            (Statement::Var(declaration), None) => {
                return self.variable_declaration(DeclarationKind::Var, declaration.0.as_ref());
            }
            (Statement::Expression(Expression::Assign(assign)), None)
                if let AssignTarget::Identifier(name) = assign.lhs()
                    && let Some(mark) = self.mark(name).filter(|mark| mark.edit.form == Form::ExportDefault) =>
            {
                return self.export_default(assign.rhs(), mark.edit.start);
            }
            (_, None) => self.deeper(|this| this.statement_kind(statement))?,
        };
        Ok(self.add_statement(lowered))
    }

    fn statement_kind(&mut self, statement: &Statement) -> Lowered<Stmt> {
        Ok(match statement {
            Statement::Empty | Statement::Debugger => Stmt::Empty,
            Statement::Var(_) => unreachable!("the caller lowers declarations"),
            Statement::Expression(expression) => Stmt::Expression(self.expression(expression)?),
            Statement::Block(block) => Stmt::Block(self.block(block)?),
            Statement::If(node) => Stmt::If {
                test: self.expression(node.cond())?,
                consequent: self.statement(node.body())?,
                alternate: node.else_node().map(|alternate| self.statement(alternate)).transpose()?,
            },
            Statement::WhileLoop(node) => {
                Stmt::While { test: self.expression(node.condition())?, body: self.loop_body(node.body())? }
            }
            Statement::DoWhileLoop(node) => {
                Stmt::DoWhile { body: self.loop_body(node.body())?, test: self.expression(node.cond())? }
            }
            Statement::ForLoop(node) => self.for_loop(node)?,
            Statement::ForInLoop(node) => self.for_in(node)?,
            Statement::ForOfLoop(node) => {
                let kind = if node.r#await() { ForEachKind::AwaitOf } else { ForEachKind::Of };
                if node.r#await() {
                    self.note_await();
                }
                self.for_each(kind, node.initializer(), node.iterable(), node.body())?
            }
            Statement::Switch(node) => self.switch(node)?,
            Statement::Continue(_) => Stmt::Continue(None),
            Statement::Break(_) => Stmt::Break(None),
            Statement::Return(node) => Stmt::Return(self.optional_expression(node.target())?),
            Statement::Labelled(node) => self.labelled(node)?,
            Statement::Throw(node) => {
                match self.stand_in(node.target()).map(|mark| (mark.edit.start, mark.edit.form)) {
                    Some((keyword, Form::LabelledJump { label })) => {
                        let label = Some(self.name_at(label));
                        if self.source[keyword as usize] == b'b' { Stmt::Break(label) } else { Stmt::Continue(label) }
                    }
                    _ => Stmt::Throw(self.expression(node.target())?),
                }
            }
            Statement::Try(node) => Stmt::Try(Box::new(Try {
                block: self.block(node.block())?,
                handler: node.catch().map(|handler| self.catch(handler)).transpose()?,
                finalizer: node.finally().map(|finalizer| self.block(finalizer.block())).transpose()?,
            })),
            Statement::With(node) => self.with(node)?,
        })
    }

    fn block(&mut self, block: &boa::Block) -> Lowered<Block> {
        self.scoped(ScopeKind::Block, |this, scope| Ok(Block { scope, body: this.statements(block.statement_list())? }))
    }

    fn in_loop<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.context.loop_depth += 1;
        let result = lower(self);
        self.context.loop_depth -= 1;
        result
    }

    fn loop_body(&mut self, body: &Statement) -> Lowered<StmtId> {
        self.in_loop(|this| this.statement(body))
    }

    fn labelled(&mut self, node: &boa::Labelled) -> Lowered<Stmt> {
        let LabelledItem::Statement(statement) = node.item() else { unreachable!("boa sees no functions") };
        let body = match self.left_out(statement).map(|mark| mark.edit.form) {
            Some(Form::FunctionDeclaration(index)) => self.function_declaration(index)?,
            _ => Some(self.statement(statement)?),
        };
        Ok(body.map_or(Stmt::Empty, |body| Stmt::Labelled { label: self.name(node.label()), body }))
    }

    fn for_loop(&mut self, node: &boa::ForLoop) -> Lowered<Stmt> {
        self.scoped(ScopeKind::Block, |this, scope| {
            let mut per_iteration = false;
            let init = match node.init() {
                None => None,
                Some(ForLoopInitializer::Expression(expression)) => {
                    let expression = this.expression(expression)?;
                    Some(this.add_statement(Stmt::Expression(expression)))
                }
                Some(ForLoopInitializer::Var(vars)) => {
                    Some(this.variable_declaration(DeclarationKind::Var, vars.0.as_ref())?)
                }
                Some(ForLoopInitializer::Lexical(lexical)) => {
                    per_iteration = matches!(lexical.declaration(), LexicalDeclaration::Let(_));
                    Some(this.lexical_declaration(lexical.declaration())?)
                }
            };
            let (test, update) =
                (this.optional_expression(node.condition())?, this.optional_expression(node.final_expr())?);
            Ok(Stmt::For(Box::new(For {
                scope,
                per_iteration,
                init,
                test,
                update,
                body: this.loop_body(node.body())?,
            })))
        })
    }

    fn for_in(&mut self, node: &boa::ForInLoop) -> Lowered<Stmt> {
        let lower_loop =
            |this: &mut Self| this.for_each(ForEachKind::In, node.initializer(), node.target(), node.body());
        match node.initializer() {
            IterableLoopInitializer::Var(variable) if variable.init().is_some() => {
                self.scoped(ScopeKind::Block, |this, scope| {
                    let first = this.variable_declaration(DeclarationKind::Var, std::slice::from_ref(variable))?;
                    let then = lower_loop(this)?;
                    Ok(Stmt::Block(Block { scope, body: Box::new([first, this.add_statement(then)]) }))
                })
            }
            _ => lower_loop(self),
        }
    }

    fn for_each(
        &mut self,
        kind: ForEachKind,
        head: &IterableLoopInitializer,
        subject: &Expression,
        body: &Statement,
    ) -> Lowered<Stmt> {
        let (subject_scope, subject) = self.scoped(ScopeKind::Block, |this, scope| {
            if let IterableLoopInitializer::Let(binding) | IterableLoopInitializer::Const(binding) = head {
                for symbol in bound_names(binding) {
                    let name = this.name(symbol);
                    this.resolver.declare(scope, name, VariableKind::Let);
                }
            }
            Ok((scope, this.expression(subject)?))
        })?;
        self.scoped(ScopeKind::Block, |this, scope| {
            let (declaration, target) = this.in_loop(|this| this.loop_target(head))?;
            let body = this.loop_body(body)?;
            Ok(Stmt::ForEach(Box::new(ForEach { kind, subject_scope, subject, scope, declaration, target, body })))
        })
    }

    fn loop_target(&mut self, head: &IterableLoopInitializer) -> Lowered<(Option<DeclarationKind>, ExprId)> {
        let target = match head {
            IterableLoopInitializer::Identifier(identifier) => Target::Identifier(*identifier),
            IterableLoopInitializer::Access(access) => Target::Access(access),
            IterableLoopInitializer::Pattern(pattern) => Target::Pattern(pattern),
            IterableLoopInitializer::Var(variable) => {
                return self.loop_binding(DeclarationKind::Var, variable.binding());
            }
            IterableLoopInitializer::Let(binding) => return self.loop_binding(DeclarationKind::Let, binding),
            IterableLoopInitializer::Const(binding) => {
                let kind = self.constant_kind(binding);
                return self.loop_binding(kind, binding);
            }
        };
        Ok((None, self.target(target, Role::Assign)?))
    }

    fn loop_binding(&mut self, kind: DeclarationKind, binding: &Binding) -> Lowered<(Option<DeclarationKind>, ExprId)> {
        Ok((Some(kind), self.declared_target(kind, binding)?))
    }

    fn switch(&mut self, node: &boa::Switch) -> Lowered<Stmt> {
        let discriminant = self.expression(node.val())?;
        self.scoped(ScopeKind::Switch, |this, scope| {
            let cases = this.each(node.cases(), |this, case| {
                Ok(Case {
                    test: this.optional_expression(case.condition())?,
                    body: this.statements(case.body().statements())?,
                })
            })?;
            Ok(Stmt::Switch(Box::new(Switch { discriminant, scope, cases })))
        })
    }

    fn catch(&mut self, node: &boa::Catch) -> Lowered<Catch> {
        self.scoped(ScopeKind::Catch, |this, scope| {
            let parameter = node.parameter().map(|binding| match binding {
                Binding::Identifier(_) => this.binding(binding, Role::Declare(VariableKind::CatchParameter)),
                Binding::Pattern(_) => this.binding(binding, Role::Declare(VariableKind::Let)),
            });
            Ok(Catch { scope, parameter: parameter.transpose()?, body: this.block(node.block())? })
        })
    }

    fn with(&mut self, node: &boa::With) -> Lowered<Stmt> {
        let object = self.expression(node.expression())?;
        self.scoped(ScopeKind::With, |this, scope| {
            this.resolver.arenas[scope].object = Some(this.use_hidden(scope, Hidden::Object));
            this.pending.with_scopes.push(scope);
            let body = this.statement(node.statement())?;
            this.pending.with_scopes.pop_if(|innermost| *innermost == scope);
            Ok(Stmt::With { object, scope, body })
        })
    }
}

/// The name that a `var` statement begins with. Such a statement may be a stand-in.
fn first_var(statement: &Statement) -> Option<&Identifier> {
    let Statement::Var(declaration) = statement else { return None };
    let Binding::Identifier(name) = declaration.0.as_ref()[0].binding() else { return None };
    Some(name)
}
