//! Why a pattern is refused, or a search given up.

use std::fmt;

/// What is wrong with a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternError {
    BackslashAtEnd,
    DuplicateGroupName,
    IncompleteQuantifier,
    InvalidCharacterInClass,
    InvalidClassRange,
    InvalidDecimalEscape,
    InvalidEscape,
    InvalidGroup,
    InvalidGroupName,
    InvalidModifiers,
    InvalidNamedReference,
    InvalidPropertyName,
    InvalidSetOperation,
    InvalidUnicodeEscape,
    LoneBracket,
    NegatedStrings,
    NothingToRepeat,
    QuantifierOutOfOrder,
    RangeOutOfOrder,
    RepeatedModifier,
    TooDeep,
    TooLarge,
    TooManyGroups,
    UnknownGroupName,
    UnmatchedParenthesis,
    UnterminatedClass,
    UnterminatedGroup,
}

impl fmt::Display for PatternError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::BackslashAtEnd => "\\ at end of pattern",
            Self::DuplicateGroupName => "Duplicate capture group name",
            Self::IncompleteQuantifier => "Incomplete quantifier",
            Self::InvalidCharacterInClass => "Invalid character in character class",
            Self::InvalidClassRange => "Invalid character class",
            Self::InvalidDecimalEscape => "Invalid decimal escape",
            Self::InvalidEscape => "Invalid escape",
            Self::InvalidGroup => "Invalid group",
            Self::InvalidGroupName => "Invalid capture group name",
            Self::InvalidModifiers => "Invalid flag group",
            Self::InvalidNamedReference => "Invalid named reference",
            Self::InvalidPropertyName => "Invalid property name",
            Self::InvalidSetOperation => "Invalid set operation in character class",
            Self::InvalidUnicodeEscape => "Invalid Unicode escape",
            Self::LoneBracket => "Lone quantifier brackets",
            Self::NegatedStrings => "Negated character class may contain strings",
            Self::NothingToRepeat => "Nothing to repeat",
            Self::QuantifierOutOfOrder => "numbers out of order in {} quantifier",
            Self::RangeOutOfOrder => "Range out of order in character class",
            Self::RepeatedModifier => "Repeated flag in flag group",
            Self::TooDeep => "Regular expression nested too deeply",
            Self::TooLarge => "Regular expression too large",
            Self::TooManyGroups => "Too many captures",
            Self::UnknownGroupName => "Invalid named capture referenced",
            Self::UnmatchedParenthesis => "Unmatched ')'",
            Self::UnterminatedClass => "Unterminated character class",
            Self::UnterminatedGroup => "Unterminated group",
        })
    }
}

impl std::error::Error for PatternError {}

/// Why a search ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abort {
    /// The stop flag of its [`Limits`](crate::Limits) was raised.
    Stopped,
    /// The backtracking stack would have passed its limit.
    StackFull,
}
