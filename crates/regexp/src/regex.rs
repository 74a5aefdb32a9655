//! A parsed pattern, with the programs that have been made from it.

use std::cell::OnceCell;

use crate::ast::{NamedGroups, Pattern};
use crate::error::PatternError;
use crate::flags::Flags;
use crate::input::Encoding;
use crate::program::Program;
use crate::{compiler, parser};

/// A valid regular expression. It is compiled for an encoding when it first searches text in it.
pub struct Regex {
    pattern: Pattern,
    flags: Flags,
    compiled: [OnceCell<Compiled>; 2],
}

/// A pattern as compiled for one encoding.
pub(crate) struct Compiled {
    pub program: Program,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub machine_code: crate::native::Tier,
}

impl Regex {
    /// Parses `source`, which is UTF-16 and may have lone surrogates.
    pub fn new(source: &[u16], flags: Flags) -> Result<Regex, PatternError> {
        Ok(Regex { pattern: parser::parse(source, flags)?, flags, compiled: Default::default() })
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// Roughly the memory that it takes once it is compiled.
    pub fn estimated_bytes(&self) -> usize {
        512 + 64 * self.pattern.size
    }

    /// The group names, in order of first appearance.
    pub fn names(&self) -> &[NamedGroups] {
        &self.pattern.names
    }

    #[inline]
    pub(crate) fn compiled(&self, encoding: Encoding) -> &Compiled {
        self.compiled[encoding as usize].get().unwrap_or_else(|| self.compile(encoding))
    }

    #[cold]
    fn compile(&self, encoding: Encoding) -> &Compiled {
        self.compiled[encoding as usize].get_or_init(|| Compiled {
            program: compiler::compile(&self.pattern, self.flags, encoding),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            machine_code: Default::default(),
        })
    }
}
