//! Programs with one counted loop over typed arrays, of the kinds that the vectorizer takes and of their near misses.
//!
//! The views have every element type, short and odd lengths, and often overlap by a few elements. The loop runs several
//! times with tame arguments, and then with others that overflow, leave the bounds or meet a detached buffer.

use crate::tree::{Node, Part, Program, Sort};

const TYPES: [&str; 9] = ["Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"];
const ARRAYS: [&str; 3] = ["a", "b", "c"];

/// In a template `#` is a number, `?` a condition, `@` an element, `$` a small count, and `~k` an integer constant.
const INTEGER_FORMS: [&str; 22] = [
    "(# + #)",
    "(# + #)",
    "(# - #)",
    "(# * ~k)",
    "(# * #)",
    "(# & ~k)",
    "(# & #)",
    "(# | #)",
    "(# ^ #)",
    "(# << $)",
    "(# >> $)",
    "(# >>> $)",
    "((# + #) | 0)",
    "(~#)",
    "Math.imul(#, #)",
    "Math.abs(#)",
    "Math.min(#, #)",
    "Math.max(#, ~k)",
    "(? ? # : #)",
    "(# / 3 | 0)",
    "(# % 7)",
    "+?",
];
const FLOAT_FORMS: [&str; 14] = [
    "(# * 0.3)",
    "(# * scale)",
    "(# / #)",
    "(# + 0.5)",
    "-(#)",
    "Math.sqrt(#)",
    "Math.fround(#)",
    "Math.floor(#)",
    "Math.ceil(#)",
    "Math.round(#)",
    "Math.trunc(#)",
    "Math.max(#, 0)",
    "Math.min(0, #)",
    "Math.min(#, 1.5)",
];
const CONDITIONS: [&str; 10] = [
    "(# < #)",
    "(# > ~k)",
    "(# >= #)",
    "(# <= ~k)",
    "(# === ~k)",
    "(# !== #)",
    "(# > 0)",
    "(? && ?)",
    "(? || ?)",
    "(i < offset + 40)",
];
const STATEMENTS: [&str; 18] = [
    "@ = #;",
    "@ = #;",
    "@ = #;",
    "@ = #;",
    "@ = #;",
    "@ += #;",
    "@ += #;",
    "if (?) @ = #;",
    "if (?) @ = #; else @ = #;",
    "sum = (sum + (# | 0)) | 0;",
    "count += # & 1023;",
    "if (?) count++;",
    "count -= @;",
    "mask ^= #;",
    "{ const v = # | 0; if (v < low) low = v; }",
    "{ const v = @; if (v > high) high = v; }",
    "high = Math.max(high, # | 0);",
    "if (# === 77) break;",
];
const CONSTANTS: [&str; 14] =
    ["0", "1", "2", "3", "7", "40", "127", "128", "255", "256", "-1", "-128", "32767", "65535"];

struct Generator {
    random: fastrand::Rng,
    has_floats: bool,
    step: u32,
    /// Whether indices stay near the counter, as in most loops that qualify.
    is_regular: bool,
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn element(&mut self) -> String {
        let index = match self.random.u32(..if self.is_regular { 10 } else { 30 }) {
            _ if self.step > 1 => format!("i + {}", self.random.u32(..self.step)),
            10..13 => format!("i + {}", self.random.u32(1..10)),
            13..16 => "i + offset".into(),
            16..18 => "j".into(),
            18 => "offset".into(),
            19 => "2 * i".into(),
            _ => "i".into(),
        };
        format!("{}[{index}]", self.pick(&ARRAYS))
    }

    fn number(&mut self, depth: u32) -> Node {
        let template = match self.random.u32(..10) {
            0 if depth == 0 => self.pick(&["i", "offset", "amount", "~k"]),
            _ if depth == 0 => "@",
            0..2 => return self.number(0),
            2..5 if self.has_floats => self.pick(&FLOAT_FORMS),
            _ => self.pick(&INTEGER_FORMS),
        };
        self.expand(Sort::Number, template, depth.saturating_sub(1))
    }

