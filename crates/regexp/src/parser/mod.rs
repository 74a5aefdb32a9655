//! Pattern text to a tree: alternatives, terms and quantifiers here, and the rest of the grammar in the submodules.
//!
//! Without `u` or `v` the grammar is the lenient one of Annex B.

mod class;
mod escape;
mod group;
mod set_class;

use std::collections::HashMap;

use crate::ast::{NamedGroups, Node, Pattern, Repeat, UNBOUNDED};
use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::error::PatternError;
use crate::flags::Flags;
use crate::input::Direction;
use crate::unicode::{self, Folding};

type Parsed<T> = Result<T, PatternError>;

/// How deeply groups, and classes under `v`, may nest.
const MAX_DEPTH: u32 = 1000;
/// Bounds the memory and time of parsing and compiling. It counts mostly terms and ranges of characters.
const MAX_SIZE: usize = 1 << 22;

pub(crate) fn parse(source: &[u16], flags: Flags) -> Parsed<Pattern> {
    let first = Parser::new(source, flags, None).pattern();
    // What `\1` and `\k` mean depends on groups that may come later, so a pattern with either is read twice.
    match first? {
        (pattern, false) => Ok(pattern),
        (outline, true) => Ok(Parser::new(source, flags, Some(&outline)).pattern()?.0),
    }
}

struct Parser<'a> {
    source: &'a [u16],
    position: usize,
    /// As changed by the enclosing modifier groups.
    flags: Flags,
    /// The first reading of the pattern, if this is the second.
    outline: Option<&'a Pattern>,
    needs_outline: bool,
    has_back_references: bool,
    group_count: u32,
    open_groups: Vec<u32>,
    names: Vec<NamedGroups>,
    name_indices: HashMap<String, usize>,
    /// For each disjunction being read, the first group in it and the first group in its current alternative.
    disjunctions: Vec<(u32, u32)>,
    depth: u32,
    size: usize,
}

impl<'a> Parser<'a> {
    fn new(source: &'a [u16], flags: Flags, outline: Option<&'a Pattern>) -> Self {
        Parser {
            source,
            position: 0,
            flags,
            outline,
            needs_outline: false,
            has_back_references: false,
            group_count: 1,
            open_groups: Vec::new(),
            names: Vec::new(),
            name_indices: HashMap::new(),
            disjunctions: Vec::new(),
            depth: 0,
            size: 0,
        }
    }

    /// The pattern, and whether it has to be read again.
    fn pattern(mut self) -> Parsed<(Pattern, bool)> {
        let root = self.disjunction()?;
        if !self.at_end() {
            return Err(PatternError::UnmatchedParenthesis);
        }
        let Parser { group_count, names, has_back_references, size, .. } = self;
        Ok((Pattern { root, group_count, names, has_back_references, size }, self.needs_outline))
    }

    fn disjunction(&mut self) -> Parsed<Node> {
        let first_group = self.group_count;
        let mut alternatives = Vec::new();
        loop {
            self.disjunctions.push((first_group, self.group_count));
            let mut terms = Vec::new();
            while !self.at_end() && !matches!(self.peek(), Some(b'|' | b')')) {
                terms.push(self.term()?);
            }
            self.disjunctions.pop();
            self.charge(1)?;
            alternatives.push(Node::sequence(terms));
            if !self.eat("|") {
                return Ok(Node::alternation(alternatives));
            }
        }
    }

    fn term(&mut self) -> Parsed<Node> {
        // The compiler looks at a term again for each level around it.
        self.charge(1 + self.depth as usize / 8)?;
        if let Some(assertion) = self.assertion()? {
            return Ok(assertion);
        }
        let first_group = self.group_count;
        let body = self.atom()?;
        let Some((min, max)) = self.quantifier()? else { return Ok(body) };
        self.charge((self.group_count - first_group) as usize)?;
        let greedy = !self.eat("?");
        Ok(Node::Repeat(Box::new(Repeat { body, min, max, greedy, groups: first_group..self.group_count })))
    }

    /// An assertion that takes no quantifier.
    fn assertion(&mut self) -> Parsed<Option<Node>> {
        let multiline = self.flags.contains(Flags::MULTILINE);
        Ok(Some(if self.eat("^") {
            Node::Edge { side: Direction::Backward, multiline }
        } else if self.eat("$") {
            Node::Edge { side: Direction::Forward, multiline }
        } else if self.eat("\\b") {
            Node::WordBoundary { word: self.word_characters(), negated: false }
        } else if self.eat("\\B") {
            Node::WordBoundary { word: self.word_characters(), negated: true }
        } else if self.sees("(?<=") || self.sees("(?<!") || self.is_unicode() && (self.sees("(?=") || self.sees("(?!"))
        {
            self.nested(Self::group)?
        } else {
            return Ok(None);
        }))
    }

