//! Expands the templates of [`crate::grammar`] into a program, keeping track of scope and of running time.

use crate::grammar::{self, Table};
use crate::tree::{Node, Part, Program, Sort};

/// Roughly how many nodes a program evaluates. One program in `HOT_SHARE` runs long enough for the default thresholds.
const RUN_COST: u64 = 20_000;
const SMALL_RUN_COST: u64 = 8_000;
const HOT_RUN_COST: u64 = 400_000;
const HOT_SHARE: u32 = 16;
const TAMPERING_SHARE: u32 = 12;
/// No loop or call is added where it would bring one call of a function above this cost.
const MAX_CALL_COST: u64 = 3_000;
/// What the body of a long activation's loop is taken to cost, before it is made.
const LOOP_BODY_COST: u64 = 150;
const SHORT_LIST_LENGTH: u64 = 6;
const MAX_STATEMENT_DEPTH: u32 = 3;
const MAX_EXPRESSION_DEPTH: u32 = 3;

/// How much a program has and does.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Size {
    /// One function besides the hot one at most, shallow statements, and no long runs
    Small,
    Full,
    /// One counted loop over typed arrays
    Loops,
}

pub fn generate(seed: u64, size: Size) -> Program {
    if size == Size::Loops {
        return crate::loops::generate(seed);
    }
    let mut random = fastrand::Rng::with_seed(seed);
    let generator = Generator {
        seed,
        size,
        strict: random.bool(),
        tampers: random.u32(..TAMPERING_SHARE) == 0,
        random,
        definitions: Vec::new(),
        names: 0,
        cost: 0,
    };
    generator.program()
}

/// What the code at one point may refer to and contain.
#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<String>,
    anything: Vec<String>,
    counters: Vec<String>,
    in_loop: bool,
    in_function: bool,
    in_generator: bool,
    has_arguments: bool,
    /// How often this point runs for each call of the top-level function around it.
    repeats: u64,
    statement_depth: u32,
    expression_depth: u32,
}

impl Scope {
    /// The scope inside a [`function_template`].
    fn with_locals(&self) -> Scope {
        let mut scope = self.clone();
        // Twice, so that locals are chosen more often than globals.
        scope.numbers.extend(["a", "b", "m", "n"].repeat(2).into_iter().map(String::from));
        scope.anything.extend(["c", "v"].repeat(2).into_iter().map(String::from));
        scope
    }

    fn enter_function(&mut self, marker: char) {
        self.in_loop = false;
        self.in_function = true;
        self.in_generator = marker == 'G';
        self.has_arguments |= marker != 'F';
    }
}

/// A top-level function, generator or class.
struct Definition {
    /// The letter that stands for its kind in templates.
    placeholder: char,
    name: String,
    cost: u64,
}

struct Generator {
    seed: u64,
    size: Size,
    random: fastrand::Rng,
    strict: bool,
    tampers: bool,
    definitions: Vec<Definition>,
    names: u32,
    /// The cost so far of the definition being made.
    cost: u64,
}

impl Generator {
    fn program(mut self) -> Program {
        let globals = Scope {
            numbers: vec![format!("count{}", self.seed), format!("scale{}", self.seed)],
            anything: vec![format!("held{}", self.seed)],
            repeats: 1,
            statement_depth: u32::from(self.size == Size::Small),
            ..Scope::default()
        };
        // At the top level the program's variables are global cells; inside a function they are context slots.
        let (open, close) = if self.random.bool() { ("(() => {\n", "})();\n") } else { ("", "") };
        let (save, restore) =
            if self.tampers { (grammar::SAVE_BUILT_INS, grammar::RESTORE_BUILT_INS) } else { ("", "") };
        let directive = if self.strict { "'use strict';\n" } else { "" };

        let mut parts = self.expand(&format!("{directive}{save}{open}"), &globals);
        for template in grammar::SETUP {
            parts.push(Part::Node(self.instantiate(Sort::Statement, template, &globals)));
        }
        for _ in 0..self.random.u32(if self.size == Size::Small { 0..2 } else { 1..5 }) {
            let placeholder = ['f', 'f', 'f', 'g', 'K'][self.random.usize(..5)];
            parts.push(Part::Node(self.define(placeholder, &globals)));
        }
        parts.extend(self.driver(&globals));
        parts.push(Part::Node(self.instantiate(Sort::Statement, grammar::SEE_STATE, &globals)));
        parts.extend(self.expand(&format!("{close}settle().then(() => {{\n{restore}report(@);\n}});\n"), &globals));
        Program { seed: self.seed, root: Node { sort: Sort::Statement, parts }, tampers: self.tampers }
    }

