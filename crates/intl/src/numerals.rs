//! The numbering systems that write a number with ten digits.

use icu_locale::LanguageIdentifier;

use crate::data::{Table, items};

#[derive(Clone, Copy)]
pub(crate) struct Numerals {
    pub(crate) name: &'static str,
    /// There are none for the ASCII digits.
    digits: Option<[char; 10]>,
}

impl Numerals {
    pub(crate) const LATIN: Self = Self { name: "latn", digits: None };

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        Table::common().entries("digits/").into_keys()
    }

    pub(crate) fn exists(name: &str) -> bool {
        Table::common().get(&format!("digits/{name}")).is_some()
    }

    /// The system with this name, or else the locale's own.
    pub(crate) fn resolve(name: Option<&str>, locale: &LanguageIdentifier) -> Self {
        let name = name.unwrap_or_else(|| items::<1>(Table::load("numbers", locale).text("symbols/"))[0]);
        if name == Self::LATIN.name {
            return Self::LATIN;
        }
        let Some((name, digits)) = Table::common().entries("digits/").remove_entry(name) else { return Self::LATIN };
        Self { name, digits: digits.chars().collect::<Vec<_>>().try_into().ok() }
    }

    #[inline]
    pub(crate) fn push_digit(&self, text: &mut String, digit: u8) {
        text.push(match &self.digits {
            Some(digits) => digits[usize::from(digit)],
            None => char::from(b'0' + digit),
        });
    }

    /// Appends an integer, with zeros before it up to `width` digits.
    pub(crate) fn push_integer(&self, text: &mut String, number: u32, width: u8) {
        if number >= 10 || width > 1 {
            self.push_integer(text, number / 10, width.saturating_sub(1));
        }
        self.push_digit(text, (number % 10) as u8);
    }
}
