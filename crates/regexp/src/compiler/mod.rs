//! A pattern's tree to a program.
//!
//! Each node is compiled knowing what has to follow it, which removes most choices from the stack: see [`Outlook`].

mod alternation;
mod analysis;
mod partition;
mod repeat;

use std::collections::HashMap;

use self::analysis::Reading;
use crate::ast::{Look, Node, Pattern, UNBOUNDED};
use crate::charset::CharSet;
use crate::flags::Flags;
use crate::input::{Direction, Encoding};
use crate::outlook::Outlook;
use crate::program::{Class, ClassId, Instruction, Pair, Program, Target, Unit};
use crate::{unicode, with_stack};

pub(crate) fn compile(pattern: &Pattern, flags: Flags, encoding: Encoding) -> Program {
    let joins_pairs = flags.is_unicode() && encoding == Encoding::Utf16;
    let reading = Reading { encoding, joins_pairs, is_past_start: false };
    let mut compiler = Compiler {
        reading,
        instructions: Vec::new(),
        labels: Vec::new(),
        classes: Vec::new(),
        class_ids: HashMap::new(),
        pair_count: pattern.group_count,
    };
    let root = &pattern.root;
    let anchored = flags.contains(Flags::STICKY) || analysis::is_anchored(root, Direction::Backward);
    let first = reading.opening(root, Direction::Forward).before(reading.anything());
    if reading.joins_pairs && first.wide {
        compiler.emit(Instruction::OutsidePair);
    }
    let follow = reading.anything();
    compiler.node(root, Context { direction: Direction::Forward, follow, mandatory: !pattern.has_back_references });
    compiler.emit(Instruction::Match);
    if !anchored && !pattern.has_back_references {
        compiler.mark_leading_run();
    }
    let Compiler { mut instructions, labels, classes, pair_count, .. } = compiler;
    instructions.iter_mut().for_each(|instruction| instruction.map_targets(|label| labels[label as usize]));
    let ends_input = !anchored && analysis::is_anchored(root, Direction::Forward);
    let reach_from_end = if ends_input { reading.longest(root) } else { usize::MAX };
    let everywhere = beginning(root, reading);
    let shortest = everywhere.1.len();
    let past_start =
        if anchored { everywhere.clone() } else { beginning(root, Reading { is_past_start: true, ..reading }) };
    let tries_start = past_start != everywhere;
    let (first, prefix) = past_start;
    let group_count = pattern.group_count;
    Program {
        instructions,
        classes,
        group_count,
        pair_count,
        anchored,
        reach_from_end,
        shortest,
        tries_start,
        prefix,
        first,
    }
}

/// What comes next where a match starts, and what it has at each of its first few units.
fn beginning(root: &Node, reading: Reading) -> (Outlook, Vec<Outlook>) {
    let first = reading.opening(root, Direction::Forward).before(reading.anything());
    let mut prefix = reading.prefix(root);
    match prefix.first_mut() {
        Some(unit) => *unit = *unit & first,
        None if !first.edge => prefix.push(first),
        None => {}
    }
    (first, prefix)
}

/// Where a node stands in its pattern.
#[derive(Clone, Copy)]
struct Context {
    direction: Direction,
    /// What has to come next after the node.
    follow: Outlook,
    /// Whether every match passes through the node just once, and nothing reads its groups before the end. Then
    /// whatever a failed path leaves in them is overwritten.
    mandatory: bool,
}

/// Stands in for a target until the whole program is laid out.
type Label = Target;

struct Compiler {
    reading: Reading,
    instructions: Vec<Instruction>,
    labels: Vec<Target>,
    classes: Vec<Class>,
    class_ids: HashMap<CharSet, ClassId>,
    pair_count: u32,
}

impl Compiler {
    fn node(&mut self, node: &Node, context: Context) {
        let direction = context.direction;
        with_stack(|| match node {
            Node::Set(_) => self.sequence(std::slice::from_ref(node), context),
            Node::Sequence(terms) => self.sequence(terms, context),
            Node::Alternation(alternatives) => self.alternation(alternatives, context),
            Node::Capture { group, body } => self.capture(*group, body, context),
            Node::Repeat(repeat) => self.repeat(repeat, context),
            Node::Look(look) => self.look(look, context),
            Node::Edge { side, multiline: false } => self.emit(Instruction::AtEdge(*side)),
            Node::Edge { side, multiline: true } => {
                let class = self.class(&unicode::line_terminators().complement());
                self.emit(Instruction::Beside { class, side: *side, negated: true });
            }
            Node::WordBoundary { word, negated } => {
                let class = self.class(word);
                self.emit(Instruction::Boundary { class, negated: *negated });
            }
            &Node::BackReference { group, folding } => {
                self.emit(Instruction::BackReference { group, folding, direction });
                if self.reading.joins_pairs {
                    self.emit(Instruction::OutsidePair);
                }
            }
        });
    }

