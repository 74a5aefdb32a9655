//! Character classes without the `v` flag.

use super::escape::Place;
use super::{Parsed, Parser};
use crate::ast::Node;
use crate::charset::CharSet;
use crate::error::PatternError;

enum Member {
    Character(u32),
    /// A class escape, which is closed under case folding already.
    Escape(CharSet),
}

impl Parser<'_> {
    pub(super) fn class(&mut self) -> Parsed<Node> {
        self.position += 1;
        let negated = self.eat("^");
        let (mut ranges, mut escaped) = (Vec::new(), Vec::new());
        while !self.eat("]") {
            let mut members = vec![self.class_member()?];
            if !self.sees("-]") && self.eat("-") {
                members.push(self.class_member()?);
            }
            match members[..] {
                [Member::Character(first), Member::Character(last)] if first > last => {
                    return Err(PatternError::RangeOutOfOrder);
                }
                [Member::Character(first), Member::Character(last)] => {
                    ranges.push((first, last));
                    continue;
                }
                [_, _] if self.is_unicode() => return Err(PatternError::InvalidClassRange),
                [_, _] => members.push(Member::Character(b'-'.into())),
                _ => {}
            }
            for member in members {
                match member {
                    Member::Character(character) => ranges.push((character, character)),
                    Member::Escape(set) => escaped.extend_from_slice(set.ranges()),
                }
            }
        }
        let set = self.folding().close(CharSet::new(ranges)).union(&CharSet::new(escaped));
        self.charge(set.ranges().len())?;
        Ok(Node::Set(if negated { set.complement() } else { set }))
    }

    fn class_member(&mut self) -> Parsed<Member> {
        self.charge(1)?;
        if let Some(set) = self.class_escape()? {
            Ok(Member::Escape(set))
        } else if self.sees("\\") {
            self.character_escape(Place::Class).map(Member::Character)
        } else {
            self.next_character().map(Member::Character).ok_or(PatternError::UnterminatedClass)
        }
    }
}
