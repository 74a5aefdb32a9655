//! Words errors the way V8 does.

use super::{Failed, Parsed, PreParser};
use crate::error::EarlyError;
use crate::lexer::{Fault, Kind, Lexer, Token, values};
use crate::{ParseErrorKind, Position};

pub(super) const EVAL_OR_ARGUMENTS: &str = "Unexpected eval or arguments in strict mode";
pub(super) const STRICT_RESERVED: &str = "Unexpected strict mode reserved word";
pub(super) const RESERVED: &str = "Unexpected reserved word";
pub(super) const ESCAPED_KEYWORD: &str = "Keyword must not contain escaped characters";
pub(super) const INVALID_TOKEN: &str = "Invalid or unexpected token";
pub(super) const INVALID_PATTERN: &str = "Invalid destructuring assignment target";
pub(super) const REST_NOT_LAST: &str = "Rest element must be last element";
pub(super) const REST_PARAMETER_NOT_LAST: &str = "Rest parameter must be last formal parameter";
pub(super) const MALFORMED_ARROW: &str = "Malformed arrow function parameter list";
pub(super) const MISPLACED_AWAIT: &str = "await is only valid in async functions and the top level bodies of modules";

impl PreParser<'_> {
    #[cold]
    pub(super) fn give_up<T>(&mut self, error: EarlyError) -> Parsed<T> {
        self.error = Some(error);
        Err(Failed)
    }

    #[cold]
    pub(super) fn fail_at<T>(&mut self, position: Position, message: impl Into<String>) -> Parsed<T> {
        self.give_up(EarlyError::syntax(message, position))
    }

    /// Fails at the next token. If that is no token, or the input has ended, then that is the fault.
    #[cold]
    pub(super) fn fail<T>(&mut self, message: impl Into<String>) -> Parsed<T> {
        if self.at(Kind::Illegal) {
            return self.unexpected();
        }
        let kind = if self.at(Kind::End) { ParseErrorKind::Incomplete } else { ParseErrorKind::Syntax };
        self.give_up(EarlyError { kind, message: message.into(), position: self.token.start })
    }

    #[cold]
    pub(super) fn unexpected<T>(&mut self) -> Parsed<T> {
        self.unexpected_token(self.token)
    }

    #[cold]
    pub(super) fn unexpected_token<T>(&mut self, token: Token) -> Parsed<T> {
        let text = String::from_utf8_lossy(self.lexer.text(token));
        let message = match token.kind {
            Kind::End => "Unexpected end of input".to_owned(),
            Kind::Illegal => describe(token.fault).to_owned(),
            Kind::Number => "Unexpected number".to_owned(),
            Kind::String => "Unexpected string".to_owned(),
            Kind::TemplateHead | Kind::TemplateTail => "Unexpected template string".to_owned(),
            Kind::Await | Kind::Enum => RESERVED.to_owned(),
            Kind::EscapedWord if !Kind::of_word(self.spelling_at(token.start).as_bytes()).may_be_identifier() => {
                ESCAPED_KEYWORD.to_owned()
            }
            kind if kind.is_reserved_in_strict_code() && self.context.strict => STRICT_RESERVED.to_owned(),
            kind if kind.may_be_identifier() || kind == Kind::PrivateName => format!("Unexpected identifier '{text}'"),
            _ => format!("Unexpected token '{text}'"),
        };
        let is_incomplete =
            token.kind == Kind::End || matches!(token.fault, Fault::UnterminatedComment | Fault::UnterminatedTemplate);
        let kind = if is_incomplete { ParseErrorKind::Incomplete } else { ParseErrorKind::Syntax };
        self.give_up(EarlyError { kind, message, position: token.start })
    }

    /// Fails where a statement, or an argument, should have ended. After `await` the likely cause is a missing `async`.
    #[cold]
    pub(super) fn missing_semicolon<T>(&mut self) -> Parsed<T> {
        if self.follows_await_name() { self.fail_at(self.previous.start, MISPLACED_AWAIT) } else { self.unexpected() }
    }

    pub(super) fn follows_await_name(&self) -> bool {
        self.context.last_await_name == Some(self.previous.start)
    }

    #[cold]
    pub(super) fn redeclaration<T>(&mut self, position: Position) -> Parsed<T> {
        self.fail_at(position, format!("Identifier '{}' has already been declared", self.spelling_at(position)))
    }

    /// Consumes a number or a string. Strict code may not spell them in the old ways.
    #[inline]
    pub(super) fn number_or_string(&mut self) -> Parsed {
        if self.token.fault != Fault::None && self.context.strict {
            return self.fail(describe(self.token.fault));
        }
        if self.token.kind == Kind::Number && values::has_unreadable_exponent(self.lexer.text(self.token)) {
            return self.give_up(EarlyError::too_large("Numeric literal is too long"));
        }
        self.advance();
        Ok(())
    }

    /// The characters of the word or the string at `position`.
    pub(super) fn units_at(&self, position: Position) -> Vec<u16> {
        values::cooked(values::content(self.source, Lexer::token_at(self.source, position)))
    }

    pub(super) fn spelling_at(&self, position: Position) -> String {
        String::from_utf16_lossy(&self.units_at(position))
    }
}

pub(super) fn describe(fault: Fault) -> &'static str {
    match fault {
        Fault::None | Fault::Unexpected | Fault::UnterminatedComment => INVALID_TOKEN,
        Fault::OctalNumber => "Octal literals are not allowed in strict mode.",
        Fault::LeadingZero => "Decimals with leading zeros are not allowed in strict mode.",
        Fault::Separator => "Numeric separators are not allowed here",
        Fault::OctalEscape => "Octal escape sequences are not allowed in strict mode.",
        Fault::EightOrNineEscape => "\\8 and \\9 are not allowed in strict mode.",
        Fault::HexEscape => "Invalid hexadecimal escape sequence",
        Fault::UnicodeEscape => "Invalid Unicode escape sequence",
        Fault::CodePoint => "Undefined Unicode code-point",
        Fault::UnterminatedTemplate => "Unexpected end of input",
        Fault::UnterminatedRegExp => "Invalid regular expression: missing /",
    }
}

/// As [`describe`], for the text of a template that has no tag.
pub(super) fn describe_in_template(fault: Fault) -> &'static str {
    match fault {
        Fault::OctalEscape => "Octal escape sequences are not allowed in template strings",
        Fault::EightOrNineEscape => "\\8 and \\9 are not allowed in template strings.",
        _ => describe(fault),
    }
}
