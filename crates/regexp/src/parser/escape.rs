//! What follows a backslash: back references, class escapes and escaped characters.

use super::{Parsed, Parser};
use crate::ast::Node;
use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::error::PatternError;
use crate::flags::Flags;
use crate::input::join_surrogates;
use crate::unicode;

/// Where an escaped character stands, which decides the escapes that are allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Atom,
    Class,
}

impl Parser<'_> {
    pub(super) fn atom_escape(&mut self) -> Parsed<Node> {
        if self.flags.contains(Flags::UNICODE_SETS)
            && let Some(strings) = self.string_property_escape()?
        {
            return Ok(self.class_set_node(strings));
        }
        if let Some(set) = self.class_escape()? {
            return Ok(Node::Set(set));
        }
        if let Some(reference) = self.numbered_reference()? {
            return Ok(reference);
        }
        if self.sees("\\k") && self.reserves_k() {
            return self.named_reference();
        }
        let character = self.character_escape(Place::Atom)?;
        Ok(self.literal(character))
    }

    fn numbered_reference(&mut self) -> Parsed<Option<Node>> {
        if !matches!(self.peek_at(1), Some(b'1'..=b'9')) {
            return Ok(None);
        }
        self.needs_outline = true;
        let group_count = self.outline.map(|outline| u64::from(outline.group_count));
        let group = self.attempt(|parser| {
            parser.position += 1;
            parser.number(10).filter(|&group| group_count.is_none_or(|count| group < count))
        });
        match group {
            Some(group) => Ok(Some(self.back_reference(group as u32))),
            None if self.is_unicode() => Err(PatternError::InvalidEscape),
            None => Ok(None),
        }
    }

    /// Whether `\k` starts a named reference, rather than standing for the letter.
    fn reserves_k(&mut self) -> bool {
        self.needs_outline = true;
        self.is_unicode() || self.outline.is_some_and(|outline| !outline.names.is_empty())
    }

    fn named_reference(&mut self) -> Parsed<Node> {
        if !self.eat("\\k<") {
            return Err(PatternError::InvalidNamedReference);
        }
        let name = self.group_name()?;
        let Some(outline) = self.outline else { return Ok(Node::EMPTY) };
        let named = outline.names.iter().find(|named| named.name == name).ok_or(PatternError::UnknownGroupName)?;
        self.charge(named.groups.len())?;
        // At most one of the groups is set, and a reference to each of the others matches the empty string.
        Ok(Node::sequence(named.groups.iter().map(|&group| self.back_reference(group))))
    }

    fn back_reference(&mut self, group: u32) -> Node {
        // A group is unset for as long as it is open.
        if self.open_groups.contains(&group) {
            return Node::EMPTY;
        }
        self.has_back_references = true;
        Node::BackReference { group, folding: self.folding() }
    }

    /// `\d`, `\s`, `\w`, `\p{…}` or one of their negations, closed under case folding.
    pub(super) fn class_escape(&mut self) -> Parsed<Option<CharSet>> {
        let (Some(b'\\'), Some(letter)) = (self.peek(), self.peek_at(1)) else { return Ok(None) };
        let negated = letter.is_ascii_uppercase();
        let set = match letter.to_ascii_lowercase() {
            b'd' => unicode::digits(),
            b's' => unicode::white_space(),
            b'w' => self.word_characters(),
            b'p' if self.is_unicode() => return self.property_escape(negated).map(Some),
            _ => return Ok(None),
        };
        self.position += 2;
        self.charge(set.ranges().len())?;
        Ok(Some(if negated { set.complement() } else { set }))
    }

    fn property_escape(&mut self, negated: bool) -> Parsed<CharSet> {
        let set = self.property_expression().and_then(|expression| unicode::code_point_property(&expression));
        let set = set.ok_or(PatternError::InvalidPropertyName)?;
        self.charge(set.ranges().len())?;
        // The two Unicode modes differ in whether they fold case before or after they negate.
        Ok(match negated {
            false => self.folding().close(set),
            true if self.flags.contains(Flags::UNICODE_SETS) => self.folding().close(set).complement(),
            true => self.folding().close(set.complement()),
        })
    }

    /// Takes a whole `\p{…}` or `\P{…}`, and gives what is between the braces.
    pub(super) fn property_expression(&mut self) -> Option<String> {
        (self.eat("\\p{") || self.eat("\\P{")).then_some(())?;
        let mut expression = String::new();
        while !self.eat("}") {
            expression.push(self.peek()?.into());
            self.position += 1;
        }
        Some(expression)
    }

    /// A backslash and what follows it, standing for one character.
    pub(super) fn character_escape(&mut self, place: Place) -> Parsed<u32> {
        self.position += 1;
        if self.at_end() {
            return Err(PatternError::BackslashAtEnd);
        }
        let control = match self.peek() {
            Some(b'b') => 0x08,
            Some(b't') => 0x09,
            Some(b'n') => 0x0A,
            Some(b'v') => 0x0B,
            Some(b'f') => 0x0C,
            Some(b'r') => 0x0D,
            Some(b'0') if !matches!(self.peek_at(1), Some(b'0'..=b'9')) => 0,
            Some(b'0'..=b'9') if self.is_unicode() => return Err(PatternError::InvalidDecimalEscape),
            Some(b'0'..=b'7') => return Ok(self.octal_escape()),
            Some(b'c') => return self.control_escape(place),
            Some(b'u' | b'x') => return self.hex_escape(),
            _ => return self.identity_escape(place),
        };
        self.position += 1;
        Ok(control)
    }

    /// Up to three octal digits, as far as they fit in a byte.
    fn octal_escape(&mut self) -> u32 {
        let mut value = 0;
        for _ in 0..3 {
            match self.attempt(|parser| parser.digit(8).map(|digit| value * 8 + digit).filter(|&next| next < 256)) {
                Some(next) => value = next,
                None => break,
            }
        }
        value
    }

    fn control_escape(&mut self, place: Place) -> Parsed<u32> {
        let lenient = place == Place::Class && !self.is_unicode();
        match self.peek_at(1) {
            Some(letter) if letter.is_ascii_alphabetic() || lenient && matches!(letter, b'0'..=b'9' | b'_') => {
                self.position += 2;
                Ok(u32::from(letter % 32))
            }
            _ if self.is_unicode() => Err(PatternError::InvalidUnicodeEscape),
            // The backslash stands for itself, and the `c` is read next.
            _ => Ok(b'\\'.into()),
        }
    }

    fn hex_escape(&mut self) -> Parsed<u32> {
        let (letter, value, error) = if self.eat("x") {
            (b'x', self.hex_digits(2), PatternError::InvalidEscape)
        } else {
            self.position += 1;
            let value = if self.is_unicode() { self.code_point_escape() } else { self.hex_digits(4) };
            (b'u', value, PatternError::InvalidUnicodeEscape)
        };
        value.or((!self.is_unicode()).then_some(letter.into())).ok_or(error)
    }

    /// What follows `\u` where code points are meant: digits in braces, or four digits and perhaps an escaped trail.
    pub(super) fn code_point_escape(&mut self) -> Option<u32> {
        if self.eat("{") {
            let value = self.number(16).filter(|&value| value <= LAST_CODE_POINT.into())?;
            return self.eat("}").then_some(value as u32);
        }
        let unit = self.hex_digits(4)?;
        let pair = self.attempt(|parser| {
            parser.eat("\\u").then_some(())?;
            join_surrogates(unit, parser.hex_digits(4)?)
        });
        pair.or(Some(unit))
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        self.attempt(|parser| (0..count).try_fold(0, |value, _| Some(value * 16 + parser.digit(16)?)))
    }

    fn identity_escape(&mut self, place: Place) -> Parsed<u32> {
        let allowed = match self.peek() {
            Some(b'k') => !self.reserves_k(),
            _ if !self.is_unicode() => true,
            Some(sign) if b"^$\\.*+?()[]{}|/".contains(&sign) => true,
            _ if place == Place::Atom => false,
            Some(b'-') => true,
            Some(sign) => self.flags.contains(Flags::UNICODE_SETS) && b"&!#%,:;<=>@`~".contains(&sign),
            None => false,
        };
        self.next_character().filter(|_| allowed).ok_or(PatternError::InvalidEscape)
    }
}
