//! Runs boa_parser: within the stack, a piece at a time, on respelled text where it needs that, and with its errors
//! reworded.

mod cut;
mod guard;
mod messages;
mod piece;
mod positions;
mod repair;
mod scanner;
mod tree;

pub(crate) use cut::{Cuts, PIECE_LENGTH};
pub(crate) use piece::{Owner, Piece, placeholder_name};
pub(crate) use repair::Mark;
pub(crate) use scanner::{Scanner, TokenKind};
pub(crate) use tree::{Body, Tree};

use crate::error::EarlyError;
use crate::{Options, Position, Source};
use boa_ast::Spanned;
use boa_interner::Interner;
use guard::{Guard, TooDeep};
use positions::Positions;
use repair::{Repairs, Tokens};
use scanner::Token;

/// Offsets are 32 bits wide, and respelling may lengthen the text.
pub(crate) const MAX_SOURCE_LENGTH: usize = 1 << 29;
/// How many bytes may be parsed again, in all, for the sake of one more repair each time.
const REPARSE_BUDGET: usize = 256 << 20;
/// boa caps exponents, which can change the value of a literal that is longer than this before its exponent.
const MAX_SCALED_NUMERAL: usize = 60_000;

/// The grammar to parse with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Script,
    StrictScript,
    /// Statements whose top-level declarations boa does not check, and among which it allows `return`.
    Statements {
        allow_await: bool,
    },
    Module,
}

/// What to parse.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub source: &'a Source,
    pub cuts: &'a Cuts,
    pub options: Options<'a>,
}

/// What is done with boa's tree before it is dropped.
type Lower<'f, 'a, T> = &'f mut dyn FnMut(Body<'_>, Tree<'a>) -> Result<T, EarlyError>;

/// Parses one piece of the input, or else what lies outside all pieces, and hands the tree to `lower`.
pub(crate) fn parse<'a, T>(
    input: Input<'a>,
    piece: Option<&Piece>,
    goal: Goal,
    lower: Lower<'_, 'a, T>,
) -> Result<T, EarlyError> {
    let source = input.source.bytes();
    let range = piece.map_or(0..source.len() as Position, |piece| piece.range.clone());
    let inner = input.cuts.inside(piece.map(|piece| &piece.range));
    let own_tokens = || {
        let all = Scanner::new(&source[..range.end as usize], range.start);
        all.filter(|token| !piece::is_left_out(&inner, token.start))
    };
    let text = &source[range.start as usize..range.end as usize];
    if has_overlong_numeral(text, own_tokens()) {
        return Err(EarlyError::too_large("Numeric literal is too long"));
    }
    let mut repairs = Repairs::default();
    piece::leave_out(&inner, &range, input.cuts, &mut repairs);
    if let Some(piece) = piece {
        piece.enclose(source, &mut repairs);
    }
    if input.options.natives.is_some() && text.contains(&b'%') {
        repairs.mark_natives(source, own_tokens());
    }
    let (mut tokens, mut reparsed) = (None, 0);
    loop {
        let refusal = match attempt(input, piece, goal, &repairs, lower) {
            Ok(lowered) => return lowered,
            Err(refusal) => refusal,
        };
        if refusal.position == 0 && refusal.message == "Lexical name declared multiple times" && piece.is_none() {
            // boa gives neither the name nor the place. Lowering does, if boa lets it get that far.
            let lenient = attempt(input, piece, Goal::Statements { allow_await: false }, &repairs, lower);
            return Err(lenient.ok().and_then(Result::err).unwrap_or(refusal));
        }
        reparsed += range.len();
        let tokens =
            tokens.get_or_insert_with(|| Tokens::new(own_tokens().collect(), goal != Goal::Module && range.start == 0));
        if reparsed > REPARSE_BUDGET || !repairs.mend(tokens, refusal.position, refusal.message.starts_with("Invalid"))
        {
            return Err(refusal);
        }
    }
}