    fn define(&mut self, placeholder: char, globals: &Scope) -> Node {
        let name = format!("{placeholder}{}_{}", self.definitions.len(), self.seed);
        let (template, scope) = match placeholder {
            'K' => (grammar::CLASS.replace("$x", &name), globals.clone()),
            'g' => (function_template(&format!("* {name}"), "$Gyield a;\n$S$S"), globals.with_locals()),
            _ => (function_template(&name, "$M$S$S"), globals.with_locals()),
        };
        self.cost = 1;
        let node = self.instantiate(Sort::Statement, &template, &scope);
        self.definitions.push(Definition { placeholder, name, cost: self.cost });
        node
    }

    /// A loop around `body` that runs until it is hot, with upheavals on the way.
    fn hot_loop(&mut self, body: &str, cost: u64, budget: u64, scope: &Scope) -> Vec<Part> {
        let rounds = (budget / cost).clamp(8, budget / 100);
        let scope = Scope { counters: vec!["round".into()], expression_depth: 2, ..scope.clone() };
        let start = format!("for ($(let¦var) round = 0; round < {rounds}; round++) try {{\n");
        let mut parts = self.expand(&format!("{start}tick@ = Math.trunc(round * 16 / {rounds});\n"), &scope);
        for _ in 0..self.random.u32(..4) {
            let template = format!("if (round === {}) {}", self.random.u64(2..rounds), self.upheaval(&scope));
            parts.push(Part::Node(self.instantiate(Sort::Statement, &template, &scope)));
        }
        self.cost = 1;
        parts.extend(self.expand(&format!("{body}}} catch (error) {{ see(caught(error)); }}\n"), &scope));
        parts
    }

    /// Either many calls of one function, or two long activations, which enter by OSR with their frames folded in.
    fn driver(&mut self, globals: &Scope) -> Vec<Part> {
        let budget = match self.size {
            Size::Small => SMALL_RUN_COST,
            Size::Full if self.random.u32(..HOT_SHARE) == 0 => HOT_RUN_COST,
            Size::Full | Size::Loops => RUN_COST,
        };
        if self.random.bool() {
            let mut parts = vec![Part::Node(self.define('f', globals))];
            let main = self.definitions.last().expect("a function was just defined");
            let (call, cost) = (format!("see({}($(round¦$n), $n, $a));\n", main.name), main.cost);
            parts.extend(self.hot_loop(&call, cost, budget, globals));
            return parts;
        }
        // With no `return` in it, the loop runs to its end.
        let scope = Scope { has_arguments: true, ..globals.with_locals() };
        let template = function_template("main@", "$S");
        let (start, end) = template.split_once("$S").expect("it was put there");
        let mut parts = self.expand(start, &scope);
        parts.extend(self.hot_loop("$S$S", LOOP_BODY_COST, budget / 2, &scope));
        parts.extend(self.expand(&format!("{end}\n"), &scope));
        parts.extend(
            self.expand(&"try { see(main@($n, $n, $a)); } catch (error) { see(caught(error)); }\n".repeat(2), globals),
        );
        parts
    }

