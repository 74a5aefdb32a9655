//! Keeps large sources' bytecode in a folder. Whatever goes wrong here only costs time, so nothing is reported.
//!
//! An entry is one file: the engine's bytes, which have their own checksum, and then the identity of the build.

use std::cell::OnceCell;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use minijs::{CodeCache, Context};

use crate::system;

/// Past this size in all, the entries that were used longest ago are removed.
const MAX_TOTAL_BYTES: u64 = 256 << 20;
/// Ends the name of each entry, also while it is being written. No other file of the folder is touched.
const SUFFIX: &str = ".minijs-code";

/// Gives `context` the cache that the environment asks for.
pub fn install(context: &mut Context) -> Result<(), String> {
    let setting = std::env::var_os("MINIJS_CACHE").filter(|setting| !setting.is_empty());
    if setting.as_ref().is_some_and(|setting| setting == "off") {
        return Ok(());
    }
    let threshold = std::env::var("MINIJS_CACHE_THRESHOLD").ok().map(|text| text.parse()).transpose();
    let threshold = threshold.map_err(|_| "MINIJS_CACHE_THRESHOLD must be a number of bytes")?;
    // The script may change the working directory before anything is saved.
    let chosen_folder =
        setting.map(std::path::absolute).transpose().map_err(|error| format!("MINIJS_CACHE: {error}"))?;
    context.set_code_cache(DiskCache {
        chosen_folder,
        threshold: threshold.unwrap_or(64 << 10),
        place: OnceCell::new(),
    });
    Ok(())
}

struct DiskCache {
    chosen_folder: Option<PathBuf>,
    threshold: usize,
    /// Found when the first large source comes, so that small scripts pay nothing.
    place: OnceCell<Option<Place>>,
}

struct Place {
    folder: PathBuf,
    build: u64,
}

// SAFETY: an entry is read only if nobody but this user can have written it, and if it ends in this build's identity.
unsafe impl CodeCache for DiskCache {
    fn load(&self, key: u128) -> Option<Vec<u8>> {
        self.place()?.read(key).ok().flatten()
    }

    fn store(&self, key: u128, bytes: &[u8]) {
        if let Some(place) = self.place().filter(|_| bytes.len() as u64 <= MAX_TOTAL_BYTES / 2) {
            _ = place.write(key, bytes).and_then(|()| trim(&place.folder, MAX_TOTAL_BYTES));
        }
    }

    fn minimum_source_length(&self) -> usize {
        self.threshold
    }
}

impl DiskCache {
    fn place(&self) -> Option<&Place> {
        let find = || {
            let default = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("minijs"));
            Some(Place { folder: self.chosen_folder.clone().or_else(default)?, build: build_identity().ok()? })
        };
        self.place.get_or_init(find).as_ref()
    }
}

/// Changes whenever the program's file is built or installed again.
fn build_identity() -> io::Result<u64> {
    // Linux's link leads to the file that is running, even if another has taken its path since.
    let path = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let program = fs::metadata(path)?;
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), program.len(), program.modified()?, system::file_identity(&program)).hash(&mut hasher);
    Ok(hasher.finish())
}

impl Place {
    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}-{:016x}{SUFFIX}", self.build))
    }

    fn read(&self, key: u128) -> io::Result<Option<Vec<u8>>> {
        let Some(mut file) = system::open_private(&self.path(key))? else { return Ok(None) };
        if file.metadata()?.len() > MAX_TOTAL_BYTES {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let Some(length) = bytes.strip_suffix(&self.build.to_le_bytes()).map(<[u8]>::len) else { return Ok(None) };
        bytes.truncate(length);
        _ = file.set_modified(SystemTime::now());
        Ok(Some(bytes))
    }

    /// Writes under another name and then renames, so that other processes see all of an entry or none.
    fn write(&self, key: u128, bytes: &[u8]) -> io::Result<()> {
        system::create_private_folder(&self.folder)?;
        let mut file = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)?;
        file.write_all(bytes)?;
        file.write_all(&self.build.to_le_bytes())?;
        file.persist(self.path(key))?;
        Ok(())
    }
}

/// Keeps the most recently used entries that fit in `limit` bytes.
fn trim(folder: &Path, limit: u64) -> io::Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        // Another process may remove an entry at any time.
        if entry.file_name().as_encoded_bytes().ends_with(SUFFIX.as_bytes())
            && let Ok(metadata) = entry.metadata()
        {
            entries.push((metadata.modified()?, metadata.len(), entry.path()));
        }
    }
    entries.sort_unstable();
    let mut total = 0;
    for (_, length, path) in entries.iter().rev() {
        total += length;
        if total > limit {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn the_entries_used_longest_ago_go_first_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["notes.txt", "old.minijs-code", "newer.minijs-code", "newest.minijs-code"];
        for (seconds, name) in (0..).zip(names) {
            let mut file = fs::File::create(folder.path().join(name)).unwrap();
            file.write_all(&[0; 100]).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        }
        trim(folder.path(), 250).unwrap();
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
    }
}
