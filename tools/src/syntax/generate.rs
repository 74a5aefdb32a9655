//! Makes programs from `grammar.txt`, and mutates some of them.

use std::collections::HashMap;

use fastrand::Rng;

/// Tokens that mutations bring in, besides the program's own.
const STRAY_TOKENS: &str = "( ) [ ] { } , ; : . ... = => ? ?. * / + ++ ! ` ' \\ # @ #q 0_ 09n 1a 0x 1e /(/ /a/gg /* --> <!-- \
    async await yield let static new super import export function class const var in of using else case return break \
    continue extends enum \\u{0} \"use␣strict\"";

const TRIVIA: [&str; 9] = ["\n", "\n", "\r\n", "\u{2028}", "/**/", "/*\n*/", "//\n", "\t", "\u{A0}"];

enum Step {
    Token(String),
    /// The index of a rule, and how many times.
    Rule(usize, usize),
    /// A flag's bit, and whether it goes on.
    Set(u32, bool),
}

#[derive(Default)]
struct Alternative {
    weight: u32,
    needs_on: u32,
    needs_off: u32,
    steps: Vec<Step>,
}

pub struct Grammar {
    names: Vec<&'static str>,
    rules: Vec<Vec<Alternative>>,
    flags: HashMap<&'static str, u32>,
}

pub struct Program {
    pub text: String,
    pub is_module: bool,
}

impl Grammar {
    pub fn new() -> Self {
        let lines = include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let names = lines.clone().filter(|line| !line.starts_with(' ')).collect();
        let mut grammar = Grammar { names, rules: Vec::new(), flags: HashMap::new() };
        for line in lines {
            if line.starts_with(' ') {
                let alternative = grammar.read_alternative(line);
                grammar.rules.last_mut().expect("a rule's name comes first").push(alternative);
            } else {
                grammar.rules.push(Vec::new());
            }
        }
        grammar
    }

    fn rule(&self, name: &str) -> usize {
        self.names.iter().position(|&known| known == name).unwrap_or_else(|| panic!("there is no rule {name}"))
    }

    fn flag(&mut self, name: &'static str) -> u32 {
        let next = 1 << self.flags.len();
        *self.flags.entry(name).or_insert(next)
    }

    fn read_alternative(&mut self, line: &'static str) -> Alternative {
        let mut alternative = Alternative { weight: 100, ..Alternative::default() };
        for word in line.split_whitespace() {
            match word.as_bytes() {
                b"~" => {}
                b"%rare" => alternative.weight = 1,
                [b'%', b'0'..=b'9', ..] => alternative.weight = 100 * word[1..].parse::<u32>().expect("it is a number"),
                [b'?', b'!', b'a'..=b'z', ..] => alternative.needs_off |= self.flag(&word[2..]),
                [b'?', b'a'..=b'z', ..] => alternative.needs_on |= self.flag(&word[1..]),
                [sign @ (b'+' | b'-'), b'a'..=b'z', ..] => {
                    alternative.steps.push(Step::Set(self.flag(&word[1..]), *sign == b'+'));
                }
                [b'<', b'A'..=b'Z', .., b'>'] => {
                    let inside = &word[1..word.len() - 1];
                    let (name, count) = inside.split_once('*').unwrap_or((inside, "1"));
                    alternative.steps.push(Step::Rule(self.rule(name), count.parse().expect("it is a number")));
                }
                _ => alternative.steps.push(Step::Token(unescape(word))),
            }
        }
        alternative
    }

