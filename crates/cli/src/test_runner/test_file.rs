//! A test file: its name, its harness, and what its comments ask for.

use std::io;
use std::path::{Path, PathBuf};

pub(super) const HARNESS_NAME: &str = "mjsunit.js";

/// Where the suite is in V8's repository, to whose root its tests' `Files:` are relative.
const V8_SUITE_FOLDER: &str = "test/mjsunit";

pub(super) struct TestFile {
    pub(super) path: PathBuf,
    /// The path from the harness's folder, so that it does not depend on where the suite is. With no harness, the path.
    pub(super) name: String,
    /// The nearest `mjsunit.js` at or above the test.
    pub(super) harness: Option<PathBuf>,
}

#[derive(Default)]
pub(super) struct Directives {
    pub(super) flags: Vec<String>,
    /// Scripts to run after the harness and before the test.
    pub(super) files: Vec<PathBuf>,
    pub(super) is_module: bool,
}

impl TestFile {
    pub(super) fn locate(path: PathBuf) -> Self {
        let full_path = path.canonicalize().unwrap_or_else(|_| path.clone());
        let suite = full_path.ancestors().skip(1).find(|folder| folder.join(HARNESS_NAME).is_file());
        let name = suite.and_then(|suite| full_path.strip_prefix(suite).ok()).unwrap_or(&path);
        Self { name: name.to_string_lossy().into_owned(), harness: suite.map(|suite| suite.join(HARNESS_NAME)), path }
    }

    pub(super) fn read_directives(&self) -> io::Result<Directives> {
        let source = std::fs::read(&self.path)?;
        let source = String::from_utf8_lossy(&source);
        let mut directives = Directives::default();
        let lines = source.trim_start_matches('\u{FEFF}').lines();
        for comment in lines.filter_map(|line| line.strip_prefix("//")).map(str::trim) {
            if let Some(flags) = comment.strip_prefix("Flags:") {
                directives.flags.extend(flags.split_whitespace().map(str::to_owned));
            } else if let Some(files) = comment.strip_prefix("Files:") {
                directives.files.extend(files.split_whitespace().map(|file| self.find_needed(Path::new(file))));
            }
            directives.is_module |= comment == "MODULE";
        }
        Ok(directives)
    }

    /// Looks for `file` from the test's folder upward. If it is nowhere, it is left relative to the working directory.
    fn find_needed(&self, file: &Path) -> PathBuf {
        let full_path = self.path.canonicalize().unwrap_or_default();
        let in_suite = file.strip_prefix(V8_SUITE_FOLDER).unwrap_or(file);
        let mut candidates =
            full_path.ancestors().skip(1).flat_map(|folder| [folder.join(file), folder.join(in_suite)]);
        candidates.find(|candidate| candidate.is_file()).unwrap_or_else(|| file.to_owned())
    }
}
