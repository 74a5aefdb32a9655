//! The table of a function's identifiers and string literals.

use serde::{Deserialize, Serialize};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::fmt;
use std::hash::BuildHasher;

use crate::lexer::{Token, values};

/// An identifier or string of one function. Equal texts have equal names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(u32);

impl Name {
    /// The empty string.
    pub const EMPTY: Name = Name(0);
    pub(crate) const ARGUMENTS: Name = Name(1);

    pub(crate) fn from_index(index: u32) -> Name {
        Name(index)
    }

    /// A dense index, below [`Names::count`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The characters of a name. They are `Latin1` whenever they fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Text<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl Text<'_> {
    /// Whether it is exactly this ASCII text.
    pub fn is(self, ascii: &str) -> bool {
        self == Text::Latin1(ascii.as_bytes())
    }

    /// A hash that is the same in every process of one build.
    pub(crate) fn short_hash(self) -> u32 {
        FxBuildHasher.hash_one(self) as u32
    }

    /// Its UTF-16 code units.
    pub fn to_utf16(self) -> Vec<u16> {
        match self {
            Text::Latin1(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
            Text::Utf16(units) => units.to_vec(),
        }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf16_lossy(&self.to_utf16()))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Extent {
    start: u32,
    length: u32,
    wide: bool,
}

/// The characters of a function's names.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Names {
    extents: Vec<Extent>,
    narrow: Vec<u8>,
    wide: Vec<u16>,
}

impl Names {
    /// How many names there are.
    pub fn count(&self) -> usize {
        self.extents.len()
    }

    /// The characters of `name`.
    pub fn text(&self, name: Name) -> Text<'_> {
        let extent = self.extents[name.index()];
        let range = extent.start as usize..(extent.start + extent.length) as usize;
        if extent.wide { Text::Utf16(&self.wide[range]) } else { Text::Latin1(&self.narrow[range]) }
    }

    fn push(&mut self, text: Text<'_>) -> Name {
        let (start, length) = match text {
            Text::Latin1(bytes) => (append(&mut self.narrow, bytes), bytes.len()),
            Text::Utf16(units) => (append(&mut self.wide, units), units.len()),
        };
        self.extents.push(Extent { start, length: length as u32, wide: matches!(text, Text::Utf16(_)) });
        Name(self.extents.len() as u32 - 1)
    }
}

fn append<T: Copy>(buffer: &mut Vec<T>, items: &[T]) -> u32 {
    let start = buffer.len() as u32;
    buffer.extend_from_slice(items);
    start
}

/// Interns a function's names.
pub(crate) struct NameTable {
    storage: Names,
    table: HashTable<Name>,
}

impl NameTable {
    pub fn new() -> Self {
        let storage = Names { extents: Vec::with_capacity(28), narrow: Vec::with_capacity(256), wide: Vec::new() };
        let mut names = NameTable { storage, table: HashTable::with_capacity(28) };
        assert_eq!([names.intern_ascii(""), names.intern_ascii("arguments")], [Name::EMPTY, Name::ARGUMENTS]);
        names
    }

    pub fn into_names(mut self) -> Names {
        self.storage.extents.shrink_to_fit();
        self.storage.narrow.shrink_to_fit();
        self.storage.wide.shrink_to_fit();
        self.storage
    }

    pub fn count(&self) -> usize {
        self.storage.count()
    }

    pub fn text(&self, name: Name) -> Text<'_> {
        self.storage.text(name)
    }

    /// The name with these characters, if there is one yet.
    pub fn find(&self, text: Text<'_>) -> Option<Name> {
        self.table.find(FxBuildHasher.hash_one(text), |&name| self.text(name) == text).copied()
    }

    /// The name that a word, a string or a template's text stands for.
    pub fn intern_token(&mut self, source: &[u8], token: Token) -> Name {
        match values::content(source, token) {
            content if values::is_plain(content) => self.intern(Text::Latin1(content)),
            content => self.intern_utf16(&values::cooked(content)),
        }
    }

    pub fn intern(&mut self, text: Text<'_>) -> Name {
        let NameTable { storage, table } = self;
        let hash = FxBuildHasher.hash_one(text);
        if let Some(&name) = table.find(hash, |&name| storage.text(name) == text) {
            return name;
        }
        let name = storage.push(text);
        table.insert_unique(hash, name, |&name| FxBuildHasher.hash_one(storage.text(name)));
        name
    }

    pub fn intern_ascii(&mut self, ascii: &str) -> Name {
        self.intern(Text::Latin1(ascii.as_bytes()))
    }

    pub fn intern_utf16(&mut self, units: &[u16]) -> Name {
        let narrow: Result<smallvec::SmallVec<[u8; 64]>, _> = units.iter().map(|&unit| u8::try_from(unit)).collect();
        match narrow {
            Ok(bytes) => self.intern(Text::Latin1(&bytes)),
            Err(_) => self.intern(Text::Utf16(units)),
        }
    }
}
