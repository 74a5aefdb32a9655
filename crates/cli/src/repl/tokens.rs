//! A forgiving split of half-typed JavaScript into tokens, for colours and completion.

pub(super) const KEYWORDS: &[&str] = &[
    "async",
    "await",
    "break",
    "case",
    "catch",
    "class",
    "const",
    "continue",
    "debugger",
    "default",
    "delete",
    "do",
    "else",
    "extends",
    "finally",
    "for",
    "function",
    "if",
    "import",
    "in",
    "instanceof",
    "let",
    "new",
    "of",
    "return",
    "static",
    "super",
    "switch",
    "throw",
    "try",
    "typeof",
    "using",
    "var",
    "void",
    "while",
    "with",
    "yield",
];

pub(super) const CONSTANTS: &[&str] = &["Infinity", "NaN", "false", "null", "this", "true", "undefined"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Space,
    Comment,
    Name,
    Keyword,
    Constant,
    Number,
    /// A string, or the text of a template up to a substitution.
    Text,
    Pattern,
    Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

pub(super) fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The tokens of `source`, which together are all of it.
pub(super) fn tokenize(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut previous = None;
    // For each open brace, whether it began a template's substitution.
    let mut braces = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let resumes_template = first == '}' && braces.pop() == Some(true);
        let (kind, length) =
            if resumes_template { (Kind::Text, template_length(rest)) } else { scan(rest, first, previous) };
        let token = Token { kind, text: &rest[..length] };
        if token.text == "{" || kind == Kind::Text && token.text.ends_with("${") {
            braces.push(kind == Kind::Text);
        }
        if !matches!(kind, Kind::Space | Kind::Comment) {
            previous = Some(token);
        }
        tokens.push(token);
        rest = &rest[length..];
    }
    tokens
}

fn scan(rest: &str, first: char, previous: Option<Token>) -> (Kind, usize) {
    let span = |belongs: fn(char) -> bool| rest.find(|character| !belongs(character)).unwrap_or(rest.len());
    match first {
        '/' if rest.starts_with("//") => (Kind::Comment, span(|character| character != '\n')),
        '/' if rest.starts_with("/*") => (Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
        '/' if !previous.is_some_and(ends_operand) => (Kind::Pattern, pattern_length(rest)),
        '"' | '\'' => (Kind::Text, delimited_length(rest, |tail| tail.starts_with([first, '\n']).then_some(1))),
        '`' => (Kind::Text, template_length(rest)),
        '0'..='9' => (Kind::Number, span(|character| is_name_part(character) || character == '.')),
        _ if first.is_whitespace() => (Kind::Space, span(char::is_whitespace)),
        _ if is_name_part(first) => {
            let word = &rest[..span(is_name_part)];
            let kind = match word {
                _ if previous.is_some_and(|previous| previous.text == ".") => Kind::Name,
                _ if KEYWORDS.contains(&word) => Kind::Keyword,
                _ if CONSTANTS.contains(&word) => Kind::Constant,
                _ => Kind::Name,
            };
            (kind, word.len())
        }
        _ => (Kind::Sign, first.len_utf8()),
    }
}

/// Whether a slash after this token divides, and a bracket indexes.
pub(super) fn ends_operand(token: Token) -> bool {
    match token.kind {
        Kind::Keyword => false,
        Kind::Sign => matches!(token.text, ")" | "]" | "}"),
        _ => !token.text.ends_with("${"),
    }
}

/// The length up to and with the first closer that is not escaped. `closer` gives the length of one that starts a text.
fn delimited_length(text: &str, mut closer: impl FnMut(&str) -> Option<usize>) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if let Some(length) = closer(&text[index..]) {
            return index + length;
        }
    }
    text.len()
}

fn template_length(text: &str) -> usize {
    delimited_length(text, |tail| ["`", "${"].into_iter().find(|closer| tail.starts_with(closer)).map(str::len))
}

fn pattern_length(text: &str) -> usize {
    let mut in_class = false;
    delimited_length(text, |tail| {
        in_class = tail.starts_with('[') || in_class && !tail.starts_with(']');
        let flags = || tail.bytes().skip(1).take_while(u8::is_ascii_alphabetic).count();
        if tail.starts_with('\n') { Some(0) } else { (tail.starts_with('/') && !in_class).then(|| 1 + flags()) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str, kind: Kind) -> Vec<&str> {
        tokenize(source).into_iter().filter(|token| token.kind == kind).map(|token| token.text).collect()
    }

    #[test]
    fn a_slash_starts_a_pattern_only_where_an_operand_can_stand() {
        assert_eq!(texts("a / b / c; return /[/]\\//g.test(x)", Kind::Pattern), ["/[/]\\//g"]);
    }

    #[test]
    fn substitutions_are_code() {
        assert_eq!(texts("`a${ {b: `c`} }d` + 'é\\'", Kind::Text), ["`a${", "`c`", "}d`", "'é\\'"]);
    }

    #[test]
    fn a_property_is_not_a_keyword() {
        assert_eq!(texts("new a.new // new", Kind::Keyword), ["new"]);
    }
}
