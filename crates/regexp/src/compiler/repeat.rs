//! Quantifiers.

use super::analysis::Opening;
use super::{Compiler, Context, Label};
use crate::ast::{Node, Repeat, UNBOUNDED};
use crate::charset::CharSet;
use crate::input::Direction;
use crate::outlook::Outlook;
use crate::program::{Instruction, Run};

/// The longest fixed repetition of one character that is written out.
const MAX_UNROLLED: u32 = 8;

impl Compiler {
    pub(super) fn repeat(&mut self, repeat: &Repeat, context: Context) {
        let opening = self.reading.opening(&repeat.body, context.direction);
        // An optional iteration has to consume something, and an empty one gives the same result every time.
        if repeat.max <= 1 && repeat.min == repeat.max || opening.consuming == Outlook::NOTHING {
            if repeat.min > 0 {
                self.node(&repeat.body, context);
            }
            return;
        }
        match &repeat.body {
            Node::Set(set) if self.repeat_character(set, repeat, context) => {}
            _ => self.general_loop(repeat, opening, context),
        }
    }

    /// Compiles the repetitions of one character that need no loop in the program. Tells whether this is one.
    fn repeat_character(&mut self, set: &CharSet, repeat: &Repeat, context: Context) -> bool {
        let &Repeat { min, max, greedy, .. } = repeat;
        let code_points = self.reading.needs_decoding(set);
        if min == max && min <= MAX_UNROLLED && !code_points {
            let mut text = Vec::new();
            for _ in 0..min {
                self.extend_text(&mut text, set, context.direction);
            }
            self.flush_text(&mut text, context.direction);
            return true;
        }
        if max == 1 {
            return false;
        }
        let retreat_to = if min == max { Outlook::NOTHING } else { self.reading.outlook(set) & context.follow };
        // Where only the longest run can be followed, a lazy one comes to the same.
        let takes_longest = greedy || retreat_to == Outlook::NOTHING;
        if !takes_longest || context.direction == Direction::Backward || code_points && (min > 1 || max != UNBOUNDED) {
            return false;
        }
        let class = self.class(set);
        self.emit(Instruction::Run(Run { class, min, max, code_points, retreat_to, leads: false }));
        true
    }

    fn general_loop(&mut self, repeat: &Repeat, opening: Opening, context: Context) {
        let &Repeat { min, max, .. } = repeat;
        let (head, body, exit) = (self.label(), self.label(), self.label());
        let counts = min > 1 || (min == 1 && opening.may_be_empty()) || (max != 1 && max != UNBOUNDED);
        let pair = (counts || opening.may_be_empty()).then(|| self.pair());
        let counter = pair.filter(|_| counts);

        if let Some(pair) = counter {
            self.emit(Instruction::Preserve(pair));
            self.emit(Instruction::ResetCount(pair));
        } else if min == 1 {
            self.emit(Instruction::Jump(body));
        }
        self.bind(head);
        if pair.is_none() && max == UNBOUNDED && repeat.groups.is_empty() && context.direction == Direction::Forward {
            self.skip_plain_iterations(&repeat.body, context.follow);
        }
        if let Some(pair) = counter {
            self.emit(Instruction::JumpIfCount { pair, below: true, bound: min, target: body });
            self.emit(Instruction::JumpIfCount { pair, below: false, bound: max, target: exit });
        }
        self.choose_iteration(repeat.greedy, opening.consuming, body, exit, context);

        self.bind(body);
        if let Some(pair) = pair {
            self.emit(Instruction::Preserve(pair));
            self.emit(Instruction::BeginIteration(pair));
        }
        let follow = if max == 1 { context.follow } else { context.follow | opening.consuming };
        if max > 1 {
            self.clear_groups(repeat);
        }
        self.node(&repeat.body, Context { follow, mandatory: false, ..context });
        if let Some(pair) = pair.filter(|_| opening.may_be_empty()) {
            self.emit(Instruction::RequireProgress { pair, min });
        }
        if max > 1 {
            self.emit(Instruction::Jump(head));
        }
        self.bind(exit);
    }

    /// Takes as one run the characters at which the loop cannot end and has no choice, as the inside of `"(?:[^"\\]|\\.)*"`
    /// or `<!--.*?-->`.
    fn skip_plain_iterations(&mut self, body: &Node, follow: Outlook) {
        let Some(plain) = self.reading.plain_characters(body) else { return };
        let set = follow.removed_from(&plain);
        if self.reading.outlook(&set) == Outlook::NOTHING {
            return;
        }
        let code_points = self.reading.needs_decoding(&set);
        let class = self.class(&set);
        let retreat_to = Outlook::NOTHING;
        self.emit(Instruction::Run(Run { class, min: 0, max: UNBOUNDED, code_points, retreat_to, leads: false }));
    }

    /// Chooses between an optional iteration, whose code comes next, and the exit.
    fn choose_iteration(&mut self, greedy: bool, iteration: Outlook, body: Label, exit: Label, context: Context) {
        if greedy {
            self.prefer(iteration, context.follow, exit, context.direction);
        } else {
            self.prefer(context.follow, iteration, body, context.direction);
            self.emit(Instruction::Jump(exit));
        }
    }

    /// Forgets what the previous iteration captured.
    fn clear_groups(&mut self, repeat: &Repeat) {
        // A group around the whole body is overwritten, and cannot be referred to from inside.
        let outermost = usize::from(matches!(repeat.body, Node::Capture { .. }));
        for group in repeat.groups.clone().skip(outermost) {
            self.emit(Instruction::Preserve(group));
            self.emit(Instruction::Clear(group));
        }
    }
}
