//! Runs boa_parser on a part of a source that the pre-parser has found valid.

mod edits;
mod guard;
mod plain;
mod respell;

pub(crate) use edits::{Edit, Form};
pub(crate) use guard::{Reader, guarded};
pub(crate) use plain::{starts_path, take_plain_statements};
pub(crate) use respell::{Part, Respelled, read_letters, respell};

use boa_ast::function::{FormalParameterList, FunctionBody};
use boa_interner::Interner;
use boa_parser::{Error, Parser, Source};

/// Parses statements up to a `}`. Only keywords are still spelled `yield` and `await`, so both are always allowed.
pub(crate) fn parse_statements(text: Reader<'_>, interner: &mut Interner) -> Result<FunctionBody, Error> {
    Parser::new(Source::from_reader(text, None)).parse_function_body(interner, true, true)
}

/// Parses parameters up to a `)`.
pub(crate) fn parse_parameters(text: Reader<'_>, interner: &mut Interner) -> Result<FormalParameterList, Error> {
    Parser::new(Source::from_reader(text, None)).parse_formal_parameters(interner, true, true)
}
