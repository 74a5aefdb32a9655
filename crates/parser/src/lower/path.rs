//! Reads a [path](crate::boa::starts_path) straight from the source.

use crate::resolve::Access;
use boa_ast::expression::Identifier;

use super::{Lowered, Lowering};
use crate::ast::ExprKind;
use crate::boa::starts_path;
use crate::lexer::{Kind, Lexer, Token};
use crate::{ExprId, Name, ProgramKind};

impl Lowering<'_> {
    /// The accesses and calls that `identifier` stands for, if it stands for a path.
    pub(super) fn path(&mut self, identifier: Identifier) -> Option<Lowered<ExprId>> {
        let source = &self.source[..self.path_end(&identifier)? as usize];
        let mut lexer = Lexer::new(source, self.start(&identifier), self.unit.kind == ProgramKind::Module);
        let first = lexer.next();
        Some(self.path_operand(first, &mut lexer).map(|(path, _)| path))
    }

    /// Lowers a path, or a key or an argument in one. Gives the token after it too.
    fn path_operand(&mut self, first: Token, lexer: &mut Lexer<'_>) -> Lowered<(ExprId, Token)> {
        let mut ahead = *lexer;
        let mut token = ahead.next();
        if !starts_path(first.kind) || token.kind == Kind::Arrow {
            return Ok((self.datum(first, lexer, Name::EMPTY)?, lexer.next()));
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
                    let (key, _closer) = self.path_operand(lexer.next(), lexer)?;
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
        let reference = self.refer(name, Access::Read, true);
        self.add_expression(ExprKind::Identifier(reference), word.start, false)
    }

    fn path_arguments(&mut self, lexer: &mut Lexer<'_>) -> Lowered<Box<[ExprId]>> {
        let mut arguments = smallvec::SmallVec::<[ExprId; 8]>::new();
        let mut token = lexer.next();
        while token.kind != Kind::CloseParen {
            let (argument, separator) = self.path_operand(token, lexer)?;
            arguments.push(argument);
            token = if separator.kind == Kind::Comma { lexer.next() } else { separator };
        }
        Ok(arguments.as_slice().into())
    }
}
