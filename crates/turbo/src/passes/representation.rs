//! Chooses a representation for each phi, and converts every input to the one that its user takes.

use minijs_object::Value;
use rustc_hash::FxHashMap;

use crate::graph::{Graph, NodeId, Operator, Rep, Traits, Type, Types};

pub fn select_representations(graph: &mut Graph, live: &[NodeId]) {
    for &node in live {
        match graph.operator(node) {
            Operator::Phi(Rep::Tagged) => graph.set_operator(node, Operator::Phi(phi_rep(graph, node))),
            Operator::Select(Rep::Tagged) if natural_rep(graph.ty(node)) != Rep::Float64 => {
                graph.set_operator(node, Operator::Select(natural_rep(graph.ty(node))));
            }
            _ => {}
        }
    }
    for &node in live {
        if graph.operator(node).has(Traits::STATE) {
            leave_bigints_unboxed(graph, node);
        }
    }
    let mut changes = Changes::default();
    for &node in live.iter().filter(|&&node| !graph.operator(node).has(Traits::STATE)).collect::<Vec<_>>() {
        graph.current_origin = graph.origin(node);
        for index in 0..graph.input_count(node) {
            let input = graph.input(node, index);
            let wanted = wanted_rep(graph, graph.operator(node), index, input);
            if !matches!(wanted, Rep::None | Rep::Any) {
                let converted = changes.convert(graph, input, wanted);
                graph.set_input(node, index, converted);
            }
        }
    }
}

/// A BigInt has no identity, so a state can always name its bits, and the deoptimizer make another.
fn leave_bigints_unboxed(graph: &mut Graph, state: NodeId) {
    for index in 0..graph.input_count(state) {
        let boxed = graph.input(state, index);
        if let Operator::BoxBigInt(sign) = graph.operator(boxed)
            && !graph.operator(graph.input(boxed, 0)).is_constant()
        {
            let bits = graph.input(boxed, 0);
            let unboxed = graph.pure(Operator::VirtualBigInt(sign), &[bits]);
            graph.set_input(state, index, unboxed);
        }
    }
}

fn natural_rep(ty: Type) -> Rep {
    match ty {
        _ if ty.types.is_empty() => Rep::Tagged,
        _ if ty.is(Types::INT32) => Rep::Int32,
        _ if ty.is(Types::NUMBER) => Rep::Float64,
        _ if ty.is(Types::BOOLEAN) => Rep::Bit,
        _ => Rep::Tagged,
    }
}

/// A phi that only passes boxed values along leaves them boxed.
fn phi_rep(graph: &Graph, phi: NodeId) -> Rep {
    let is_boxed =
        |input: NodeId| graph.rep(input) == Rep::Tagged && !matches!(graph.operator(input), Operator::Phi(_));
    match natural_rep(graph.ty(phi)) {
        Rep::Float64 if graph.inputs(phi).all(is_boxed) => Rep::Tagged,
        rep => rep,
    }
}

fn wanted_rep(graph: &Graph, user: Operator, index: usize, input: NodeId) -> Rep {
    let rep = graph.rep(input);
    match user {
        Operator::Allocate(_) if rep != Rep::Word => Rep::Tagged,
        Operator::CheckInt32(_) | Operator::TruncateToInt32 if rep != Rep::Float64 => Rep::Tagged,
        Operator::ToBoolean if rep == Rep::Bit => Rep::Tagged,
        // A base is no number unless a check before it always fails.
        Operator::LoadField(_) | Operator::StoreField(_) | Operator::LoadElement(_) | Operator::StoreElement(_)
            if user.input(index) == Rep::Any && rep != Rep::Word =>
        {
            Rep::Tagged
        }
        _ => user.input(index),
    }
}

/// The conversions made so far, so that a value is converted once.
#[derive(Default)]
struct Changes(FxHashMap<(NodeId, Rep), NodeId>);

impl Changes {
    fn convert(&mut self, graph: &mut Graph, value: NodeId, to: Rep) -> NodeId {
        let from = graph.rep(value);
        if from == to {
            return value;
        }
        if graph.operator(value).is_constant() {
            return convert_constant(graph, value, to);
        }
        if let Some(&known) = self.0.get(&(value, to)) {
            return known;
        }
        let ty = graph.ty(value);
        let converted = match (from, to) {
            (Rep::Float64, Rep::Tagged) if may_well_be_int32(graph, value) => {
                graph.pure(Operator::BoxCanonical, &[value])
            }
            (Rep::Tagged, Rep::Float64) if ty.is(Types::INT32) => self.through(graph, value, Rep::Int32, to),
            (Rep::Tagged, Rep::Int32 | Rep::Float64 | Rep::Bit)
            | (Rep::Int32 | Rep::Float64 | Rep::Bit, Rep::Tagged)
            | (Rep::Int32, Rep::Float64)
            | (Rep::Float64, Rep::Int32) => graph.pure(Operator::Change(from, to), &[value]),
            // The value does not fit, so a check on the way here always fails.
            _ => convert_constant(graph, value, to),
        };
        self.0.insert((value, to), converted);
        converted
    }

    fn through(&mut self, graph: &mut Graph, value: NodeId, middle: Rep, to: Rep) -> NodeId {
        let halfway = self.convert(graph, value, middle);
        self.convert(graph, halfway, to)
    }
}

/// An integer boxed as a double is correct, but slows down whoever expects an int32.
fn may_well_be_int32(graph: &Graph, value: NodeId) -> bool {
    let passes_on_int32 = match graph.operator(value) {
        Operator::Phi(_) => graph.inputs(value).any(|input| {
            let source = if let Operator::Change(..) = graph.operator(input) { graph.input(input, 0) } else { input };
            graph.rep(source) != Rep::Float64 && !graph.operator(source).is_constant()
        }),
        operator => matches!(
            operator,
            Operator::CheckNumber(_)
                | Operator::Float64Abs
                | Operator::Float64Min
                | Operator::Float64Max
                | Operator::Float64Mod
                | Operator::Float64Div
        ),
    };
    passes_on_int32 || !graph.ty(value).may_be(Types::FRACTION)
}

fn convert_constant(graph: &mut Graph, value: NodeId, to: Rep) -> NodeId {
    let number = graph.as_number(value);
    graph.leaf(match to {
        Rep::Int32 => Operator::Int32Constant(number.unwrap_or(0.0) as i32),
        Rep::Float64 => Operator::Float64Constant(number.unwrap_or(0.0).to_bits()),
        Rep::Bit => Operator::BitConstant(graph.as_boolean(value) == Some(true)),
        Rep::Word => Operator::WordConstant(0),
        _ => Operator::Constant(number.map_or(Value::UNDEFINED, Value::number).bits()),
    })
}
