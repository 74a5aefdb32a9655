//! Formatted text, which remembers what each piece of it is when a script asks for parts.

use minijs_object::{JsResult, Value, Vm};

use crate::class::Record;

/// What a method returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    Text,
    Parts,
}

/// One more property of a part, as a key and a value.
pub(crate) type Label = Option<(&'static str, &'static str)>;

pub(crate) const START_OF_RANGE: Label = Some(("source", "startRange"));
pub(crate) const END_OF_RANGE: Label = Some(("source", "endRange"));
pub(crate) const SHARED: Label = Some(("source", "shared"));

const LITERAL: &str = "literal";

struct Span {
    kind: &'static str,
    label: Label,
    end: usize,
}

pub(crate) struct Parts {
    output: Output,
    text: String,
    spans: Vec<Span>,
    /// It goes on each part that is added.
    pub(crate) label: Label,
}

impl Parts {
    pub(crate) fn new(output: Output) -> Self {
        Self { output, text: String::with_capacity(48), spans: Vec::new(), label: None }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Adds a part whose text `write` appends.
    #[inline]
    pub(crate) fn push_with(&mut self, kind: &'static str, write: impl FnOnce(&mut String)) {
        let start = self.text.len();
        write(&mut self.text);
        if self.output == Output::Parts && self.text.len() > start {
            self.end_span(kind);
        }
    }

    fn end_span(&mut self, kind: &'static str) {
        let end = self.text.len();
        match self.spans.last_mut() {
            Some(last) if kind == LITERAL && last.kind == LITERAL && last.label == self.label => last.end = end,
            _ => self.spans.push(Span { kind, label: self.label, end }),
        }
    }

    pub(crate) fn push(&mut self, kind: &'static str, text: &str) {
        self.push_with(kind, |all| all.push_str(text));
    }

    pub(crate) fn literal(&mut self, text: &str) {
        self.push(LITERAL, text);
    }

    /// Adds a part, with the spaces and the marks of direction at its ends as literals.
    pub(crate) fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        if self.output == Output::Text {
            return self.text.push_str(text);
        }
        let from_start = text.trim_start_matches(is_blank);
        let core = from_start.trim_end_matches(is_blank);
        self.literal(&text[..text.len() - from_start.len()]);
        self.push(kind, core);
        self.literal(&from_start[core.len()..]);
    }

    /// Adds a pattern such as `{0} km`. Its text makes parts of one `kind`, and `fill` adds what goes in each place.
    pub(crate) fn push_pattern(&mut self, kind: &'static str, mut pattern: &str, mut fill: impl FnMut(&mut Self, u8)) {
        while let Some(open) = pattern.bytes().position(|byte| byte == b'{') {
            let Some(&[place @ b'0'..=b'9', b'}']) = pattern.as_bytes().get(open + 1..open + 3) else { break };
            self.push_trimmed(kind, &pattern[..open]);
            fill(self, place - b'0');
            pattern = &pattern[open + 3..];
        }
        self.push_trimmed(kind, pattern);
    }

    /// Adds all of `other`, whose parts keep their labels.
    pub(crate) fn append(&mut self, other: &Self) {
        let offset = self.text.len();
        self.text.push_str(&other.text);
        self.spans.extend(other.spans.iter().map(|span| Span { end: offset + span.end, ..*span }));
    }

    /// The string, or the array of parts.
    pub(crate) fn finish(self, vm: &mut Vm) -> JsResult<Value> {
        if self.output == Output::Text {
            return vm.try_string(&self.text).map(Value::from);
        }
        let mut list = vm.new_list();
        let mut start = 0;
        for span in &self.spans {
            let mut part = Record::new(vm);
            part.text("type", span.kind)?;
            part.text("value", &self.text[start..span.end])?;
            if let Some((key, value)) = span.label {
                part.text(key, value)?;
            }
            list.push(part.finish());
            start = span.end;
            vm.poll_interrupts()?;
        }
        vm.try_array_from(&list).map(Value::from)
    }
}

/// White space, or a mark that only sets the direction of text.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}')
}

/// A pattern such as `{0} ({1})` with its places filled.
pub(crate) fn substitute(pattern: &str, values: &[&str]) -> String {
    let mut parts = Parts::new(Output::Text);
    parts.push_pattern(LITERAL, pattern, |parts, place| parts.literal(values.get(usize::from(place)).unwrap_or(&"")));
    parts.text
}
