//! Tokens, and the table of words that the grammar knows.

use crate::Position;

/// What a token is. The order matters: the methods below test for ranges of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Kind {
    Identifier,
    /// A word with a `\u` escape. It is never a keyword, but may not be an identifier if it spells a reserved word.
    EscapedWord,
    Async,
    Get,
    Set,
    Using,
    Eval,
    Arguments,
    /// `implements`, `interface`, `package`, `private`, `protected` or `public`.
    StrictReserved,

    // Keywords in some places, and identifiers in others.
    Of,
    Let,
    Static,
    Yield,
    Await,

    // Reserved words.
    Break,
    Case,
    Catch,
    Class,
    Const,
    Continue,
    Debugger,
    Default,
    Delete,
    Do,
    Else,
    Enum,
    Export,
    Extends,
    False,
    Finally,
    For,
    Function,
    If,
    Import,
    New,
    Null,
    Return,
    Super,
    Switch,
    This,
    Throw,
    True,
    Try,
    Typeof,
    Var,
    Void,
    While,
    With,

    // Binary operators. The first two are reserved words as well.
    In,
    Instanceof,
    Coalesce,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    /// `==`, `!=`, `===` or `!==`.
    Equality,
    /// `<`, `>`, `<=` or `>=`.
    Relation,
    /// `<<`, `>>` or `>>>`.
    Shift,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    Power,

    Assign,
    /// `+=` and its kin, but for the next two.
    CompoundAssign,
    /// `/=`, which may also begin a regular expression.
    SlashAssign,
    /// `&&=`, `||=` or `??=`.
    LogicalAssign,

    /// `++` or `--`.
    Update,
    /// `!` or `~`.
    Not,
    Question,
    QuestionDot,
    Dot,
    Ellipsis,
    Arrow,
    Colon,
    Comma,
    Semicolon,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,

    PrivateName,
    Number,
    String,
    /// A template's text up to a `${`.
    TemplateHead,
    /// A template's text up to its closing backtick.
    TemplateTail,
    RegExp,
    /// No token at all. Its [`Fault`] says why.
    Illegal,
    End,
}

impl Kind {
    /// Whether it is an IdentifierName.
    #[inline(always)]
    pub fn is_word(self) -> bool {
        self <= Kind::Instanceof
    }

    /// Whether it is an identifier in at least some code.
    #[inline(always)]
    pub fn may_be_identifier(self) -> bool {
        self <= Kind::Await
    }

    /// Whether it is a word that can be a keyword in the text that boa is given.
    #[inline(always)]
    pub fn may_be_keyword(self) -> bool {
        self >= Kind::Of && self.is_word()
    }

    pub fn is_reserved_in_strict_code(self) -> bool {
        matches!(self, Kind::StrictReserved | Kind::Let | Kind::Static | Kind::Yield)
    }

    #[inline(always)]
    pub fn is_assignment(self) -> bool {
        self >= Kind::Assign && self <= Kind::LogicalAssign
    }

    /// How tightly it binds as a binary operator, or 0 if it is none.
    #[inline(always)]
    pub fn precedence(self) -> u8 {
        match self {
            Kind::Coalesce => 1,
            Kind::Or => 2,
            Kind::And => 3,
            Kind::BitOr => 4,
            Kind::BitXor => 5,
            Kind::BitAnd => 6,
            Kind::Equality => 7,
            Kind::Relation | Kind::In | Kind::Instanceof => 8,
            Kind::Shift => 9,
            Kind::Plus | Kind::Minus => 10,
            Kind::Star | Kind::Slash | Kind::Percent => 11,
            Kind::Power => 12,
            _ => 0,
        }
    }

    /// The kind of a word that has no escapes.
    #[inline(always)]
    pub fn of_word(word: &[u8]) -> Kind {
        if word.len() < 2 {
            return Kind::Identifier;
        }
        let (text, kind) = WORD_TABLE[word_hash(word)];
        let is_same = text.len() == word.len() && text.iter().zip(word).all(|(a, b)| a == b);
        if is_same { kind } else { Kind::Identifier }
    }
}

/// What is wrong with a token. Some faults count only in strict code, or in a template that has no tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    None,
    Unexpected,
    OctalNumber,
    LeadingZero,
    Separator,
    OctalEscape,
    EightOrNineEscape,
    HexEscape,
    UnicodeEscape,
    CodePoint,
    UnterminatedComment,
    UnterminatedTemplate,
    UnterminatedRegExp,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub fault: Fault,
    pub after_newline: bool,
    pub start: Position,
    pub end: Position,
}

#[rustfmt::skip]
const WORDS: [(&str, Kind); 53] = [
    ("async", Kind::Async), ("get", Kind::Get), ("set", Kind::Set), ("using", Kind::Using), ("eval", Kind::Eval),
    ("arguments", Kind::Arguments), ("implements", Kind::StrictReserved), ("interface", Kind::StrictReserved),
    ("package", Kind::StrictReserved), ("private", Kind::StrictReserved), ("protected", Kind::StrictReserved),
    ("public", Kind::StrictReserved), ("of", Kind::Of), ("let", Kind::Let), ("static", Kind::Static),
    ("await", Kind::Await), ("yield", Kind::Yield), ("break", Kind::Break), ("case", Kind::Case),
    ("catch", Kind::Catch), ("class", Kind::Class), ("const", Kind::Const), ("continue", Kind::Continue),
    ("debugger", Kind::Debugger), ("default", Kind::Default), ("delete", Kind::Delete), ("do", Kind::Do),
    ("else", Kind::Else), ("enum", Kind::Enum), ("export", Kind::Export), ("extends", Kind::Extends),
    ("false", Kind::False), ("finally", Kind::Finally), ("for", Kind::For), ("function", Kind::Function),
    ("if", Kind::If), ("import", Kind::Import), ("in", Kind::In), ("instanceof", Kind::Instanceof),
    ("new", Kind::New), ("null", Kind::Null), ("return", Kind::Return), ("super", Kind::Super),
    ("switch", Kind::Switch), ("this", Kind::This), ("throw", Kind::Throw), ("true", Kind::True), ("try", Kind::Try),
    ("typeof", Kind::Typeof), ("var", Kind::Var), ("void", Kind::Void), ("while", Kind::While), ("with", Kind::With),
];

/// A perfect hash of `WORDS`.
#[inline(always)]
const fn word_hash(word: &[u8]) -> usize {
    (word[0] as usize + word[1] as usize * 5 + word[word.len() - 1] as usize * 8 + word.len()) % 256
}

static WORD_TABLE: [(&[u8], Kind); 256] = {
    let mut table: [(&[u8], Kind); 256] = [(&[], Kind::Identifier); 256];
    let mut index = 0;
    while index < WORDS.len() {
        let word = WORDS[index].0.as_bytes();
        assert!(table[word_hash(word)].0.is_empty(), "two words share a hash");
        table[word_hash(word)] = (word, WORDS[index].1);
        index += 1;
    }
    table
};
