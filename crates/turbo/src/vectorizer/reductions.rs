//! Integers that a loop gathers: sums, counts, minima, maxima and masks. The order in which that is done does not matter.

use minijs_machine::Sign::Signed;
use minijs_machine::Vector::{self, *};

use super::analysis::Analysis;
use super::bounds::add_bound;
use super::values::{Value, ValueId, Values};
use super::{Bound, Linear, Obstacle, Reduction, Term};
use crate::graph::{NodeId, Range};

/// A kernel stops at a larger term of a sum that must not overflow. That bounds how fast the sum can grow.
const MAX_TERM: i32 = 1 << 20;

pub fn identity(op: Vector) -> i32 {
    match op {
        And => -1,
        Min(_) => i32::MAX,
        Max(_) => i32::MIN,
        _ => 0,
    }
}

/// Takes apart the next value of one phi.
struct Chain<'a> {
    values: &'a mut Values,
    phi: NodeId,
    op: Option<Vector>,
    /// The values on the way from the phi, and what was put into each.
    links: Vec<(ValueId, ValueId)>,
}

impl Chain<'_> {
    /// What the value has that the phi has not, if anything.
    fn contribution(&mut self, value: ValueId) -> Result<Option<ValueId>, Obstacle> {
        if self.links.len() > 32 {
            return Err(Obstacle::Large);
        }
        let is_recurrent = |value| self.values[value].is_recurrent;
        let (op, rest, mut term) = match self.values[value].value {
            Value::Carried(phi) if phi == self.phi => return Ok(None),
            Value::Select(condition, if_true, if_false) if !is_recurrent(condition) => {
                let (if_true, if_false) = (self.contribution(if_true)?, self.contribution(if_false)?);
                let nothing = self.values.int(identity(self.op.unwrap_or(Add)));
                return Ok(Some(self.values.select(
                    condition,
                    if_true.unwrap_or(nothing),
                    if_false.unwrap_or(nothing),
                )));
            }
            Value::Binary(op @ (Add | Sub | And | Or | Xor | Min(_) | Max(_)), rest, term) if !is_recurrent(term) => {
                (op, rest, term)
            }
            Value::Binary(op @ (Add | And | Or | Xor | Min(_) | Max(_)), term, rest) if !is_recurrent(term) => {
                (op, rest, term)
            }
            _ => return Err(Obstacle::Recurrence),
        };
        self.links.push((value, term));
        if op == Sub {
            let zero = self.values.int(0);
            term = self.values.binary(Sub, zero, term);
        }
        let op = if op == Sub { Add } else { op };
        if *self.op.get_or_insert(op) != op {
            return Err(Obstacle::Recurrence);
        }
        Ok(Some(self.contribution(rest)?.map_or(term, |rest| self.values.binary(op, rest, term))))
    }
}

/// `updates` has each phi that is no counter, with its next value.
pub fn recognize(analysis: &mut Analysis, updates: &[(NodeId, ValueId)]) -> Result<Vec<Reduction>, Obstacle> {
    let mut reductions = Vec::new();
    for &(phi, next) in updates {
        let mut chain = Chain { values: &mut analysis.values, phi, op: None, links: Vec::new() };
        let contribution = chain.contribution(next)?;
        let Chain { op, links, .. } = chain;
        let unproved = analysis.checked_sums.len();
        analysis.checked_sums.retain(|sum| links.iter().all(|(link, _)| link != sum));
        if analysis.checked_sums.len() < unproved {
            keep_from_overflow(analysis, phi, &links);
        }
        reductions.extend(op.zip(contribution).map(|(op, contribution)| Reduction { phi, op, contribution }));
    }
    if analysis.checked_sums.is_empty() { Ok(reductions) } else { Err(Obstacle::Recurrence) }
}

/// The kernel does only as many iterations as cannot overflow, whatever their terms are.
fn keep_from_overflow(analysis: &mut Analysis, phi: NodeId, links: &[(ValueId, ValueId)]) {
    let mut fall = 0;
    for &(_, term) in links {
        let values = &mut analysis.values;
        let Range { min, max } = values[term].range;
        if max.max(-min) > MAX_TERM.into() {
            let [least, greatest] = [-MAX_TERM, MAX_TERM].map(|limit| values.int(limit));
            let limited = values.binary(Max(Signed), term, least);
            let limited = values.binary(Min(Signed), limited, greatest);
            let is_small = values.equal(term, limited);
            analysis.guards.push(values.not(is_small));
        }
        fall += max.max(-min).min(MAX_TERM.into());
    }
    for sign in [1, -1] {
        let room = Linear::constant(Range::INT32.max - fall).plus(sign, &Linear::of(Term::Node(phi)));
        add_bound(analysis.graph, &mut analysis.bounds, Bound { room, fall });
    }
}
