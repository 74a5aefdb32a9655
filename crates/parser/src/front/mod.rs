//! Runs boa_parser: within the stack, on respelled text where it needs that, and with its errors reworded.

mod guard;
mod messages;
mod positions;
mod repair;
mod scanner;

pub(crate) use positions::Positions;
pub(crate) use repair::{MARK_START, Mark, Repairs};
pub(crate) use scanner::{Scanner, TokenKind};

use crate::error::EarlyError;
use crate::{ParseErrorKind, Source};
use boa_ast::{ModuleItem, Spanned, StatementList};
use boa_interner::Interner;
use guard::{Guard, TooDeep};
use repair::Tokens;

/// Offsets are 32 bits wide, and respelling may lengthen the text.
const MAX_SOURCE_LENGTH: usize = 1 << 29;
/// How many bytes may be parsed again, in all, for the sake of one more repair each time.
const REPARSE_BUDGET: usize = 256 << 20;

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

/// The top of boa's tree.
#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    Statements(&'a StatementList),
    Module(&'a [ModuleItem]),
}

/// boa's tree, with what it takes to read it.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub body: Body<'a>,
    pub source: &'a [u8],
    pub interner: &'a Interner,
    pub positions: &'a Positions<'a>,
    pub repairs: &'a Repairs,
}

/// Parses `source` and hands the tree to `lower`.
pub(crate) fn parse<T>(
    source: &Source,
    goal: Goal,
    allow_natives: bool,
    lower: &dyn Fn(Tree<'_>) -> Result<T, EarlyError>,
) -> Result<T, EarlyError> {
    let too_large = |message: &str| EarlyError { kind: ParseErrorKind::TooLarge, message: message.into(), position: 0 };
    if source.bytes().len() > MAX_SOURCE_LENGTH {
        return Err(too_large("Source text is too large"));
    }
    let mut repairs = Repairs::default();
    if allow_natives {
        repairs.mark_natives(source.bytes());
    }
    let (mut tokens, mut reparsed) = (None, 0);
    loop {
        let attempt = |goal| {
            guard::guarded(source.bytes(), |guard| parse_once(source, goal, &repairs, guard, lower))
                .unwrap_or_else(|TooDeep| Ok(Err(too_large("Maximum call stack size exceeded"))))
        };
        let refusal = match attempt(goal) {
            Ok(lowered) => return lowered,
            Err(refusal) => refusal,
        };
        if refusal.position == 0 && refusal.message == "Lexical name declared multiple times" {
            // boa gives neither the name nor the place. Lowering does, if boa lets it get that far.
            return Err(attempt(Goal::Statements { allow_await: false }).ok().and_then(Result::err).unwrap_or(refusal));
        }
        reparsed += source.bytes().len();
        let tokens = tokens.get_or_insert_with(|| Tokens::new(source.bytes(), goal != Goal::Module));
        if reparsed > REPARSE_BUDGET || !repairs.mend(tokens, refusal.position, refusal.message.starts_with("Invalid"))
        {
            return Err(refusal);
        }
    }
}

/// The outer error is boa's refusal, and the inner result is that of `lower`.
fn parse_once<T>(
    source: &Source,
    goal: Goal,
    repairs: &Repairs,
    guard: &Guard,
    lower: &dyn Fn(Tree<'_>) -> Result<T, EarlyError>,
) -> Result<Result<T, EarlyError>, EarlyError> {
    let edited = (!repairs.is_empty()).then(|| {
        let (text, anchors) = repairs.apply(source.bytes());
        (Source::from_wtf8("", text), anchors)
    });
    let (parsed, anchors) = edited.as_ref().map_or((source, &[][..]), |(text, anchors)| (text, anchors));
    let positions = Positions::new(parsed, anchors, source);
    let describe = |error| messages::describe(&error, source.bytes(), &positions);
    let lower = |body: Body<'_>, interner: &Interner| {
        lower(Tree { body, source: source.bytes(), interner, positions: &positions, repairs })
    };
    let mut interner = Interner::new();
    let mut parser = boa_parser::Parser::new(boa_parser::Source::from_reader(guard.reader(parsed.bytes()), None));
    match goal {
        Goal::Script | Goal::StrictScript => {
            if goal == Goal::StrictScript {
                parser.set_strict();
            }
            // As a direct eval, boa skips its scope analysis and the checks that lowering makes anyway.
            let (script, _) = parser.parse_eval(true, &mut interner).map_err(describe)?;
            Ok(lower(Body::Statements(script.statements()), &interner))
        }
        Goal::Statements { allow_await } => {
            let body = parser.parse_function_body(&mut interner, false, allow_await).map_err(describe)?;
            // boa stops at a stray brace without complaint. Otherwise this is the last statement's first token.
            let last = positions.of(body.span().end()).saturating_sub(1);
            if source.bytes().get(last as usize) == Some(&b'}') {
                return Err(EarlyError::syntax("Unexpected token '}'", last));
            }
            Ok(lower(Body::Statements(body.statement_list()), &interner))
        }
        Goal::Module => {
            let module = parser.parse_module(&boa_ast::scope::Scope::new_global(), &mut interner).map_err(describe)?;
            Ok(lower(Body::Module(module.items().items()), &interner))
        }
    }
}
