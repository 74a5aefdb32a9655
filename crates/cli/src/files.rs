//! Source files, and modules from files.

use minijs::{Error, ModuleLoader, Result};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// Says what went wrong with a file, without the system's error number.
pub fn describe_failure(verb: &str, path: &Path, error: &io::Error) -> String {
    let reason = error.to_string();
    format!("cannot {verb} '{}': {}", path.display(), reason.split(" (os error").next().unwrap_or_default())
}

/// Reads a UTF-8 file, without its byte-order mark.
pub fn read_text(path: &Path) -> std::result::Result<String, String> {
    let mut bytes = Vec::new();
    let read = if path == Path::new(STANDARD_INPUT) {
        io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| describe_failure("read", path, &error))?;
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
    script_name(&path.canonicalize().unwrap_or_else(|_| PathBuf::from(path)))
}

/// Loads modules by paths relative to the importing file.
pub struct FileLoader;

impl ModuleLoader for FileLoader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
        let path = specifier.strip_prefix("file://").unwrap_or(specifier);
        if !path.starts_with("./") && !path.starts_with("../") && !Path::new(path).is_absolute() {
            return Err(Error::type_error(format!(
                "Cannot resolve '{specifier}' imported from {referrer}: a specifier must start with './', '../' or '/'"
            )));
        }
        let found = Path::new(referrer).parent().unwrap_or(Path::new("")).join(path).canonicalize();
        let found =
            found.map_err(|_| Error::new(format!("Cannot find module '{specifier}' imported from {referrer}")))?;
        Ok(found.display().to_string())
    }

    fn load(&self, name: &str) -> Result<String> {
        read_text(Path::new(name)).map_err(Error::new)
    }

    fn url(&self, name: &str) -> String {
        let escaped = name.bytes().map(|byte| match byte {
            b'!'..=b'~' if !b"%#?\"<>`{}\\".contains(&byte) => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        });
        format!("file://{}", escaped.collect::<String>())
    }
}
