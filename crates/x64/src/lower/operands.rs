//! Asking for operands. A result is written after the inputs are read, and so may share a register with any of them.

use minijs_turbo::graph::{Element, NodeId, Operator, Rep, Width};
use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, PReg, RegClass, VReg};

use super::Lowering;
use crate::asm::{self, Size};
use crate::emit::{Address, GprSlot, Input, XmmSlot};
use crate::lir::Effect;

/// For how many instructions a constant's register is used again. Much longer, and it would be worth spilling.
const CONSTANT_REUSE_WINDOW: usize = 8;

pub fn size_of_rep(rep: Rep) -> Size {
    if matches!(rep, Rep::Int32 | Rep::Bit) { Size::Dword } else { Size::Qword }
}

impl Lowering<'_> {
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

    pub(super) fn new_value(&mut self, class: RegClass) -> VReg {
        self.lir.defining_blocks.push(self.block.0);
        VReg::new(self.lir.defining_blocks.len() - 1, class)
    }

    fn class_of(&self, node: NodeId) -> RegClass {
        if self.graph.rep(node) == Rep::Float64 { RegClass::Float } else { RegClass::Int }
    }

    pub(super) fn define_value(&mut self, node: NodeId) -> VReg {
        let value = self.new_value(self.class_of(node));
        self.values[node] = Some(value);
        value
    }

    /// Makes the current node another name for a value.
    pub(super) fn alias(&mut self, same: NodeId) {
        self.values[self.node] = Some(self.value(same));
    }

    /// The virtual register of a node. A constant is put in a new one just before the current instruction.
    pub(super) fn value(&mut self, node: NodeId) -> VReg {
        let Some(bits) = self.constant(node) else {
            return self.values[node]
                .unwrap_or_else(|| panic!("{node:?} is used by {:?} before it is defined", self.node));
        };
        let (class, now) = (self.class_of(node), self.lir.instructions.len());
        let bits = if self.graph.rep(node) == Rep::Int32 { (bits as u32).into() } else { bits };
        self.recent_constants.retain(|recent| recent.2 + CONSTANT_REUSE_WINDOW > now);
        if let Some(recent) =
            self.recent_constants.iter_mut().find(|recent| (recent.0, recent.1.class()) == (bits, class))
        {
            recent.2 = now;
            return recent.1;
        }
        let value = self.load_constant(bits, class);
        self.recent_constants.push((bits, value, now));
        value
    }

    /// A virtual register that is the caller's own if the node is a constant, so that it can be merged with another.
    pub(super) fn unshared_value(&mut self, node: NodeId) -> VReg {
        let recent = std::mem::take(&mut self.recent_constants);
        let value = self.value(node);
        self.recent_constants = recent;
        value
    }

    fn load_constant(&mut self, bits: i64, class: RegClass) -> VReg {
        let user = std::mem::take(&mut self.pending);
        let value = self.new_value(class);
        let target = Input::Slot(self.operand(Operand::reg_def(value)));
        self.emit_as(Effect::Removable, target, move |asm, target| match target {
            asm::Operand::Gpr(target) if bits == 0 => asm.alu(asm::Alu::Xor, Size::Dword, target, target),
            _ => asm.move_word(target, asm::Operand::Imm(bits)),
        });
        self.pending = user;
        value
    }

    pub(super) fn operand(&mut self, operand: Operand) -> u16 {
        self.pending.operands.push(operand);
        self.pending.operands.len() as u16 - 1
    }

    fn use_of(&mut self, node: NodeId, constraint: OperandConstraint, position: OperandPos) -> u16 {
        let value = self.value(node);
        self.operand(Operand::new(value, constraint, OperandKind::Use, position))
    }

    pub(super) fn gpr(&mut self, node: NodeId) -> GprSlot {
        GprSlot(self.use_of(node, OperandConstraint::Reg, OperandPos::Early))
    }

    /// A register that neither the result nor a clobber takes.
    pub(super) fn lasting_gpr(&mut self, node: NodeId) -> GprSlot {
        GprSlot(self.use_of(node, OperandConstraint::Reg, OperandPos::Late))
    }

    pub(super) fn xmm(&mut self, node: NodeId) -> XmmSlot {
        XmmSlot(self.use_of(node, OperandConstraint::Reg, OperandPos::Early))
    }

    pub(super) fn lasting_xmm(&mut self, node: NodeId) -> XmmSlot {
        XmmSlot(self.use_of(node, OperandConstraint::Reg, OperandPos::Late))
    }

    /// The value in this register, unless it is a constant.
    pub(super) fn fixed(&mut self, node: NodeId, register: PReg) -> Input {
        self.constant_or(node, OperandConstraint::FixedReg(register))
    }

    /// A register or a constant.
    pub(super) fn register_or_constant(&mut self, node: NodeId) -> Input {
        self.constant_or(node, OperandConstraint::Reg)
    }

    /// A register, a spill slot or a constant.
    pub(super) fn anywhere(&mut self, node: NodeId) -> Input {
        self.constant_or(node, OperandConstraint::Any)
    }

    fn constant_or(&mut self, node: NodeId, constraint: OperandConstraint) -> Input {
        match self.constant(node) {
            Some(bits) => Input::Constant(bits),
            None => Input::Slot(self.use_of(node, constraint, OperandPos::Early)),
        }
    }

    /// As [`Self::anywhere`], or the memory that the value is loaded from.
    pub(super) fn readable(&mut self, node: NodeId) -> Input {
        if self.can_fold_load(node) {
            Input::Memory(self.address_of_access(node))
        } else if self.epochs[node] == self.epoch {
            // It was only just computed, and is better not sent through memory.
            self.register_or_constant(node)
        } else {
            self.anywhere(node)
        }
    }

    /// As [`Self::readable`], but never a constant.
    pub(super) fn register_or_memory(&mut self, node: NodeId) -> Input {
        if self.constant(node).is_some() { Input::Slot(self.gpr(node).0) } else { self.readable(node) }
    }

    /// Whether the node's only user can as well do what the node does.
    pub(super) fn can_postpone(&self, node: NodeId) -> bool {
        self.use_counts[node] == 1 && self.epochs[node] == self.epoch
    }

    pub(super) fn can_fold_load(&self, node: NodeId) -> bool {
        let is_whole = match self.graph.operator(node) {
            Operator::LoadField(field) => field.width != Width::Uint8,
            Operator::LoadElement(element) => {
                matches!(element, Element::Tagged(_) | Element::Int32 | Element::Uint32 | Element::Float64)
            }
            _ => false,
        };
        is_whole && self.can_postpone(node)
    }

    /// `offset` bytes past a pointer.
    pub(super) fn address(&mut self, base: NodeId, offset: i32) -> Address {
        if let Operator::Interior(interior) = self.graph.operator(base) {
            return self.address(self.graph.input(base, 0), offset + interior);
        }
        match self.constant(base).and_then(|base| i32::try_from(base.wrapping_add(offset.into())).ok()) {
            Some(offset) => Address { base: None, index: None, offset },
            None => Address { base: Some(self.gpr(base)), index: None, offset },
        }
    }

    fn result(&mut self, constraint: OperandConstraint) -> u16 {
        let value = self.define_value(self.node);
        self.operand(Operand::new(value, constraint, OperandKind::Def, OperandPos::Late))
    }

    pub(super) fn gpr_result(&mut self) -> GprSlot {
        GprSlot(self.result(OperandConstraint::Reg))
    }

    pub(super) fn xmm_result(&mut self) -> XmmSlot {
        XmmSlot(self.result(OperandConstraint::Reg))
    }

    pub(super) fn fixed_result(&mut self, register: PReg) {
        self.result(OperandConstraint::FixedReg(register));
        self.pending.clobbers.remove(register);
    }

    /// A register that starts out with an input and ends with the result. No other input is in it, unless it is the same.
    pub(super) fn result_replacing(&mut self, input: NodeId) -> GprSlot {
        let value = self.unshared_value(input);
        let input = self.operand(Operand::reg_use(value));
        GprSlot(self.result(OperandConstraint::Reuse(input.into())))
    }

    /// A register that no input is in, so that it can be written at any time.
    pub(super) fn early_gpr_result(&mut self) -> GprSlot {
        let value = self.define_value(self.node);
        GprSlot(self.operand(Operand::reg_def_at_start(value)))
    }

    fn temporary(&mut self, class: RegClass) -> u16 {
        let value = self.new_value(class);
        self.operand(Operand::reg_temp(value))
    }

    pub(super) fn temporary_gpr(&mut self) -> GprSlot {
        GprSlot(self.temporary(RegClass::Int))
    }

    pub(super) fn temporary_xmm(&mut self) -> XmmSlot {
        XmmSlot(self.temporary(RegClass::Float))
    }

    /// Orders the operands of a commutative operation so that the first is the better one to overwrite.
    pub(super) fn commute(&self, [left, right]: [NodeId; 2]) -> [NodeId; 2] {
        let rank = |node| {
            let dies_here = self.use_counts[node] == 1 && self.cfg.block_of(node) == Some(self.block);
            let is_loop_phi = matches!(self.graph.operator(node), Operator::Phi(_))
                && self.graph.inputs(node).any(|input| input == self.node);
            (self.constant(node).is_none(), !self.can_fold_load(node), is_loop_phi, dies_here)
        };
        if rank(right) > rank(left) { [right, left] } else { [left, right] }
    }
}
