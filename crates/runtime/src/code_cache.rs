//! Keeps the bytecode of large sources with the host, from one process to the next.

use std::sync::Arc;

use minijs_bytecode::FunctionInfo;
use minijs_parser::{Options, ParseError, ProgramKind, Source, SourceOrigin};

/// A program that came from the cache is saved again once this many more of its functions have been compiled.
const FUNCTIONS_WORTH_SAVING: u32 = 32;
/// Beyond this many programs, the oldest is saved at once and let go.
const MAX_ENTRIES: usize = 256;

/// A place where bytecode is kept for later engines, such as a folder.
///
/// # Safety
/// The engine checks that an entry is whole and belongs to its source, and then trusts it as it does its own machine
/// code. So [`load`](Self::load) must never give what another build of the engine stored, or what someone may have
/// forged.
pub unsafe trait CodeCache {
    /// What was last stored under `key`, if that is still there.
    fn load(&self, key: u128) -> Option<Vec<u8>>;

    /// Keeps `bytes` under `key`. It is free not to.
    fn store(&self, key: u128, bytes: &[u8]);

    /// A source of fewer bytes is not worth an entry. By default, 64 KB.
    fn minimum_source_length(&self) -> usize {
        64 << 10
    }
}

/// A cache, with the programs that belong in it.
pub struct CachedPrograms {
    cache: Box<dyn CodeCache>,
    entries: Vec<Entry>,
}

struct Entry {
    key: u128,
    top_level: Arc<FunctionInfo>,
    /// How many functions it had parsed when the cache last held all its code. `None` if the cache never has.
    saved_at: Option<u32>,
}

impl CachedPrograms {
    pub fn new(cache: Box<dyn CodeCache>) -> Self {
        CachedPrograms { cache, entries: Vec::new() }
    }

    /// As [`minijs_bytecode::compile`], but from the cache if that has the source.
    pub(crate) fn compile(
        &mut self,
        source: &Arc<Source>,
        kind: ProgramKind,
        origin: SourceOrigin<'_>,
        options: Options<'_>,
    ) -> Result<Arc<FunctionInfo>, ParseError> {
        let is_worthwhile = source.bytes().len() >= self.cache.minimum_source_length();
        let key = if is_worthwhile { minijs_bytecode::cache_key(source, kind, origin, options) } else { None };
        let Some(key) = key else { return minijs_bytecode::compile(source, kind, origin, options) };
        // SAFETY: a `CodeCache` gives only what this build has saved.
        let restored =
            self.cache.load(key).and_then(|bytes| unsafe { minijs_bytecode::restore(bytes, key, source, kind) });
        let saved_at = restored.as_ref().map(|_| 0);
        let top_level = match restored {
            Some(top_level) => top_level,
            None => minijs_bytecode::compile(source, kind, origin, options)?,
        };
        // A source that is run over and over must not pile up here.
        self.entries.retain(|entry| entry.key != key);
        self.entries.push(Entry { key, top_level: top_level.clone(), saved_at });
        if self.entries.len() > MAX_ENTRIES {
            self.entries.remove(0).save(&*self.cache);
        }
        Ok(top_level)
    }

    /// Stores each program that the cache lacks, or has much less of than has been compiled by now.
    pub fn save(&mut self) {
        for entry in &mut self.entries {
            entry.save(&*self.cache);
        }
    }
}

impl Entry {
    fn save(&mut self, cache: &dyn CodeCache) {
        let parsed = self.top_level.program().parsed_function_count();
        if self.saved_at.is_none_or(|saved| parsed - saved >= FUNCTIONS_WORTH_SAVING) {
            cache.store(self.key, &minijs_bytecode::save(&self.top_level, self.key));
            self.saved_at = Some(parsed);
        }
    }
}