fn has_overlong_numeral<'a>(text: &[u8], mut tokens: impl Iterator<Item = Token<'a>>) -> bool {
    // Its digits would fill one of these chunks, so other text is not even scanned.
    let is_digits = |chunk: &[u8]| chunk.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'.'));
    text.chunks_exact(MAX_SCALED_NUMERAL / 2).any(is_digits)
        && tokens.any(|token| {
            let mark = token.text.iter().position(u8::is_ascii_alphabetic);
            token.kind == TokenKind::Number
                && mark.is_some_and(|mark| mark > MAX_SCALED_NUMERAL && token.text[mark].eq_ignore_ascii_case(&b'e'))
        })
}

/// The outer error is boa's refusal, which a repair may mend.
fn attempt<'a, T>(
    input: Input<'a>,
    piece: Option<&Piece>,
    goal: Goal,
    repairs: &Repairs,
    lower: Lower<'_, 'a, T>,
) -> Result<Result<T, EarlyError>, EarlyError> {
    let source = input.source.bytes();
    let edited = (!repairs.is_empty()).then(|| {
        let (text, anchors) = repairs.apply(source);
        (Source::from_wtf8("", text), anchors)
    });
    let (text, anchors) = edited.as_ref().map_or((input.source, &[][..]), |(text, anchors)| (text, anchors));
    let result = guard::guarded(text.bytes(), input.options.stop, |guard| {
        let positions = Positions::new(text, anchors, input.source);
        let mut interner = Interner::new();
        let parsed = parse_text(text.bytes(), goal, guard, &mut interner);
        if input.options.should_stop() {
            return Ok(Err(EarlyError::stopped()));
        }
        let parsed = parsed.map_err(|error| messages::describe(&error, source, &positions))?;
        let mut body = parsed.body(source, &positions)?;
        if let Some(piece) = piece {
            let miscut = || EarlyError::syntax("Unexpected end of input", piece.range.end);
            body = piece.unwrap(body, source, &interner).ok_or_else(miscut)?;
        }
        Ok(lower(body, Tree::new(source, interner, positions, repairs)))
    });
    result.unwrap_or_else(|TooDeep| Ok(Err(EarlyError::too_large("Maximum call stack size exceeded"))))
}

/// The root of boa's tree for each goal.
enum Parsed {
    Script(boa_ast::Script),
    Statements(boa_ast::function::FunctionBody),
    Module(boa_ast::Module),
}

fn parse_text(
    text: &[u8],
    goal: Goal,
    guard: &Guard<'_>,
    interner: &mut Interner,
) -> Result<Parsed, boa_parser::Error> {
    let mut parser = boa_parser::Parser::new(boa_parser::Source::from_reader(guard.reader(text), None));
    if goal == Goal::StrictScript {
        parser.set_strict();
    }
    Ok(match goal {
        // As a direct eval, boa skips its scope analysis and the checks that lowering makes anyway.
        Goal::Script | Goal::StrictScript => Parsed::Script(parser.parse_eval(true, interner)?.0),
        Goal::Statements { allow_await } => {
            Parsed::Statements(parser.parse_function_body(interner, false, allow_await)?)
        }
        Goal::Module => Parsed::Module(parser.parse_module(&boa_ast::scope::Scope::new_global(), interner)?),
    })
}

impl Parsed {
    fn body(&self, source: &[u8], positions: &Positions) -> Result<Body<'_>, EarlyError> {
        let list = match self {
            Parsed::Module(module) => return Ok(Body::Module(module.items().items())),
            Parsed::Script(script) => script.statements(),
            Parsed::Statements(body) => {
                // boa stops at a stray brace without complaint. Otherwise this is the last statement's first token.
                let last = positions.of(body.span().end()).saturating_sub(1);
                if source.get(last as usize) == Some(&b'}') {
                    return Err(EarlyError::syntax("Unexpected token '}'", last));
                }
                body.statement_list()
            }
        };
        Ok(Body::Statements(list.statements(), list.strict()))
    }
}
