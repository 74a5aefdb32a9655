//! The user's locale.

/// The language and region in the first of these variables that is set. `de_DE.UTF-8@euro` is `de-DE`.
pub fn of_environment() -> Option<String> {
    let mut values = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    let value = values.find(|value| !value.is_empty())?;
    let parts: Vec<&str> = value.split(['.', '@']).next()?.split(['_', '-']).collect();
    // `C` and `POSIX` are no languages, and neither is a path.
    let is_code = |part: &&str| (2..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if parts.iter().all(is_code) { Some(parts.join("-")) } else { None }
}