    fn atom(&mut self) -> Parsed<Node> {
        match self.peek() {
            Some(b'(') => self.nested(Self::group),
            Some(b'[') if self.flags.contains(Flags::UNICODE_SETS) => self.set_class_atom(),
            Some(b'[') => self.class(),
            Some(b'\\') => self.atom_escape(),
            Some(b'.') => {
                self.position += 1;
                Ok(Node::Set(if self.flags.contains(Flags::DOT_ALL) {
                    CharSet::range(0, LAST_CODE_POINT)
                } else {
                    unicode::line_terminators().complement()
                }))
            }
            Some(b'*' | b'+' | b'?') => Err(PatternError::NothingToRepeat),
            Some(b'{') if self.is_unicode() || self.attempt(Self::braces).is_some() => {
                Err(PatternError::NothingToRepeat)
            }
            Some(b'}' | b']') if self.is_unicode() => Err(PatternError::LoneBracket),
            _ => {
                let character = self.next_character().expect("a term does not start at the end");
                Ok(self.literal(character))
            }
        }
    }

    fn literal(&self, character: u32) -> Node {
        Node::Set(self.folding().close(CharSet::single(character)))
    }

    fn quantifier(&mut self) -> Parsed<Option<(u32, u32)>> {
        for (sign, bounds) in [("*", (0, UNBOUNDED)), ("+", (1, UNBOUNDED)), ("?", (0, 1))] {
            if self.eat(sign) {
                return Ok(Some(bounds));
            }
        }
        // No input is long enough to tell the largest counts apart.
        let clamp = |count: u64| count.min(i32::MAX as u64) as u32;
        match self.attempt(Self::braces) {
            Some((min, max)) if min > max => Err(PatternError::QuantifierOutOfOrder),
            Some((min, max)) => Ok(Some((clamp(min), if max >= i32::MAX as u64 { UNBOUNDED } else { max as u32 }))),
            None if self.is_unicode() && self.sees("{") => Err(PatternError::IncompleteQuantifier),
            None => Ok(None),
        }
    }

    /// `{n}`, `{n,}` or `{n,m}`.
    fn braces(&mut self) -> Option<(u64, u64)> {
        self.eat("{").then_some(())?;
        let min = self.number(10)?;
        let max = if self.eat(",") { self.number(10).unwrap_or(u64::MAX) } else { min };
        self.eat("}").then_some((min, max))
    }

    fn is_unicode(&self) -> bool {
        self.flags.is_unicode()
    }

    fn folding(&self) -> Folding {
        match (self.flags.contains(Flags::IGNORE_CASE), self.is_unicode()) {
            (false, _) => Folding::Exact,
            (true, false) => Folding::Uppercase,
            (true, true) => Folding::Simple,
        }
    }

    fn word_characters(&self) -> CharSet {
        self.folding().close(unicode::word_characters())
    }

    /// Reads something that may contain itself.
    fn nested<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(PatternError::TooDeep);
        }
        self.depth += 1;
        let result = crate::with_stack(|| read(self));
        self.depth -= 1;
        result
    }

    fn charge(&mut self, size: usize) -> Parsed<()> {
        self.size += size;
        if self.size > MAX_SIZE { Err(PatternError::TooLarge) } else { Ok(()) }
    }

    fn at_end(&self) -> bool {
        self.position == self.source.len()
    }

    /// The next unit, if there is one and it is Latin-1, as all syntax is.
    fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    fn peek_at(&self, offset: usize) -> Option<u8> {
        self.source.get(self.position + offset).and_then(|&unit| u8::try_from(unit).ok())
    }

    fn sees(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(offset, byte)| self.peek_at(offset) == Some(byte))
    }

    fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        if seen {
            self.position += text.len();
        }
        seen
    }

    /// Takes a code point under `u` or `v`, and otherwise a code unit.
    fn next_character(&mut self) -> Option<u32> {
        if self.is_unicode() {
            return self.next_code_point();
        }
        let unit = *self.source.get(self.position)?;
        self.position += 1;
        Some(unit.into())
    }

    fn next_code_point(&mut self) -> Option<u32> {
        let (code_point, next) = Direction::Forward.code_point(self.source, self.position)?;
        self.position = next;
        Some(code_point)
    }

    /// Runs `read`, and takes back what it consumed if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.position;
        let result = read(self);
        if result.is_none() {
            self.position = start;
        }
        result
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = char::from(self.peek()?).to_digit(radix)?;
        self.position += 1;
        Some(digit)
    }

    /// One or more digits. A value that is too large saturates.
    fn number(&mut self, radix: u32) -> Option<u64> {
        let mut value = u64::from(self.digit(radix)?);
        while let Some(digit) = self.digit(radix) {
            value = value.saturating_mul(radix.into()).saturating_add(digit.into());
        }
        Some(value)
    }
}
