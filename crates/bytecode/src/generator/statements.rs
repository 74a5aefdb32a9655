//! Statements other than loops, and the completion value of a script.

use minijs_parser::ast::{BinaryOperator, Block, Case, Catch, DeclarationKind, Declarator, Stmt, Switch, Try};
use minijs_parser::{Binding, ExprId, RefId, ScopeId, StmtId};

use super::Generator;
use super::calls::Argument;
use super::control::Exit;
use super::emitter::Label;
use crate::Instruction::*;
use crate::{Constant, Reg, Runtime};

/// A `switch` with fewer integer cases compares them one by one.
const MIN_TABLE_CASES: usize = 4;
/// How many entries of a jump table one case may pay for.
const MAX_ENTRIES_PER_CASE: usize = 12;

impl Generator<'_> {
    pub(super) fn statements(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.statement(statement));
    }

    /// Compiles the top level of a script or an eval. Only its last statement with a value can give the completion.
    pub(super) fn statements_with_completion(&mut self, statements: &[StmtId], completion: Reg) {
        let last = statements.iter().rposition(|&statement| has_value(&self.tree[statement])).unwrap_or(0);
        self.statements(&statements[..last]);
        self.completion = Some(completion);
        self.statements(&statements[last..]);
        self.completion = None;
    }

    pub(super) fn without_completion(&mut self, body: impl FnOnce(&mut Self)) {
        let completion = self.completion.take();
        body(self);
        self.completion = completion;
    }

    fn reset_completion(&mut self) {
        if let Some(dst) = self.completion {
            self.emit(LoadUndefined { dst });
        }
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        let (tree, position) = (self.tree, self.code.position);
        self.deeper(|this| this.at(position, |this| this.with_temporaries(|this| this.execute(&tree[id]))));
    }

    fn execute(&mut self, statement: &Stmt) {
        if has_value(statement) && !matches!(statement, Stmt::Expression(_)) {
            self.reset_completion();
        }
        match *statement {
            Stmt::Empty => {}
            Stmt::Expression(expression) => match self.completion {
                Some(completion) => self.value_into(expression, completion),
                None => self.effect(expression),
            },
            Stmt::Declaration { kind, ref declarators } => {
                declarators.iter().for_each(|&declarator| self.declare(kind, declarator));
            }
            Stmt::HoistBlockFunction { from, to } => self.hoist_block_function(from, to),
            Stmt::Block(ref block) => self.block(block),
            Stmt::If { test, consequent, alternate } => self.if_statement(test, consequent, alternate),
            Stmt::While { test, body } => self.while_loop(test, body),
            Stmt::DoWhile { body, test } => self.do_while_loop(body, test),
            Stmt::For(ref head) => self.for_loop(head),
            Stmt::ForEach(ref head) => self.for_each_loop(head),
            Stmt::Switch(ref switch) => self.switch(switch),
            Stmt::Labelled { label, body } => self.breakable(Some(label), |this, _| this.statement(body)),
            Stmt::Break(label) => self.leave(self.break_exit(label), None),
            Stmt::Continue(label) => self.leave(self.continue_exit(label), None),
            Stmt::Return(value) => self.return_statement(value),
            Stmt::Throw(exception) => self.visit(exception, |this| {
                let src = this.value(exception);
                this.emit(Throw { src });
            }),
            Stmt::Try(ref statement) => self.try_statement(statement),
            Stmt::With { object, scope, body } => self.with_statement(object, scope, body),
            Stmt::Field { key, value } => self.field(key, value),
            Stmt::Brand(symbol) => self.private_field(symbol, None),
            Stmt::StaticBlock(function) => self.run_initializer(function, Reg::THIS),
        }
    }

    fn block(&mut self, block: &Block) {
        self.in_scope(block.scope, |this| this.statements(&block.body));
    }

    fn declare(&mut self, kind: DeclarationKind, Declarator { target, value }: Declarator) {
        self.visit(target, |this| match (kind, value) {
            (DeclarationKind::Var, None) => {}
            (_, None) => {
                let dst = this.target_register(target).unwrap_or_else(|| this.temporary());
                this.emit(LoadUndefined { dst });
                this.assign_register(target, dst);
            }
            (DeclarationKind::Using | DeclarationKind::AwaitUsing, Some(value)) => {
                let resource = this.value(value);
                this.register_resource(kind, resource);
                this.assign_register(target, resource);
            }
            (_, Some(value)) => _ = this.assign(target, value),
        });
    }

    /// Records a value for disposal, if it is declared with `using`.
    pub(super) fn register_resource(&mut self, kind: DeclarationKind, resource: Reg) {
        if let DeclarationKind::Using | DeclarationKind::AwaitUsing = kind {
            let resources = self.resources.expect("a scope with `using` has disposal");
            let is_async = kind == DeclarationKind::AwaitUsing;
            self.run(Runtime::AddDisposable, [resources.into(), resource.into(), is_async.into()]);
        }
    }

    fn hoist_block_function(&mut self, from: RefId, to: RefId) {
        let closure = self.temporary();
        self.load_binding(from, closure, false);
        let place = self.binding_place(to);
        if self.tree[to].binding == Binding::Global && !self.is_dynamic(to) {
            self.run(Runtime::StoreGlobalBlockFunction, [self.tree[to].name.into(), closure.into()]);
        } else {
            self.write(place, closure);
        }
    }

    fn if_statement(&mut self, test: ExprId, consequent: StmtId, alternate: Option<StmtId>) {
        if let Some(target) = self.as_plain_jump(consequent) {
            self.branch(test, true, target);
            return self.statements(alternate.as_slice());
        }
        match alternate {
            Some(alternate) => self.if_else(test, |this| this.statement(consequent), |this| this.statement(alternate)),
            None => self.only_if(test, true, |this| this.statement(consequent)),
        }
    }

    /// The label of a statement that does nothing but jump there.
    fn as_plain_jump(&self, statement: StmtId) -> Option<Label> {
        let statement = match &self.tree[statement] {
            Stmt::Block(Block { body, .. }) if body.len() == 1 => &self.tree[body[0]],
            statement => statement,
        };
        self.direct_target(match *statement {
            Stmt::Break(label) => self.break_exit(label),
            Stmt::Continue(label) => self.continue_exit(label),
            _ => return None,
        })
    }

    fn return_statement(&mut self, value: Option<ExprId>) {
        match value {
            Some(value) if self.function.header.is_async && self.function.header.is_generator => {
                let value = self.push(Argument::Expression(value));
                self.return_awaited(value);
            }
            _ => {
                let value = value.map(|value| self.value(value));
                self.leave(Exit::Return, value);
            }
        }
    }

    fn with_statement(&mut self, object: ExprId, scope: ScopeId, body: StmtId) {
        self.code.position = self.tree[object].position;
        let object = self.runtime_value(Runtime::ToObject, [Argument::Expression(object)]);
        self.in_scope(scope, |this| {
            this.store_if_used(this.tree[scope].object, object);
            this.statement(body);
        });
    }

    fn try_statement(&mut self, statement: &Try) {
        let guarded = |this: &mut Self| match &statement.handler {
            Some(catch) => this.try_catch(|this| this.block(&statement.block), |this, it| this.catch(catch, it)),
            None => this.block(&statement.block),
        };
        let Some(finalizer) = &statement.finalizer else { return guarded(self) };
        self.try_finally(guarded, |this, _| {
            // A finalizer's value counts only if it jumps out.
            let saved = this.completion.map(|completion| (completion, this.push(completion.into())));
            this.reset_completion();
            this.block(finalizer);
            if let Some((completion, saved)) = saved {
                this.copy(completion, saved);
            }
        });
    }

    fn catch(&mut self, catch: &Catch, exception: Reg) {
        self.reset_completion();
        self.in_scope(catch.scope, |this| {
            if let Some(parameter) = catch.parameter {
                this.assign_register(parameter, exception);
            }
            this.block(&catch.body);
        });
    }

    fn switch(&mut self, switch: &Switch) {
        let tree = self.tree;
        let later_assigns = switch.cases.iter().any(|case| case.test.is_some_and(|test| tree[test].assigns));
        let discriminant = self.operand(switch.discriminant, later_assigns, None);
        self.in_scope(switch.scope, |this| {
            this.breakable(None, |this, end| {
                let labels: Vec<Label> = switch.cases.iter().map(|_| this.code.label()).collect();
                this.dispatch(discriminant, &switch.cases, &labels);
                let default = switch.cases.iter().position(|case| case.test.is_none());
                this.code.jump(default.map_or(end, |index| labels[index]));
                for (case, label) in switch.cases.iter().zip(labels) {
                    this.code.bind(label);
                    this.statements(&case.body);
                }
            });
        });
    }

    /// Jumps to the label of the first case that matches, and falls through if none does.
    fn dispatch(&mut self, discriminant: Reg, cases: &[Case], labels: &[Label]) {
        let tests: Vec<(ExprId, Label)> =
            cases.iter().zip(labels).filter_map(|(case, &label)| Some((case.test?, label))).collect();
        if let Some((first, table)) = self.jump_table(&tests) {
            return self.code.switch(discriminant, first, &table);
        }
        for (test, label) in tests {
            self.with_temporaries(|this| {
                this.branch_on_comparison(BinaryOperator::StrictEqual, discriminant, test, true, label);
            });
        }
    }

    /// The least case and the label for each integer from there, if the cases are all integers and close enough.
    fn jump_table(&self, tests: &[(ExprId, Label)]) -> Option<(i32, Vec<Option<Label>>)> {
        let values: Vec<i32> = tests.iter().map(|&(test, _)| self.fold_int32(test)).collect::<Option<_>>()?;
        let (&first, &last) = (values.iter().min()?, values.iter().max()?);
        let size = last.abs_diff(first) as usize + 1;
        if values.len() < MIN_TABLE_CASES || size > values.len() * MAX_ENTRIES_PER_CASE {
            return None;
        }
        let mut table = vec![None; size];
        for (value, &(_, label)) in values.into_iter().zip(tests) {
            table[value.abs_diff(first) as usize].get_or_insert(label);
        }
        Some((first, table))
    }

    /// A register that holds `value`, or `undefined` if there is none.
    pub(super) fn or_undefined(&mut self, value: Option<Reg>) -> Reg {
        value.unwrap_or_else(|| self.push(Constant::Undefined.into()))
    }
}

/// Whether a statement always replaces the completion value, if only with `undefined`.
fn has_value(statement: &Stmt) -> bool {
    matches!(
        statement,
        Stmt::Expression(_)
            | Stmt::If { .. }
            | Stmt::While { .. }
            | Stmt::DoWhile { .. }
            | Stmt::For(_)
            | Stmt::ForEach(_)
            | Stmt::Switch(_)
            | Stmt::Try(_)
            | Stmt::With { .. }
    )
}
