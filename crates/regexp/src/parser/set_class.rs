//! Character classes under the `v` flag: nesting, intersection, subtraction and strings.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::escape::Place;
use super::{Parsed, Parser};
use crate::ast::Node;
use crate::charset::CharSet;
use crate::error::PatternError;
use crate::unicode;

/// The value of a class or of an operand in one.
#[derive(Default)]
pub(super) struct ClassSet {
    /// Closed under case folding.
    characters: CharSet,
    /// The members that are not one character long, case-folded.
    strings: BTreeSet<Vec<u32>>,
    /// Whether the syntax allows strings, even if none is left. Such a class cannot be negated.
    may_have_strings: bool,
}

impl From<CharSet> for ClassSet {
    fn from(characters: CharSet) -> ClassSet {
        ClassSet { characters, ..ClassSet::default() }
    }
}

impl ClassSet {
    fn intersect(&mut self, other: ClassSet) {
        self.characters = self.characters.intersection(&other.characters);
        self.strings.retain(|string| other.strings.contains(string));
        self.may_have_strings &= other.may_have_strings;
    }

    fn subtract(&mut self, other: ClassSet) {
        self.characters = self.characters.difference(&other.characters);
        self.strings.retain(|string| !other.strings.contains(string));
    }
}

impl Parser<'_> {
    pub(super) fn set_class_atom(&mut self) -> Parsed<Node> {
        let set = self.set_class()?;
        Ok(self.class_set_node(set))
    }

    /// A node that tries the longest members first.
    pub(super) fn class_set_node(&self, set: ClassSet) -> Node {
        let mut strings: Vec<_> = set.strings.into_iter().collect();
        strings.sort_by_key(|string| Reverse(string.len()));
        let longer_count = strings.partition_point(|string| !string.is_empty());
        let spell = |string: Vec<u32>| Node::sequence(string.into_iter().map(|character| self.literal(character)));
        let mut alternatives: Vec<_> = strings.into_iter().map(spell).collect();
        alternatives.insert(longer_count, Node::Set(set.characters));
        Node::alternation(alternatives)
    }

    fn set_class(&mut self) -> Parsed<ClassSet> {
        self.position += 1;
        let negated = self.eat("^");
        let set = if self.eat("]") { ClassSet::default() } else { self.set_expression()? };
        self.charge(set.characters.ranges().len())?;
        match negated {
            true if set.may_have_strings => Err(PatternError::NegatedStrings),
            true => Ok(set.characters.complement().into()),
            false => Ok(set),
        }
    }

    /// The contents of a class that is not empty, and its closing bracket.
    fn set_expression(&mut self) -> Parsed<ClassSet> {
        let (mut set, is_range) = self.set_operand()?;
        let (operator, apply): (_, fn(&mut ClassSet, ClassSet)) = if self.sees("&&") {
            ("&&", ClassSet::intersect)
        } else if self.sees("--") {
            ("--", ClassSet::subtract)
        } else {
            return self.set_union(set);
        };
        while !self.eat("]") {
            if self.at_end() {
                return Err(PatternError::UnterminatedClass);
            }
            if is_range || self.sees("&&&") || !self.eat(operator) {
                return Err(PatternError::InvalidSetOperation);
            }
            let (operand, false) = self.set_operand()? else { return Err(PatternError::InvalidSetOperation) };
            self.charge(set.characters.ranges().len() + set.strings.len())?;
            apply(&mut set, operand);
        }
        Ok(set)
    }

    fn set_union(&mut self, mut set: ClassSet) -> Parsed<ClassSet> {
        let mut ranges = set.characters.ranges().to_vec();
        while !self.eat("]") {
            let (operand, _) = self.set_operand()?;
            ranges.extend_from_slice(operand.characters.ranges());
            set.strings.extend(operand.strings);
            set.may_have_strings |= operand.may_have_strings;
        }
        Ok(ClassSet { characters: CharSet::new(ranges), ..set })
    }

    /// An operand, and whether it is a range, which only a union allows.
    fn set_operand(&mut self) -> Parsed<(ClassSet, bool)> {
        if self.sees("[") {
            return Ok((self.nested(Self::set_class)?, false));
        }
        if self.eat("\\q{") {
            return Ok((self.string_alternatives()?, false));
        }
        if let Some(strings) = self.string_property_escape()? {
            return Ok((strings, false));
        }
        if let Some(set) = self.class_escape()? {
            return Ok((set.into(), false));
        }
        let first = self.set_character()?;
        let is_range = !self.sees("--") && self.eat("-");
        let last = if is_range { self.set_character()? } else { first };
        if first > last {
            return Err(PatternError::RangeOutOfOrder);
        }
        Ok((self.folding().close(CharSet::range(first, last)).into(), is_range))
    }

    fn set_character(&mut self) -> Parsed<u32> {
        self.charge(1)?;
        match self.peek() {
            Some(b'\\') => self.character_escape(Place::Class),
            Some(sign) if self.peek_at(1) == Some(sign) && b"&!#$%*+,-.:;<=>?@^`~".contains(&sign) => {
                Err(PatternError::InvalidSetOperation)
            }
            Some(sign) if b"()[]{}/-|".contains(&sign) => Err(PatternError::InvalidCharacterInClass),
            _ => self.next_character().ok_or(PatternError::UnterminatedClass),
        }
    }

    /// What follows `\q{`.
    fn string_alternatives(&mut self) -> Parsed<ClassSet> {
        let mut strings = Vec::new();
        let mut string = Vec::new();
        while !self.eat("}") {
            if self.eat("|") {
                self.charge(1)?;
                strings.push(std::mem::take(&mut string));
            } else {
                string.push(self.set_character()?);
            }
        }
        strings.push(string);
        Ok(self.set_of_strings(strings))
    }

    /// A `\p{…}` that names a property of strings.
    pub(super) fn string_property_escape(&mut self) -> Parsed<Option<ClassSet>> {
        if !self.sees("\\p") {
            return Ok(None);
        }
        let Some(strings) = self.attempt(|parser| unicode::string_property(&parser.property_expression()?)) else {
            return Ok(None);
        };
        self.charge(strings.iter().map(Vec::len).sum())?;
        Ok(Some(self.set_of_strings(strings)))
    }

    fn set_of_strings(&self, members: Vec<Vec<u32>>) -> ClassSet {
        let folding = self.folding();
        let (singles, others): (Vec<_>, Vec<_>) = members.into_iter().partition(|member| member.len() == 1);
        let fold = |string: Vec<u32>| string.into_iter().map(|character| folding.canonicalize(character)).collect();
        ClassSet {
            characters: folding.close(singles.iter().map(|single| single[0]..=single[0]).collect()),
            may_have_strings: !others.is_empty(),
            strings: others.into_iter().map(fold).collect(),
        }
    }
}