    fn sequence(&mut self, terms: &[Node], context: Context) {
        let direction = context.direction;
        let mut steps: Vec<_> = terms.iter().map(|term| (term, context.follow)).collect();
        if direction == Direction::Backward {
            steps.reverse();
        }
        for index in (1..steps.len()).rev() {
            let (term, follow) = steps[index];
            steps[index - 1].1 = self.reading.opening(term, direction).before(follow);
        }
        let mut text = Vec::new();
        for (term, follow) in steps {
            let Node::Set(set) = term else {
                self.flush_text(&mut text, direction);
                self.node(term, Context { follow, ..context });
                continue;
            };
            if !self.extend_text(&mut text, set, direction) {
                self.flush_text(&mut text, direction);
                let class = self.class(set);
                self.emit(Instruction::CodePoint { class, direction });
            }
        }
        self.flush_text(&mut text, direction);
    }

    /// Appends the tests for a character of `set`, in the order of matching, unless it has to be decoded.
    fn extend_text(&mut self, text: &mut Vec<Unit>, set: &CharSet, direction: Direction) -> bool {
        let fits = |character: &char| self.reading.encoding == Encoding::Utf16 || u32::from(*character) < 256;
        if let Some(character) = set.as_single().and_then(char::from_u32).filter(fits) {
            let mut buffer = [0; 2];
            let units = character.encode_utf16(&mut buffer);
            if direction == Direction::Backward {
                units.reverse();
            }
            text.extend(units.iter().map(|&unit| Unit::Exact(unit)));
        } else if self.reading.needs_decoding(set) {
            return false;
        } else {
            text.push(Unit::In(self.class(set)));
        }
        true
    }

    fn flush_text(&mut self, text: &mut Vec<Unit>, direction: Direction) {
        if direction == Direction::Backward {
            text.reverse();
        }
        if !text.is_empty() {
            self.emit(Instruction::Text { units: std::mem::take(text).into(), direction });
        }
    }

    /// Tries the code that follows, which needs `preferred`, and then the code at `target`, which needs `other`.
    fn prefer(&mut self, preferred: Outlook, other: Outlook, target: Label, side: Direction) {
        if preferred != self.reading.anything() {
            self.emit(Instruction::JumpUnless { outlook: preferred, side, target });
        }
        self.offer(preferred, other, target, side);
    }

    /// As [`Compiler::prefer`], where `preferred` is known to come next.
    fn offer(&mut self, preferred: Outlook, other: Outlook, target: Label, side: Direction) {
        if other.covers(preferred) {
            self.emit(Instruction::Choice(target));
        } else if other.overlaps(preferred) {
            let sure = self.label();
            self.emit(Instruction::JumpUnless { outlook: other, side, target: sure });
            self.emit(Instruction::Choice(target));
            self.bind(sure);
        }
    }

    fn capture(&mut self, group: Pair, body: &Node, context: Context) {
        let backward = u32::from(context.direction == Direction::Backward);
        // The second write needs no entry of its own: a path that resumes inside the group repeats it.
        if !context.mandatory {
            self.emit(Instruction::Preserve(group));
        }
        self.emit(Instruction::Save(2 * group + backward));
        self.node(body, context);
        self.emit(Instruction::Save(2 * group + 1 - backward));
    }

    fn look(&mut self, look: &Look, context: Context) {
        let &Look { direction, negated, .. } = look;
        if let Some(set) = self.reading.single_unit(look) {
            let class = self.class(set);
            return self.emit(Instruction::Beside { class, side: direction, negated });
        }
        let inner = Context { direction, follow: self.reading.anything(), mandatory: context.mandatory && !negated };
        let passed = self.label();
        let outlook = self.reading.opening(&look.body, direction).before(inner.follow);
        if negated && outlook != inner.follow {
            self.emit(Instruction::JumpUnless { outlook, side: direction, target: passed });
        }
        // `Rewind` drops the entries that would undo the body's groups.
        if !inner.mandatory {
            look.groups.clone().for_each(|group| self.emit(Instruction::Preserve(group)));
        }
        let pair = self.pair();
        self.emit(Instruction::Mark(pair));
        if negated {
            self.emit(Instruction::Choice(passed));
        }
        self.node(&look.body, inner);
        self.emit(Instruction::Rewind(pair));
        if negated {
            self.emit(Instruction::Fail);
        }
        self.bind(passed);
    }

    fn mark_leading_run(&mut self) {
        let is_preamble =
            |instruction: &Instruction| matches!(instruction, Instruction::Save(_) | Instruction::OutsidePair);
        let index = self.instructions.iter().take_while(|instruction| is_preamble(instruction)).count();
        // The run at the head of a loop is entered again from places that no attempt could start at.
        if let Instruction::Run(run) = &mut self.instructions[index]
            && !self.labels.contains(&(index as Target))
        {
            run.leads = run.max == UNBOUNDED;
        }
    }

    fn emit(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    fn bind(&mut self, label: Label) {
        self.labels[label as usize] = self.instructions.len() as Target;
    }

    fn pair(&mut self) -> Pair {
        self.pair_count += 1;
        self.pair_count - 1
    }

    fn class(&mut self, set: &CharSet) -> ClassId {
        if let Some(&id) = self.class_ids.get(set) {
            return id;
        }
        let id = self.classes.len() as ClassId;
        self.classes.push(Class { outlook: self.reading.outlook(set), set: set.clone() });
        self.class_ids.insert(set.clone(), id);
        id
    }
}
