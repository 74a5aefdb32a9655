//! The `wast` crate reads the older `try` only in its flat form, and the suite has it folded.

use anyhow::Result;
use wast::lexer::{Lexer, TokenKind};

/// What an open parenthesis has become.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Kept,
    /// It is closed by an `end`.
    Try,
    /// A part of a `try`, or a `try` that delegates: nothing closes it.
    Dropped,
}

/// Turns `(try (do a) (catch $e b))` into `try a catch $e b end`. Every line stays where it is.
pub fn unfold(text: &str) -> Result<String> {
    if !text.contains("(do") {
        return Ok(text.to_owned());
    }
    let mut lexer = Lexer::new(text);
    lexer.allow_confusing_unicode(true);
    let mut tokens = lexer.iter(0).collect::<Result<Vec<_>, _>>()?.into_iter().peekable();
    let mut open = Vec::new();
    let mut unfolded = String::new();
    while let Some(token) = tokens.next() {
        unfolded += match token.kind {
            TokenKind::LParen => {
                let keyword = tokens.peek().map_or("", |next| next.src(text));
                let form = match (keyword, open.last_mut()) {
                    ("try", _) => Form::Try,
                    ("delegate", Some(parent @ Form::Try)) => {
                        *parent = Form::Dropped;
                        Form::Dropped
                    }
                    ("do" | "catch" | "catch_all", Some(Form::Try)) => Form::Dropped,
                    _ => Form::Kept,
                };
                open.push(form);
                tokens.next_if(|_| keyword == "do");
                if form == Form::Kept { "(" } else { " " }
            }
            TokenKind::RParen => match open.pop() {
                Some(Form::Try) => " end ",
                Some(Form::Dropped) => " ",
                _ => ")",
            },
            _ => token.src(text),
        };
    }
    Ok(unfolded)
}
