//! Source files, and modules from files.

use minijs::{Error, ModuleLoader, Result};
use std::io;
use std::path::{Path, PathBuf};
use url::Url;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// Says what went wrong with a file, without the system's error number.
pub fn describe_failure(verb: &str, path: &Path, error: &io::Error) -> String {
    let reason = error.to_string();
    format!("cannot {verb} '{}': {}", path.display(), reason.split(" (os error").next().unwrap_or_default())
}

/// Reads a UTF-8 file, without its byte-order mark.
pub fn read_text(path: &Path) -> std::result::Result<String, String> {
    let read = if path == Path::new(STANDARD_INPUT) { crate::input::read_to_end() } else { std::fs::read(path) };
    let mut bytes = read.map_err(|error| describe_failure("read", path, &error))?;
    if bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(.."\u{FEFF}".len());
    }
    String::from_utf8(bytes).map_err(|error| {
        let line =
            1 + error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        format!("cannot read '{}': it is not UTF-8 (line {line})", path.display())
    })
}

/// What messages call a script.
pub fn script_name(path: &Path) -> String {
    if path == Path::new(STANDARD_INPUT) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// The name of a module: its real path, so that every way of spelling it gives the same module.
pub fn module_name(path: &Path) -> String {
    script_name(&dunce::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path)))
}

/// The path that a script means by `name`, which is one already or is a `file:` URL.
pub fn path_of(name: &str) -> Result<PathBuf> {
    if !name.starts_with("file:/") {
        return Ok(name.into());
    }
    let path = Url::parse(name).ok().and_then(|url| url.to_file_path().ok());
    path.ok_or_else(|| Error::type_error(format!("'{name}' is not the URL of a file on this machine")))
}

fn url_of(path: &Path) -> Option<Url> {
    Url::from_file_path(std::path::absolute(path).ok()?).ok()
}

/// Loads modules by paths relative to the importing file.
pub struct FileLoader;

impl ModuleLoader for FileLoader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        let path = path_of(specifier)?;
        if !specifier.starts_with("./") && !specifier.starts_with("../") && !path.is_absolute() {
            return Err(Error::type_error(format!(
                "Cannot resolve '{specifier}' imported from {referrer}: a specifier must start with './', '../' or '/'"
            )));
        }
        let as_path = dunce::canonicalize(Path::new(referrer).parent().unwrap_or(Path::new("")).join(path)).ok();
        // In browsers and node a specifier is a relative URL, so it may have escapes, as a URL's `pathname` does.
        let as_url =
            || dunce::canonicalize(url_of(Path::new(referrer))?.join(specifier).ok()?.to_file_path().ok()?).ok();
        let found = as_path.or_else(as_url);
        let found =
            found.ok_or_else(|| Error::new(format!("Cannot find module '{specifier}' imported from {referrer}")))?;
        Ok(found.display().to_string())
    }

    fn load(&self, name: &str) -> Result<String> {
        read_text(Path::new(name)).map_err(Error::new)
    }

    fn url(&self, name: &str) -> String {
        url_of(Path::new(name)).map_or_else(|| name.to_owned(), String::from)
    }
}
