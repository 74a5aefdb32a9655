//! A rough tokenizer, for the few jobs that need tokens but no grammar. boa's lexer cannot be used alone.
//!
//! It never fails. It tells a regular expression from a division by the previous token and the enclosing brackets,
//! which is right for all but contrived programs.

use crate::Position;
use crate::source::{decode, line_terminator};

/// The classes of token that the scanner tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// An identifier or keyword.
    Word,
    /// A word after a dot, or a private name.
    Property,
    Number,
    String,
    /// A regular expression, or a template without substitutions.
    OtherLiteral,
    /// An opening bracket, or a template up to its first substitution.
    Open,
    /// A closing bracket, or a template after its last substitution.
    Close,
    Punctuator,
}

/// What a pair of brackets encloses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Parentheses,
    Arguments,
    /// The head of an `if`, `while`, `with`, `switch` or `catch`.
    Condition,
    ForHead,
    Array,
    Index,
    Object,
    /// Statements or class elements, and the top level.
    Block,
    Template,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    pub start: Position,
    pub after_newline: bool,
    /// Whether the previous token ended an operand.
    pub after_operand: bool,
    /// The group that it lies in. A bracket lies outside its own.
    pub group: Group,
}

impl Token<'_> {
    pub fn end(&self) -> Position {
        self.start + self.text.len() as Position
    }

    /// Whether it is this keyword or punctuator.
    pub fn is(&self, text: &str) -> bool {
        self.text.len() == text.len() && begins_with(self.text, text) && self.kind != TokenKind::Property
    }

    /// What lies between the slashes, if it is a regular expression.
    pub fn pattern_range(&self) -> Option<std::ops::Range<Position>> {
        let body = self.text.strip_prefix(b"/").filter(|_| self.kind == TokenKind::OtherLiteral)?;
        Some(self.start + 1..self.start + 1 + memchr::memrchr(b'/', body)? as Position)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }
}

const WORDS_BEFORE_OPERANDS: &[&str] = &[
    "return",
    "typeof",
    "instanceof",
    "in",
    "new",
    "delete",
    "void",
    "throw",
    "case",
    "do",
    "else",
    "yield",
    "await",
    "extends",
    "default",
    "var",
    "const",
];

const LONG_PUNCTUATORS: &[&str] = &[
    ">>>=", "...", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "??=", "=>", "==", "!=", "<=", ">=", "&&",
    "||", "??", "?.", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "**",
];

pub(crate) struct Scanner<'a> {
    bytes: &'a [u8],
    offset: usize,
    groups: Vec<Group>,
    previous: Option<Token<'a>>,
    after_operand: bool,
    after_for: bool,
}

impl<'a> Scanner<'a> {
    /// Scans `bytes` from `start`, where a statement or class element could begin.
    pub fn new(bytes: &'a [u8], start: Position) -> Self {
        let offset = start as usize;
        Scanner { bytes, offset, groups: Vec::new(), previous: None, after_operand: false, after_for: false }
    }

    /// How many brackets are open.
    pub fn depth(&self) -> usize {
        self.groups.len()
    }

    fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.offset..).unwrap_or_default()
    }

    /// The innermost open group.
    pub fn group(&self) -> Group {
        self.groups.last().copied().unwrap_or(Group::Block)
    }

    fn previous_is_any(&self, texts: &[&str]) -> bool {
        self.previous.is_some_and(|token| token.is_any(texts))
    }

    /// Skips white space and comments, and tells whether they held a line break.
    fn skip_trivia(&mut self) -> bool {
        let mut newline = false;
        loop {
            let rest = self.rest();
            let line_length =
                || (0..rest.len()).find(|&at| line_terminator(&rest[at..]).is_some()).unwrap_or(rest.len());
            self.offset += match rest {
                [b' ' | b'\t' | 0x0B | 0x0C, ..] => 1,
                [b'/', b'/', ..] | [b'<', b'!', b'-', b'-', ..] => line_length(),
                [b'#', b'!', ..] if self.offset == 0 => line_length(),
                [b'-', b'-', b'>', ..] if newline => line_length(),
                [b'/', b'*', body @ ..] => {
                    let length = memchr::memmem::find(body, b"*/").unwrap_or(body.len());
                    newline |= (0..length).any(|at| line_terminator(&body[at..]).is_some());
                    length + 4
                }
                [b'\n' | b'\r' | 0x80.., ..] => {
                    let Some(width) = space_width(rest) else { return newline };
                    newline |= line_terminator(rest).is_some();
                    width
                }
                _ => return newline,
            };
        }
    }

    fn skip_word(&mut self) {
        loop {
            self.offset += match self.rest() {
                [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$', ..] => 1,
                [b'\\', b'u', b'{', digits @ ..] => {
                    4 + digits.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
                }
                [b'\\', ..] => 1,
                rest @ [first @ 0x80..=0xFF, ..] if space_width(rest).is_none() => first.leading_ones() as usize,
                _ => return,
            };
        }
    }

    fn skip_number(&mut self) {
        self.skip_word();
        if self.rest().starts_with(b".") {
            self.offset += 1;
            self.skip_word();
        }
    }

    /// Skips to just after the first unescaped byte that `ends` accepts, given the byte after it too.
    fn skip_quoted(&mut self, mut ends: impl FnMut(u8, Option<u8>) -> bool) -> Option<u8> {
        while let [byte, after @ ..] = self.rest() {
            self.offset += 1;
            if *byte == b'\\' {
                self.offset += line_terminator(after).unwrap_or(1);
            } else if ends(*byte, after.first().copied()) {
                return Some(*byte);
            }
        }
        None
    }

    fn skip_regexp(&mut self) {
        let mut in_class = false;
        self.skip_quoted(|byte, _| {
            in_class = byte == b'[' || in_class && byte != b']';
            byte == b'\n' || byte == b'/' && !in_class
        });
        self.skip_word();
    }

    /// Skips a piece of a template, and tells whether a substitution follows.
    fn skip_template(&mut self) -> bool {
        let opens = self.skip_quoted(|byte, next| byte == b'`' || byte == b'$' && next == Some(b'{')) == Some(b'$');
        if opens {
            self.offset += 1;
            self.groups.push(Group::Template);
        }
        opens
    }

    fn opened_group(&self, bracket: u8) -> Group {
        match bracket {
            b'[' if self.after_operand => Group::Index,
            b'[' => Group::Array,
            b'(' if self.after_for => Group::ForHead,
            b'(' if self.previous_is_any(&["if", "while", "with", "switch", "catch"]) => Group::Condition,
            b'(' if self.after_operand => Group::Arguments,
            b'(' => Group::Parentheses,
            _ if self.previous_is_any(&["let"]) => Group::Object,
            _ if self.after_operand || self.previous.is_none() => Group::Block,
            _ if self.previous_is_any(&[";", "{", "}", ")", "=>", "else", "do"]) => Group::Block,
            _ if self.previous_is_any(&[":"]) && self.group() == Group::Block => Group::Block,
            _ => Group::Object,
        }
    }

    /// Skips the token whose first byte was just passed. Gives its kind and whether it ends an operand.
    fn skip_token(&mut self, first: u8, after_newline: bool) -> (TokenKind, bool) {
        let start = self.offset - 1;
        match first {
            b'0'..=b'9' | b'.' if first != b'.' || self.rest().first().is_some_and(u8::is_ascii_digit) => {
                self.skip_number();
                (TokenKind::Number, true)
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'\\' | b'#' | 0x80.. => {
                self.offset = start + usize::from(first == b'#');
                self.skip_word();
                if first == b'#' || self.previous_is_any(&[".", "?."]) {
                    return (TokenKind::Property, true);
                }
                let word = &self.bytes[start..self.offset.min(self.bytes.len())];
                let is_of = word == b"of" && self.after_operand && self.group() == Group::ForHead;
                let is_word = |keyword: &&str| keyword.len() == word.len() && begins_with(word, keyword);
                (TokenKind::Word, !is_of && !WORDS_BEFORE_OPERANDS.iter().any(is_word))
            }
            b'"' | b'\'' => {
                self.skip_quoted(|byte, _| byte == first || byte == b'\n');
                (TokenKind::String, true)
            }
            b'/' if !self.after_operand => {
                self.skip_regexp();
                (TokenKind::OtherLiteral, true)
            }
            b'`' if self.skip_template() => (TokenKind::Open, false),
            b'`' => (TokenKind::OtherLiteral, true),
            b'(' | b'[' | b'{' => {
                self.groups.push(self.opened_group(first));
                (TokenKind::Open, false)
            }
            b')' | b']' | b'}' => match self.groups.pop() {
                Some(Group::Template) if self.skip_template() => (TokenKind::Punctuator, false),
                Some(Group::Condition | Group::ForHead | Group::Block) | None => (TokenKind::Close, false),
                Some(_) => (TokenKind::Close, true),
            },
            _ => {
                let rest = &self.bytes[start..];
                let goes_on =
                    matches!(rest.get(1), Some(b'=' | b'>' | b'<' | b'.' | b'*' | b'&' | b'|' | b'?' | b'+' | b'-'));
                let long = goes_on.then(|| LONG_PUNCTUATORS.iter().find(|text| begins_with(rest, text))).flatten();
                self.offset = start + long.map_or(1, |text| text.len());
                let is_postfix = matches!(long, Some(&"++" | &"--")) && self.after_operand && !after_newline;
                (TokenKind::Punctuator, is_postfix)
            }
        }
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let after_newline = self.skip_trivia();
        let (start, outer_group) = (self.offset, self.group());
        let &first = self.rest().first()?;
        self.offset += 1;
        let (kind, ends_operand) = self.skip_token(first, after_newline);
        let token = Token {
            kind,
            text: &self.bytes[start..self.offset.min(self.bytes.len())],
            start: start as Position,
            after_newline,
            after_operand: self.after_operand,
            group: if kind == TokenKind::Close { self.group() } else { outer_group },
        };
        self.after_for = token.is("for") || self.after_for && token.is("await");
        self.after_operand = ends_operand && !(token.is("using") && self.previous_is_any(&["await"]));
        self.previous = Some(token);
        Some(token)
    }
}

/// Most comparisons fail at the first byte, and are then much quicker than a call to `memcmp`.
#[inline]
fn begins_with(bytes: &[u8], text: &str) -> bool {
    bytes.len() >= text.len() && bytes.iter().zip(text.bytes()).all(|(&byte, wanted)| byte == wanted)
}

/// The width of the white space or line terminator at the start of `bytes`.
fn space_width(bytes: &[u8]) -> Option<usize> {
    let (code_point, width) = decode(bytes)?;
    let is_space = code_point == 0xFEFF || code_point != 0x85 && char::from_u32(code_point)?.is_whitespace();
    is_space.then_some(width)
}