    fn expand(&mut self, sort: Sort, template: &str, depth: u32) -> Node {
        let mut parts = Vec::new();
        // The `?` of a conditional expression stands between spaces.
        let template = template.replace("~k", "\0").replace(" ? ", "\u{1}");
        for character in template.chars() {
            parts.push(match character {
                '#' => Part::Node(self.number(depth)),
                '?' => {
                    let template = self.pick(&CONDITIONS[..if depth == 0 { 7 } else { CONDITIONS.len() }]);
                    Part::Node(self.expand(Sort::Condition, template, depth.saturating_sub(1)))
                }
                '@' => Part::Text(self.element()),
                '$' => Part::Text(self.pick(&["1", "2", "4", "7", "8", "15", "16", "24", "31", "0"]).into()),
                '\0' => Part::Text(self.pick(&CONSTANTS).into()),
                '\u{1}' => Part::Text(" ? ".into()),
                _ => Part::Text(character.into()),
            });
        }
        Node { sort, parts }
    }

    /// Makes the views. Integer ones may share a buffer whatever their types, but a NaN's bits are not to be seen.
    fn views(&mut self, seed: u64) -> String {
        let usual = self.pick(&TYPES[..if self.has_floats { 9 } else { 7 }]);
        let mut text = String::new();
        for name in ARRAYS {
            let ty =
                if self.random.bool() { usual } else { self.pick(&TYPES[if self.has_floats { 1..9 } else { 0..7 }]) };
            let shared = if ty.starts_with("Float") { ty } else { "integers" };
            let buffer = if self.random.u32(..3) == 0 { shared } else { name };
            let start = if self.random.bool() { self.random.u32(..4) } else { self.random.u32(..40) };
            let (length, wildness) = (self.random.u32(150..330), self.random.u32(..4));
            text +=
                &format!("const {name} = typedView({seed}, '{buffer}', {ty}Array, {start}, {length}, {wildness});\n");
        }
        text
    }
}

pub fn generate(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let step = [1, 1, 1, 1, 1, 1, 2, 4][random.usize(..8)];
    let mut generator = Generator { has_floats: random.bool(), is_regular: random.bool(), step, random };
    let views = generator.views(seed);
    // As parameters the arrays are checked at run time, and otherwise they are constants.
    let arrays = generator.pick(&["a, b, c, ", ""]);
    let test = generator.pick(&["i < n", "i < n", "i <= n", "n > i", "i < n - 1"]);
    let head = format!(
        "(() => {{\n{views}function run({arrays}start, n, offset, amount, scale, count) {{\n\
         let sum = 0, mask = 0, low = 1000, high = -1000, i = start, j = offset;\n\
         for (; {test}; i += {step}, j++) {{\n"
    );
    let mut parts = vec![Part::Text(head)];
    for _ in 0..[1, 1, 1, 2, 2, 3, 4][generator.random.usize(..7)] {
        let (template, depth) = (generator.pick(&STATEMENTS), generator.random.u32(..3));
        parts.push(Part::Node(generator.expand(Sort::Statement, template, depth)));
    }
    let mut tail = "}\nsee(i), see(j), see(sum), see(count), see(mask), see(low), see(high);\n}\n".to_owned();
    for round in 0..6 {
        let is_wild = round >= 4;
        let random = &mut generator.random;
        let (start, n, offset) =
            (random.u32(..3), random.u32(if round < 2 { 60..70 } else { 0..140 }), random.u32(..10));
        let n = if is_wild && random.bool() { n + 200 } else { n };
        let amount = generator.pick(if is_wild { &["2147483647", "-2147483648", "0", "70000"] } else { &["3", "40"] });
        let scale = generator.pick(if is_wild { &["NaN", "-0", "1e30", "-2.5"] } else { &["0.5", "1.25"] });
        let count = generator.pick(if is_wild { &["2147483600", "-2147483600", "5"] } else { &["0"] });
        if round == 5 && generator.random.u32(..8) == 0 {
            tail += &format!("{}.buffer.transfer();\n", generator.pick(&ARRAYS));
        }
        let passed = if is_wild && !arrays.is_empty() {
            generator.pick(&["a, b, c, ", "a, a, c, ", "b, b, b, "])
        } else {
            arrays
        };
        tail += &format!("run({passed}{start}, {n}, {offset}, {amount}, {scale}, {count});\nseeViews(a, b, c);\n");
    }
    parts.push(Part::Text(format!("{tail}}})();\nreport({seed});\n")));
    Program { seed, root: Node { sort: Sort::Statement, parts }, tampers: false }
}
