//! Whether a file is a script or a module, and `--check`.

use std::path::Path;

use minijs::{Context, Error, ErrorKind};

use crate::files;
use crate::flags::Input;
use crate::report::Failure;

/// The JavaScript of a file: its text, without its types if it is TypeScript.
pub fn read_source(path: &Path) -> Result<String, Failure> {
    let text = files::read_text(path).map_err(Failure::Usage)?;
    Ok(crate::node::to_javascript(&files::script_name(path), text)?)
}

fn is_syntax_error(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Syntax | ErrorKind::IncompleteInput)
}

/// Given the error that running `path` as a script ended in: its text, if it is a `.js` or `.ts` file that is valid only as a
/// module. Otherwise the error to report.
pub fn as_module(context: &mut Context, path: &Path, error: Error) -> Result<String, Failure> {
    if !is_syntax_error(&error) || path.extension().is_none_or(|extension| extension != "js" && extension != "ts") {
        return Err(error.into());
    }
    let name = files::script_name(path);
    let source = read_source(path)?;
    // The error may be about something that the script loaded as it ran.
    if context.check_script(&name, source.as_str()).is_ok() {
        return Err(error.into());
    }
    let Err(module_error) = context.check_module(&name, source.as_str()) else { return Ok(source) };
    // The reading that gets further is the one that was meant.
    let place = |error: &Error| error.location().map(|location| (location.line, location.column));
    Err(if place(&module_error) > place(&error) { module_error } else { error }.into())
}

/// Checks each input, and runs nothing.
pub fn check(context: &mut Context, inputs: &[Input]) -> Result<(), Failure> {
    if inputs.is_empty() {
        return Err(Failure::Usage("--check needs a file, or \"-\" for standard input".to_owned()));
    }
    for input in inputs {
        match input {
            Input::Script(path) => {
                let source = read_source(path)?;
                if let Err(error) = context.check_script(&files::script_name(path), source) {
                    as_module(context, path, error)?;
                }
            }
            Input::Module(path) => {
                context.check_module(&files::script_name(path), read_source(path)?)?;
            }
            Input::Code { text, .. } => context.check_script("<eval>", text.as_str())?,
        }
    }
    Ok(())
}