    fn upheaval(&mut self, scope: &Scope) -> &'static str {
        let tamper = self.tampers && self.random.bool();
        self.choose(if tamper { grammar::TAMPERING } else { grammar::UPHEAVALS }, scope)
    }

    fn statement(&mut self, scope: &Scope) -> Node {
        let scope = Scope { statement_depth: scope.statement_depth + 1, expression_depth: 0, ..scope.clone() };
        let template = match self.random.u32(..20) {
            0 => format!("if ($!) {}", self.upheaval(&scope)),
            _ => self.choose(grammar::STATEMENTS, &scope).to_owned(),
        };
        self.instantiate(Sort::Statement, &template, &scope)
    }

    fn expression(&mut self, sort: Sort, scope: &Scope) -> Node {
        let scope = Scope { expression_depth: scope.expression_depth + 1, ..scope.clone() };
        let is_leaf = self.random.u32(..=MAX_EXPRESSION_DEPTH) < scope.expression_depth;
        let has_counter = !scope.counters.is_empty();
        let template = match sort {
            Sort::Number | Sort::Index if is_leaf && has_counter && self.random.u32(..3) == 0 => "$C",
            Sort::Number if is_leaf && self.random.u32(..3) == 0 => self.choose(grammar::NUMBER_LITERALS, &scope),
            Sort::Number if is_leaf => "$N",
            Sort::Any if is_leaf => "$($V¦$N)",
            Sort::Index if is_leaf => "$(0¦1¦2¦($N & 3))",
            Sort::Text if is_leaf => grammar::TEXTS[0].1,
            Sort::BigInt if is_leaf => grammar::BIGINTS[0].1,
            Sort::Condition if scope.expression_depth > MAX_EXPRESSION_DEPTH => "($N < $N)",
            Sort::Number => self.choose(grammar::NUMBERS, &scope),
            Sort::Condition => self.choose(grammar::CONDITIONS, &scope),
            Sort::Text => self.choose(grammar::TEXTS, &scope),
            Sort::Index => self.choose(grammar::INDICES, &scope),
            Sort::BigInt => self.choose(grammar::BIGINTS, &scope),
            Sort::Any | Sort::Statement => self.choose(grammar::ANYTHING, &scope),
        };
        self.instantiate(sort, template, &scope)
    }

    /// A template that may stand in `scope`, by weight.
    fn choose(&mut self, table: Table, scope: &Scope) -> &'static str {
        let total: u32 = table.iter().map(|(weight, _)| weight).sum();
        loop {
            let mut ticket = self.random.u32(..total);
            for &(weight, template) in table {
                if ticket < weight {
                    if self.allows(template, scope) {
                        return template;
                    }
                    break;
                }
                ticket -= weight;
            }
        }
    }

    fn allows(&self, template: &str, scope: &Scope) -> bool {
        let has_time_to_loop = self.cost + scope.repeats * SHORT_LIST_LENGTH * 20 < MAX_CALL_COST;
        let may_nest = scope.statement_depth < MAX_STATEMENT_DEPTH;
        let requirements = [
            ("if ($b) $(break¦continue);", scope.in_loop),
            ("return $a", scope.in_function),
            ("yield $a", scope.in_generator),
            ("yield*", scope.in_generator),
            ("arguments", scope.has_arguments),
            ("this?", scope.has_arguments && self.strict),
            ("with (", !self.strict),
            ("$c", has_time_to_loop),
            ("$*", has_time_to_loop),
            ("$S", may_nest),
            ("$L", may_nest),
            ("$f", self.affordable('f', scope).next().is_some()),
            ("$g", self.affordable('g', scope).next().is_some()),
        ];
        requirements.iter().all(|&(text, holds)| holds || !template.contains(text))
    }

    fn affordable(&self, placeholder: char, scope: &Scope) -> impl Iterator<Item = &Definition> {
        let spare = MAX_CALL_COST.saturating_sub(self.cost) / scope.repeats;
        self.definitions
            .iter()
            .filter(move |definition| definition.placeholder == placeholder && definition.cost <= spare)
    }

    fn instantiate(&mut self, sort: Sort, template: &str, scope: &Scope) -> Node {
        self.cost += scope.repeats;
        Node { sort, parts: self.expand(template, scope) }
    }

    fn expand(&mut self, template: &str, outer: &Scope) -> Vec<Part> {
        self.names += 1;
        let fresh_name = format!("t{}", self.names);
        let mut scope = outer.clone();
        let mut parts = Vec::new();
        let mut rest = template.replace('@', &self.seed.to_string());
        while let Some((text, tail)) = rest.split_once('$') {
            parts.push(Part::Text(text.to_owned()));
            let placeholder = tail.chars().next().expect("a template does not end with `$`");
            rest = if placeholder == '(' {
                let (alternatives, tail) = split_alternatives(&tail[1..]);
                alternatives[self.random.usize(..alternatives.len())].to_owned() + tail
            } else if placeholder == '.' {
                scope = outer.clone();
                tail[1..].to_owned()
            } else {
                self.fill(placeholder, &fresh_name, &mut scope, &mut parts);
                tail[1..].to_owned()
            };
        }
        parts.push(Part::Text(rest));
        parts
    }

    fn fill(&mut self, placeholder: char, fresh_name: &str, scope: &mut Scope, parts: &mut Vec<Part>) {
        match placeholder {
            'n' => parts.push(Part::Node(self.expression(Sort::Number, scope))),
            'b' => parts.push(Part::Node(self.expression(Sort::Condition, scope))),
            's' => parts.push(Part::Node(self.expression(Sort::Text, scope))),
            'i' => parts.push(Part::Node(self.expression(Sort::Index, scope))),
            'B' => parts.push(Part::Node(self.expression(Sort::BigInt, scope))),
            'a' => parts.push(Part::Node(self.expression(Sort::Any, scope))),
            'S' | 'L' => {
                let body = Scope { in_loop: scope.in_loop || placeholder == 'L', ..scope.clone() };
                let count = self.random.u32(1..=MAX_STATEMENT_DEPTH.saturating_sub(scope.statement_depth).max(1));
                parts.extend((0..count).map(|_| Part::Node(self.statement(&body))));
            }
            'o' => parts.extend(self.expand(grammar::OBJECTS, scope)),
            'A' => parts.extend(self.expand(grammar::ARRAYS, scope)),
            'T' => parts.extend(self.expand(grammar::TYPED_ARRAYS, scope)),
            'k' => parts.extend(self.expand(grammar::KEYS, scope)),
            'N' => parts.push(self.pick(&scope.numbers)),
            'V' => parts.push(self.pick(&scope.anything)),
            'C' => parts.push(self.pick(&scope.counters)),
            'f' | 'g' | 'K' => parts.push(Part::Text(self.callee(placeholder, scope))),
            'x' => parts.push(Part::Text(fresh_name.to_owned())),
            'c' => {
                let count = self.random.u64(2..=(MAX_CALL_COST / 100 / scope.repeats).max(3));
                scope.repeats *= count;
                parts.push(Part::Text(count.to_string()));
            }
            '!' => parts.push(Part::Text(self.late_condition(scope))),
            '=' => scope.numbers.extend([fresh_name.to_owned(), fresh_name.to_owned()]),
            '?' => scope.anything.extend([fresh_name.to_owned(), fresh_name.to_owned()]),
            '#' => scope.counters.push(fresh_name.to_owned()),
            '*' => scope.repeats *= SHORT_LIST_LENGTH,
            'F' | 'M' | 'G' => scope.enter_function(placeholder),
            '{' => parts.push(Part::Text("${".to_owned())),
            _ => unreachable!("no placeholder `${placeholder}`"),
        }
    }

    fn pick(&mut self, names: &[String]) -> Part {
        Part::Text(names[self.random.usize(..names.len())].clone())
    }

    /// The name of a definition that there is time to call. `Point` stands in when there is none.
    fn callee(&mut self, placeholder: char, scope: &Scope) -> String {
        let ticket = self.random.usize(..);
        let candidates: Vec<_> = self.affordable(placeholder, scope).collect();
        let Some(chosen) = candidates.get(ticket % candidates.len().max(1)) else {
            return format!("Point{}", self.seed);
        };
        let (name, cost) = (chosen.name.clone(), chosen.cost);
        self.cost += cost * scope.repeats;
        name
    }

    /// `tick` goes from 0 to 15 over the run.
    fn late_condition(&mut self, scope: &Scope) -> String {
        let late = format!("tick{} {} {}", self.seed, ["===", ">="][self.random.usize(..2)], self.random.u32(4..16));
        match scope.counters.last() {
            Some(counter) if self.random.bool() => format!("({late} && {counter} === {})", self.random.u32(1..4)),
            _ => format!("({late})"),
        }
    }
}

