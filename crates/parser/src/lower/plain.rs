//! Reads plain code straight from the source: paths, and runs of plain statements. `boa/plain.rs` has their grammar.
//!
//! Each method here is given its first token, and gives back the one after what it has read.

use boa_ast::expression::Identifier;
use smallvec::SmallVec;
use std::ops::Range;

use super::pattern::Role;
use super::{Lowered, Lowering};
use crate::ast::{DeclarationKind, Declarator, ExprKind, Stmt};
use crate::boa::starts_path;
use crate::lexer::{Kind, Lexer, Token};
use crate::{ExprId, Name, Position, ProgramKind, StmtId, VariableKind};

impl<'a> Lowering<'a> {
    fn lexer_over(&self, range: Range<Position>) -> Lexer<'a> {
        Lexer::new(&self.source[..range.end as usize], range.start, self.unit.kind == ProgramKind::Module)
    }

    pub(super) fn append_plain_statements(&mut self, range: Range<Position>, body: &mut Vec<StmtId>) -> Lowered<()> {
        let lexer = &mut self.lexer_over(range);
        let mut token = lexer.next();
        while token.kind != Kind::End {
            if token.kind == Kind::Function {
                let (index, end) = self.function_from(token.start).expect("every function has its edit");
                body.extend(self.function_declaration(index)?);
                lexer.seek(end);
                token = lexer.next();
            } else {
                let (statement, next) = self.plain_statement(token, lexer)?;
                body.push(self.add_statement(statement));
                token = if next.kind == Kind::Semicolon { lexer.next() } else { next };
            }
        }
        Ok(())
    }

    fn plain_statement(&mut self, first: Token, lexer: &mut Lexer<'_>) -> Lowered<(Stmt, Token)> {
        match first.kind {
            Kind::Var => self.plain_declaration(DeclarationKind::Var, VariableKind::Var, lexer),
            Kind::Let => self.plain_declaration(DeclarationKind::Let, VariableKind::Let, lexer),
            Kind::Const => self.plain_declaration(DeclarationKind::Const, VariableKind::Const, lexer),
            Kind::Return => {
                let next = lexer.next();
                if next.after_newline || matches!(next.kind, Kind::Semicolon | Kind::End) {
                    return Ok((Stmt::Return(None), next));
                }
                let (value, next) = self.plain_operand(next, lexer, Name::EMPTY)?;
                Ok((Stmt::Return(Some(value)), next))
            }
            _ => {
                let (expression, next) = self.plain_expression(first, lexer)?;
                Ok((Stmt::Expression(expression), next))
            }
        }
    }

    fn plain_declaration(
        &mut self,
        kind: DeclarationKind,
        variable_kind: VariableKind,
        lexer: &mut Lexer<'_>,
    ) -> Lowered<(Stmt, Token)> {
        let mut declarators = SmallVec::<[Declarator; 4]>::new();
        loop {
            let (declarator, next) = self.plain_declarator(lexer.next(), variable_kind, lexer)?;
            declarators.push(declarator);
            if next.kind != Kind::Comma {
                return Ok((Stmt::Declaration { kind, declarators: declarators.as_slice().into() }, next));
            }
        }
    }

    fn plain_declarator(
        &mut self,
        word: Token,
        kind: VariableKind,
        lexer: &mut Lexer<'_>,
    ) -> Lowered<(Declarator, Token)> {
        let name = self.resolver.names.intern_token(self.source, word);
        let declare = |this: &mut Self, role| {
            this.last_position = word.start;
            this.name_target(name, word.start, role)
        };
        let next = lexer.next();
        if next.kind != Kind::Assign {
            let role = if kind == VariableKind::Var { Role::BareVar } else { Role::Declare(kind) };
            return Ok((Declarator { target: declare(self, role)?, value: None }, next));
        }
        let first = lexer.next();
        // As for any declarator, a function's variable is declared before it, and any other value's after it.
        let is_function =
            matches!(first.kind, Kind::Function | Kind::Async | Kind::OpenParen) || lexer.peek().kind == Kind::Arrow;
        let early_target = is_function.then(|| declare(self, Role::Declare(kind)));
        let (value, next) = self.plain_operand(first, lexer, name)?;
        let target = early_target.unwrap_or_else(|| declare(self, Role::Declare(kind)))?;
        Ok((Declarator { target, value: Some(value) }, next))
    }

    /// An operand, or an assignment of one.
    fn plain_expression(&mut self, first: Token, lexer: &mut Lexer<'_>) -> Lowered<(ExprId, Token)> {
        let assigns_variable = lexer.peek().kind == Kind::Assign;
        let mut name = Name::EMPTY;
        let (target, next) = if assigns_variable {
            name = self.resolver.names.intern_token(self.source, first);
            (self.name_target(name, first.start, Role::Assign)?, lexer.next())
        } else {
            self.plain_operand(first, lexer, name)?
        };
        if next.kind != Kind::Assign {
            return Ok((target, next));
        }
        let (value, next) = self.plain_operand(lexer.next(), lexer, name)?;
        let kind = self.store(target, value);
        Ok((self.add_expression(kind, self.position_of(target), assigns_variable), next))
    }

    /// The accesses and calls that `identifier` stands for, if it stands for a path.
    pub(super) fn path(&mut self, identifier: Identifier) -> Option<Lowered<ExprId>> {
        let range = self.start(&identifier)..self.plain_end(&identifier)?;
        let mut lexer = self.lexer_over(range);
        let first = lexer.next();
        Some(self.plain_operand(first, &mut lexer, Name::EMPTY).map(|(path, _)| path))
    }

    /// An anonymous function is called `name`.
    fn plain_operand(&mut self, first: Token, lexer: &mut Lexer<'_>, name: Name) -> Lowered<(ExprId, Token)> {
        let mut ahead = *lexer;
        let mut token = ahead.next();
        if !starts_path(first.kind) || token.kind == Kind::Arrow {
            return Ok((self.datum(first, lexer, name)?, lexer.next()));
        }
        *lexer = ahead;
        let mut path = self.path_head(first, !matches!(token.kind, Kind::Dot | Kind::OpenBracket | Kind::OpenParen));
        loop {
            let (kind, position) = match token.kind {
                Kind::Dot => {
                    let word = lexer.next();
                    let name = self.resolver.names.intern_token(self.source, word);
                    (ExprKind::Member { object: path, name }, word.start)
                }
                Kind::OpenBracket => {
                    let (key, _closer) = self.plain_operand(lexer.next(), lexer, Name::EMPTY)?;
                    (ExprKind::Index { object: path, key }, self.punctuator_before(key, b'['))
                }
                Kind::OpenParen => {
                    let position = self.callee_name_position(path).unwrap_or(token.start);
                    (ExprKind::Call { callee: path, arguments: self.path_arguments(lexer)? }, position)
                }
                _ => return Ok((path, token)),
            };
            path = self.add_expression(kind, position, false);
            self.last_position = position;
            token = lexer.next();
        }
    }

    fn path_head(&mut self, word: Token, is_alone: bool) -> ExprId {
        if word.kind == Kind::This {
            let this = self.this();
            return self.add_expression(ExprKind::This(this), word.start, false);
        }
        let name = self.resolver.names.intern_token(self.source, word);
        if is_alone {
            return self.variable_value(name, word.start);
        }
        // A callee is named in messages as it is spelled, even if it is `undefined`.
        self.variable(name, word.start, true).0
    }

    fn path_arguments(&mut self, lexer: &mut Lexer<'_>) -> Lowered<Box<[ExprId]>> {
        let mut arguments = SmallVec::<[ExprId; 8]>::new();
        let mut token = lexer.next();
        while token.kind != Kind::CloseParen {
            let (argument, separator) = self.plain_operand(token, lexer, Name::EMPTY)?;
            arguments.push(argument);
            token = if separator.kind == Kind::Comma { lexer.next() } else { separator };
        }
        Ok(arguments.as_slice().into())
    }
}
