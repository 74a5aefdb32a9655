//! Alternations. Alternatives that begin alike share that beginning, so a list of words becomes a trie, and among many
//! alternatives the next unit selects the first that could match.

use super::partition::{EDGE, Partition};
use super::{Compiler, Context, Label};
use crate::ast::Node;
use crate::charset::CharSet;
use crate::input::Direction;
use crate::outlook::Outlook;
use crate::program::{Case, Instruction, Switch};
use crate::with_stack;

/// Fewer branches than this are tested one after another.
const MIN_SWITCH_BRANCHES: usize = 5;

/// What is left of an alternative, in the order of the text.
type Terms<'a> = &'a [Node];

/// Alternatives that begin with the same term, in their order.
struct Branch<'a> {
    alternatives: Vec<Terms<'a>>,
    outlook: Outlook,
    /// The parts of the [`Partition`] at which it could match.
    parts: Vec<usize>,
}

/// The term that is matched after `index` others.
fn term_at(terms: Terms<'_>, index: usize, direction: Direction) -> Option<&Node> {
    match direction {
        Direction::Forward => terms.get(index),
        Direction::Backward => terms.iter().nth_back(index),
    }
}

/// The `count` terms that are matched first, and the rest.
fn split_terms(terms: Terms<'_>, count: usize, direction: Direction) -> (Terms<'_>, Terms<'_>) {
    match direction {
        Direction::Forward => terms.split_at(count),
        Direction::Backward => (&terms[terms.len() - count..], &terms[..terms.len() - count]),
    }
}

/// Whether both have the same term at `index`, and it can match in only one way.
fn share_term(left: Terms, right: Terms, index: usize, direction: Direction) -> bool {
    match (term_at(left, index, direction), term_at(right, index, direction)) {
        (Some(Node::Set(left)), Some(Node::Set(right))) => left == right,
        (Some(Node::Edge { side, multiline }), Some(Node::Edge { side: other_side, multiline: other_multiline })) => {
            side == other_side && multiline == other_multiline
        }
        (Some(Node::WordBoundary { word, negated }), Some(Node::WordBoundary { word: other, negated: opposed })) => {
            word == other && negated == opposed
        }
        _ => false,
    }
}

impl Compiler {
    pub(super) fn alternation(&mut self, alternatives: &[Node], context: Context) {
        let alternatives = alternatives.iter().map(Node::terms).collect();
        self.choose(alternatives, Context { mandatory: false, ..context });
    }

    fn choose(&mut self, alternatives: Vec<Terms>, context: Context) {
        let outlook = |terms| self.reading.opening_of_terms(terms, context.direction).before(context.follow);
        let mut live: Vec<_> = alternatives.into_iter().map(|terms| (terms, outlook(terms))).collect();
        live.retain(|&(_, outlook)| outlook != Outlook::NOTHING);
        let partition = self.partition(&live, context.direction);
        let branches = form_branches(&live, &partition, context.direction);
        if branches.len() < MIN_SWITCH_BRANCHES {
            self.try_in_turn(&branches, context);
        } else {
            self.switch(&branches, &partition, context);
        }
    }

    /// Sorts the units by which alternatives can begin with them. An outlook does not tell wide units apart, so where
    /// an alternative begins with a set, that is used.
    fn partition(&self, alternatives: &[(Terms, Outlook)], direction: Direction) -> Partition {
        let rough = |outlook: Outlook| match outlook.edge {
            true => outlook.units().union(&CharSet::single(EDGE)),
            false => outlook.units(),
        };
        let exact = |&(terms, outlook): &(Terms, Outlook)| match term_at(terms, 0, direction) {
            Some(Node::Set(set)) if outlook.wide && !self.reading.needs_decoding(set) => {
                set.intersection(&CharSet::range(0, EDGE - 1))
            }
            _ => rough(outlook),
        };
        let partition = Partition::new(alternatives.iter().map(exact).collect());
        if partition.is_affordable() {
            return partition;
        }
        Partition::new(alternatives.iter().map(|&(_, outlook)| rough(outlook)).collect())
    }