fn function_template(name: &str, body: &str) -> String {
    format!(
        "function {name}(a, b, c$(¦¦¦ = 2¦, ...rest)) {{\n$(let¦var) m = $(0¦1¦a), n = $(1¦0.5¦b), v;\n\
         {body}see(m); see(n); see(v);\nreturn $($n¦$a);\n}}"
    )
}

/// Splits `a¦b)rest` into its alternatives and the rest.
fn split_alternatives(text: &str) -> (Vec<&str>, &str) {
    let mut alternatives = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' | '¦' if depth == 0 => {
                alternatives.push(&text[start..at]);
                start = at + character.len_utf8();
                if character == ')' {
                    break;
                }
            }
            _ => {}
        }
    }
    (alternatives, &text[start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_always_gives_the_same_program() {
        for (seed, size) in (0..50).zip([Size::Small, Size::Full].into_iter().cycle()) {
            assert_eq!(generate(seed, size).root, generate(seed, size).root);
            assert_ne!(generate(seed, size).root, generate(seed + 1, size).root);
        }
    }

    #[test]
    fn alternatives_may_hold_parentheses_and_other_alternatives() {
        assert_eq!(split_alternatives("f(a)¦¦$(b¦c)) + 1"), (vec!["f(a)", "", "$(b¦c)"], " + 1"));
    }
}
