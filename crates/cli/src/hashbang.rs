//! Scripts that are commands. For `./tool.js --verbose data.txt` the system runs `minijs ./tool.js --verbose data.txt`,
//! and only the file's `#!` line says that the words after it are neither flags nor more files to run.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Linux reads no more of the line than this.
const MAX_LINE_LENGTH: u64 = 256;

/// Puts `--` after the first file if that is a command. `takes_value` tells whether a flag takes the next word.
pub fn mark_arguments(command_line: &mut Vec<OsString>, takes_value: impl Fn(&str) -> bool) {
    // A short run notices the setting up of the flags' table, and `-e CODE` has no file.
    if command_line.len() <= 3 && command_line.get(1).is_none_or(|word| word.as_encoded_bytes().starts_with(b"-")) {
        return;
    }
    let Some(file) = first_file(command_line, takes_value) else { return };
    let is_unmarked = command_line.get(file + 1).is_some_and(|next| next != "--");
    if is_unmarked && is_command(Path::new(&command_line[file])) {
        command_line.insert(file + 1, "--".into());
    }
}

fn first_file(command_line: &[OsString], takes_value: impl Fn(&str) -> bool) -> Option<usize> {
    let mut index = 1;
    loop {
        let word = command_line.get(index)?.to_string_lossy();
        match &*word {
            "--" | "-" => return None,
            "--module" => index += 1,
            flag if flag.starts_with('-') => index += if takes_value(flag) { 2 } else { 1 },
            _ => return Some(index),
        }
    }
}

fn is_command(path: &Path) -> bool {
    let mut start = Vec::new();
    // What is read from a pipe would be missing from the script.
    let is_read =
        path.is_file() && File::open(path).and_then(|file| file.take(MAX_LINE_LENGTH).read_to_end(&mut start)).is_ok();
    is_read && names_minijs(String::from_utf8_lossy(&start).lines().next().unwrap_or_default())
}

fn names_minijs(line: &str) -> bool {
    let is_minijs = |word: &str| Path::new(word).file_name().is_some_and(|name| name == "minijs");
    line.strip_prefix("#!").is_some_and(|command| command.split_whitespace().any(is_minijs))
}