    /// The program for a seed. About half are mutated, and most of those are invalid.
    pub fn program(&self, seed: u64) -> Program {
        let mut random = Rng::with_seed(seed);
        let is_module = random.u8(..5) == 0;
        let budget = random.i32(8..120);
        let mut generator = Generator { grammar: self, random, budget, tokens: Vec::new() };
        if is_module {
            let flags = ["module", "strict", "await", "block"].map(|name| self.flags[name]);
            generator.expand(self.rule("Module"), flags.iter().sum());
        } else {
            generator.expand(self.rule("Script"), 0);
        }
        let strays: Vec<String> = STRAY_TOKENS.split_whitespace().map(unescape).collect();
        let Generator { mut random, mut tokens, .. } = generator;
        while !tokens.is_empty() && random.u8(..5) < 2 {
            mutate(&mut tokens, &strays, &mut random);
        }
        Program { text: join(&tokens, &mut random), is_module }
    }
}

fn unescape(word: &str) -> String {
    word.replace('⏎', "\n").replace('␣', " ").replace('∼', "~")
}

struct Generator<'a> {
    grammar: &'a Grammar,
    random: Rng,
    /// How many more free choices there are.
    budget: i32,
    tokens: Vec<&'a str>,
}

impl<'a> Generator<'a> {
    fn expand(&mut self, rule: usize, mut flags: u32) {
        for step in &self.choose(rule, flags).steps {
            match *step {
                Step::Token(ref text) => self.tokens.push(text),
                Step::Rule(inner, 1) => self.expand(inner, flags),
                Step::Rule(inner, count) => {
                    for _ in 0..count {
                        self.budget += 1;
                        self.expand(inner, flags);
                    }
                }
                Step::Set(flag, true) => flags |= flag,
                Step::Set(flag, false) => flags &= !flag,
            }
        }
    }

    fn choose(&mut self, rule: usize, flags: u32) -> &'a Alternative {
        let alternatives = &self.grammar.rules[rule];
        if self.budget <= 0 && self.grammar.names[rule] != "Name" {
            return &alternatives[0];
        }
        self.budget = (self.budget - 1).max(0);
        // Now and then a form goes where it does not belong.
        let ignores_flags = self.random.u8(..40) == 0;
        let fits = |alternative: &&Alternative| {
            ignores_flags || alternative.needs_on & !flags == 0 && alternative.needs_off & flags == 0
        };
        let mut ticket = self.random.u32(..alternatives.iter().filter(fits).map(|fitting| fitting.weight).sum::<u32>());
        for alternative in alternatives.iter().filter(fits) {
            match ticket.checked_sub(alternative.weight) {
                Some(rest) => ticket = rest,
                None => return alternative,
            }
        }
        unreachable!("the ticket is below the sum of the weights")
    }
}

fn mutate<'a>(tokens: &mut Vec<&'a str>, strays: &'a [String], random: &mut Rng) {
    let index = random.usize(..tokens.len());
    let other = random.usize(..tokens.len());
    let stray = &strays[random.usize(..strays.len())];
    match random.u8(..7) {
        0 => _ = tokens.remove(index),
        1 => tokens.insert(index, stray),
        2 => tokens[index] = stray,
        3 => tokens[index] = tokens[other],
        4 => tokens.insert(index, tokens[other]),
        5 => tokens.swap(index, other),
        _ => {
            tokens.insert((index + random.usize(1..6)).min(tokens.len()), ")");
            tokens.insert(index, "(");
        }
    }
}

/// Puts spaces, line breaks and comments between the tokens, and leaves out some semicolons.
fn join(tokens: &[&str], random: &mut Rng) -> String {
    let is_wordlike =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '\\' | '.' | '/');
    // A long program would hardly ever be valid with many line breaks.
    let rarity = random.usize(4..40) * (1 + tokens.len() / 50);
    let mut text = String::new();
    for &token in tokens {
        if token == ";" && random.usize(..rarity) < 4 {
            text.push('\n');
            continue;
        }
        if random.usize(..rarity) == 0 {
            text.push(' ');
            text.push_str(TRIVIA[random.usize(..TRIVIA.len())]);
        } else if text.ends_with(is_wordlike) && token.starts_with(is_wordlike) || random.usize(..rarity) > 3 {
            text.push(' ');
        }
        text.push_str(token);
    }
    text
}