    fn try_in_turn(&mut self, branches: &[Branch], context: Context) {
        let Some((last, earlier)) = branches.split_last() else { return self.emit(Instruction::Fail) };
        let end = self.label();
        for (index, branch) in earlier.iter().enumerate() {
            let later = branches[index + 1..].iter().fold(Outlook::NOTHING, |all, later| all | later.outlook);
            let next = self.label();
            if let Some(&Node::Edge { side, multiline: false }) = term_at(branch.alternatives[0], 0, context.direction)
                && side != context.direction
            {
                self.emit(Instruction::JumpUnless { outlook: Outlook::EDGE, side, target: next });
            }
            self.prefer(branch.outlook, later, next, context.direction);
            self.branch(branch, context);
            self.emit(Instruction::Jump(end));
            self.bind(next);
        }
        self.branch(last, context);
        self.bind(end);
    }

    /// Goes to the first branch that the next unit allows. When a branch fails, a switch of its own finds the next.
    fn switch(&mut self, branches: &[Branch], partition: &Partition, context: Context) {
        let side = context.direction;
        let starts: Vec<Label> = branches.iter().map(|_| self.label()).collect();
        let mut first_for = vec![None; partition.len()];
        let mut successors = Vec::new();
        for (branch, &start) in branches.iter().zip(&starts).rev() {
            let later = branch.parts.iter().filter_map(|&part| Some((part, first_for[part].replace(start)?)));
            successors.push(cases(later, partition));
        }
        let first = first_for.iter().enumerate().filter_map(|(part, &start)| Some((part, start?)));
        self.emit_switch(cases(first, partition), side);

        let end = self.label();
        for ((branch, start), successors) in branches.iter().zip(starts).zip(successors.into_iter().rev()) {
            let retry = self.label();
            self.bind(start);
            let later = successors.iter().fold(Outlook::NOTHING, |all, case| all | case.outlook(self.reading.encoding));
            self.offer(branch.outlook, later, retry, side);
            self.branch(branch, context);
            self.emit(Instruction::Jump(end));
            self.bind(retry);
            if !successors.is_empty() {
                self.emit_switch(successors, side);
            }
        }
        self.bind(end);
    }

    fn emit_switch(&mut self, cases: Box<[Case]>, side: Direction) {
        self.emit(Instruction::Switch(Switch { cases, side }));
        self.emit(Instruction::Fail);
    }

    fn branch(&mut self, branch: &Branch, context: Context) {
        let direction = context.direction;
        let (&first, others) = branch.alternatives.split_first().expect("a branch has an alternative");
        if others.is_empty() {
            return self.sequence(first, context);
        }
        let is_shared = |&index: &usize| others.iter().all(|other| share_term(first, other, index, direction));
        let shared = (0..first.len()).take_while(is_shared).count();
        let follow = self.reading.anything();
        self.sequence(split_terms(first, shared, direction).0, Context { follow, ..context });
        let rests = branch.alternatives.iter().map(|terms| split_terms(terms, shared, direction).1).collect();
        with_stack(|| self.choose(rests, context));
    }
}

/// An alternative joins an earlier branch only if no branch in between could match where it does. So the order in which
/// matches are tried stays the same.
fn form_branches<'a>(
    alternatives: &[(Terms<'a>, Outlook)],
    partition: &Partition,
    direction: Direction,
) -> Vec<Branch<'a>> {
    let mut branches: Vec<Branch> = Vec::new();
    let mut latest_for = vec![None; partition.len()];
    for (index, &(terms, outlook)) in alternatives.iter().enumerate() {
        let latest_rival = partition.parts_of(index).filter_map(|part| latest_for[part]).max();
        let mut candidates = latest_rival.into_iter().chain(branches.len().checked_sub(1));
        let alike =
            candidates.find(|&branch: &usize| share_term(branches[branch].alternatives[0], terms, 0, direction));
        let joined = alike.unwrap_or_else(|| {
            branches.push(Branch { alternatives: Vec::new(), outlook, parts: Vec::new() });
            branches.len() - 1
        });
        let branch = &mut branches[joined];
        branch.alternatives.push(terms);
        branch.outlook = branch.outlook | outlook;
        branch.parts.extend(partition.parts_of(index).filter(|&part| latest_for[part].replace(joined) != Some(joined)));
    }
    for branch in &mut branches {
        branch.parts.sort_unstable();
        branch.parts.dedup();
    }
    branches
}

/// The cases that send each of some parts, given in order, to its label.
fn cases(parts: impl Iterator<Item = (usize, Label)>, partition: &Partition) -> Box<[Case]> {
    let mut cases: Vec<Case> = Vec::new();
    for (part, target) in parts {
        let (first, last) = partition.range(part);
        match cases.last_mut() {
            Some(case) if case.target == target && case.last + 1 == first => case.last = last,
            _ => cases.push(Case { first, last, target }),
        }
    }
    cases.into()
}
