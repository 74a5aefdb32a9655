//! The machine operands for nodes, and the registers for their results.

use minijs_machine::{Address, Binary, Operand, Register, Type, Unary};

use super::Lowering;
use crate::graph::{NodeId, Operator, Rep};

pub fn type_of_rep(rep: Rep) -> Type {
    match rep {
        Rep::Int32 | Rep::Bit => Type::I32,
        Rep::Float64 => Type::F64,
        _ => Type::I64,
    }
}

impl Lowering<'_> {
    /// The inputs of the current node.
    pub(super) fn inputs<const N: usize>(&self) -> [NodeId; N] {
        self.graph.operands(self.node)
    }

    pub(super) fn type_of(&self, node: NodeId) -> Type {
        type_of_rep(self.graph.rep(node))
    }

    /// The bits of a constant; those of an int32 are extended by its sign.
    pub(super) fn constant(&self, node: NodeId) -> Option<i64> {
        match self.graph.operator(node) {
            Operator::Constant(bits) | Operator::Float64Constant(bits) | Operator::WordConstant(bits) => {
                Some(bits as i64)
            }
            Operator::Int32Constant(value) => Some(value.into()),
            Operator::BitConstant(value) => Some(value.into()),
            _ => None,
        }
    }

    pub(super) fn int32_constant(&self, node: NodeId) -> Option<i32> {
        self.constant(node).map(|bits| bits as i32)
    }

    /// A node's register, or its constant.
    pub(super) fn operand(&self, node: NodeId) -> Operand {
        if let Some(register) = self.registers[node] {
            return register.into();
        }
        let bits = self.constant(node);
        Operand::Constant(bits.unwrap_or_else(|| panic!("{node:?} is used by {:?} before it is defined", self.node)))
    }

    /// A node's register. A constant is put in one just before the current instruction.
    pub(super) fn register(&mut self, node: NodeId) -> Register {
        self.registers[node].unwrap_or_else(|| self.ir.in_register(self.type_of(node), self.operand(node)))
    }

    /// As [`Self::register`], but a constant gets one of its own, which the allocator can merge with another.
    pub(super) fn unshared_register(&mut self, node: NodeId) -> Register {
        match self.constant(node) {
            Some(bits) => self.ir.constant(self.type_of(node), bits),
            None => self.register(node),
        }
    }

    /// A new register for the current node's value. A sequence writes it only when it is done with its inputs and exit.
    pub(super) fn result(&mut self) -> Register {
        let register = self.ir.register(self.type_of(self.node));
        self.registers[self.node] = Some(register);
        register
    }

    /// As [`Self::result`], but it may be written at any time.
    pub(super) fn early_result(&mut self) -> Register {
        let register = self.ir.early_register(self.type_of(self.node));
        self.registers[self.node] = Some(register);
        register
    }

    /// Makes the current node another name for a value.
    pub(super) fn alias(&mut self, same: NodeId) {
        self.registers[self.node] = Some(self.register(same));
    }

    /// `offset` bytes past a pointer.
    pub(super) fn address(&mut self, base: NodeId, offset: i32) -> Address {
        if let Operator::Interior(interior) = self.graph.operator(base) {
            return self.address(self.graph.input(base, 0), offset + interior);
        }
        match self.constant(base).and_then(|base| i32::try_from(base.wrapping_add(offset.into())).ok()) {
            Some(absolute) => Address::absolute(absolute),
            None => self.register(base).at(offset),
        }
    }

    /// Lowers the current node to one operation on its input, which is read as a `ty`.
    pub(super) fn lower_unary(&mut self, op: Unary, ty: Type) {
        let [value] = self.inputs();
        self.define_by_unary(op, ty, value);
    }

    pub(super) fn define_by_unary(&mut self, op: Unary, ty: Type, value: NodeId) {
        let value = self.register(value);
        let result = self.result();
        self.ir.unary(op, ty, result, value);
    }

    /// Lowers the current node to one operation on its two inputs.
    pub(super) fn lower_binary(&mut self, op: Binary) {
        let [left, right] = if op.commutes() { self.commute(self.inputs()) } else { self.inputs() };
        self.define_by_binary(op, left, self.operand(right));
    }

    pub(super) fn define_by_binary(&mut self, op: Binary, left: NodeId, right: impl Into<Operand>) {
        let result = self.result();
        self.ir.binary(op, self.type_of(self.node), result, self.operand(left), right);
    }

    /// Whether the current node's use of a node is the only one, and in the same block.
    pub(super) fn dies_here(&self, node: NodeId) -> bool {
        self.use_counts[node] == 1 && self.cfg.block_of(node) == Some(self.block)
    }

    /// Orders the operands of a commutative operation so that the first is the better one to overwrite.
    pub(super) fn commute(&self, [left, right]: [NodeId; 2]) -> [NodeId; 2] {
        let rank = |node| {
            let is_loop_phi = matches!(self.graph.operator(node), Operator::Phi(_))
                && self.graph.inputs(node).any(|input| input == self.node);
            (self.constant(node).is_none(), is_loop_phi, self.dies_here(node))
        };
        if rank(right) > rank(left) { [right, left] } else { [left, right] }
    }
}
