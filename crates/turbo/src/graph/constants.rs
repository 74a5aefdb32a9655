//! Making and reading the constants that are no cells.

use minijs_object::Value;

use super::{Graph, NodeId, Operator};

impl Graph {
    /// The node of a value that is not a cell.
    pub fn immediate(&mut self, value: Value) -> NodeId {
        debug_assert!(value.is_hole() || !value.is_cell());
        let value = value.as_number().map_or(value, Value::number);
        self.leaf(Operator::Constant(value.bits()))
    }

    pub fn undefined(&mut self) -> NodeId {
        self.immediate(Value::UNDEFINED)
    }

    pub fn hole(&mut self) -> NodeId {
        self.immediate(Value::HOLE)
    }

    pub fn boolean(&mut self, value: bool) -> NodeId {
        self.immediate(Value::boolean(value))
    }

    pub fn int32(&mut self, value: i32) -> NodeId {
        self.immediate(Value::int32(value))
    }

    pub fn number(&mut self, value: f64) -> NodeId {
        self.immediate(Value::number(if value.is_nan() { f64::NAN } else { value }))
    }

    pub fn word(&mut self, bits: u64) -> NodeId {
        self.leaf(Operator::WordConstant(bits))
    }

    /// Whether the node is this constant, which is not a cell.
    pub fn is(&self, node: NodeId, value: Value) -> bool {
        self.operator(node) == Operator::Constant(value.bits())
    }

    pub fn as_boolean(&self, node: NodeId) -> Option<bool> {
        [false, true].into_iter().find(|&value| self.is(node, Value::boolean(value)))
    }

    /// What a constant is as a condition.
    pub fn truth_of(&self, node: NodeId) -> Option<bool> {
        let of_number = self.as_number(node).map(|number| number != 0.0 && !number.is_nan());
        of_number.or(self.as_boolean(node)).or_else(|| self.truths.get(&node).copied())
    }

    /// Records what a string or BigInt constant is as a condition.
    pub fn set_truth(&mut self, node: NodeId, truth: bool) {
        self.truths.insert(node, truth);
    }

    pub fn as_int32(&self, node: NodeId) -> Option<i32> {
        match self.operator(node) {
            Operator::Constant(bits) if bits & Value::NUMBER_TAG == Value::NUMBER_TAG => Some(bits as i32),
            Operator::Int32Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_number(&self, node: NodeId) -> Option<f64> {
        self.as_int32(node).map(f64::from).or(match self.operator(node) {
            Operator::Constant(bits) if bits & Value::NUMBER_TAG != 0 => {
                Some(f64::from_bits(bits.wrapping_sub(Value::DOUBLE_OFFSET)))
            }
            Operator::Float64Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        })
    }
}
