//! Rewords boa's errors the way V8 words them.

use super::positions::Positions;
use super::repair::Mark;
use super::scanner::{Scanner, TokenKind};
use crate::error::EarlyError;
use crate::{ParseErrorKind, Position};
use boa_parser::Error;
use boa_parser::lexer::Error as LexError;

/// Words that are reported as tokens and not as identifiers.
const KEYWORDS: &str = "break case catch class const continue debugger default delete do else enum export extends \
    false finally for function if import in instanceof new null return super switch this throw true try typeof var \
    void while with";

pub(crate) fn describe(error: &Error, source: &[u8], positions: &Positions) -> EarlyError {
    let end_of_input = || incomplete("Unexpected end of input", source.len() as Position);
    match error {
        Error::AbruptEnd => end_of_input(),
        Error::Lex { err: LexError::IO(_) } => match Scanner::new(source, 0).last() {
            Some(token) if token.kind == TokenKind::String => {
                EarlyError::syntax("Invalid or unexpected token", token.start)
            }
            _ => end_of_input(),
        },
        Error::Expected { span, .. } | Error::Unexpected { span, .. } => {
            unexpected_token(source, positions.of(span.start())).unwrap_or_else(end_of_input)
        }
        Error::General { message, position } | Error::Lex { err: LexError::Syntax(message, position) } => {
            let (message, position) = (sentence(message), positions.of(*position));
            let is_open_ended = message.starts_with("Unterminated") && !message.contains("string");
            if is_open_ended { incomplete(message, position) } else { EarlyError::syntax(message, position) }
        }
        Error::ScopeAnalysis { err } => EarlyError::syntax(sentence(err), 0),
    }
}

fn incomplete(message: impl Into<String>, position: Position) -> EarlyError {
    EarlyError { kind: ParseErrorKind::Incomplete, message: message.into(), position }
}

pub(crate) fn unexpected_token(source: &[u8], position: Position) -> Option<EarlyError> {
    let token = Scanner::new(source, position).next()?;
    let text = String::from_utf8_lossy(token.text);
    let message = match token.kind {
        TokenKind::Number => "Unexpected number".to_owned(),
        TokenKind::String => "Unexpected string".to_owned(),
        _ if text.starts_with('`') => "Unexpected template string".to_owned(),
        TokenKind::OtherLiteral => "Unexpected token '/'".to_owned(),
        TokenKind::Word if text == "return" && is_statement_start(source, token.start) => {
            "Illegal return statement".to_owned()
        }
        TokenKind::Word | TokenKind::Property if !KEYWORDS.split(' ').any(|keyword| keyword == text) => {
            format!("Unexpected identifier '{text}'")
        }
        _ => format!("Unexpected token '{text}'"),
    };
    Some(EarlyError::syntax(message, token.start))
}

fn is_statement_start(source: &[u8], position: Position) -> bool {
    let previous = Scanner::new(source, 0).take_while(|token| token.start < position).last();
    previous.is_none_or(|token| token.is_any(&[";", "{", "}", ")", ":", "else", "do"]))
}

fn sentence(message: &str) -> String {
    let mut text =
        Mark::ALL.iter().fold(message.trim_end_matches('.').to_owned(), |text, mark| text.replace(mark.text(), ""));
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
