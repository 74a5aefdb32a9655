//! The operators on BigInts and on 64-bit integers that take more than one operation.

use minijs_machine::Type::{I32, I64};
use minijs_machine::{Binary, Condition, Division, Op, Unary};
use minijs_object::{Kind, Value, layout};

use super::Lowering;
use super::boxing::is_value;
use crate::graph::{Helper, Sign};

impl Lowering<'_> {
    pub(super) fn lower_int64_division(&mut self, division: Division) {
        let [left, right] = self.inputs().map(|input| self.register(input));
        let result = self.result();
        self.ir.push(Op::Divide { division, ty: I64, result, left, right });
    }

    pub(super) fn lower_box_bigint(&mut self, sign: Sign) {
        const { assert!(layout::BIGINT_IS_NEGATIVE == layout::BIGINT_LENGTH + 4) };
        let [bits] = self.inputs();
        let bits = self.register(bits);
        let cell = self.allocate_result(layout::BIGINT_DIGITS as usize + 2 * size_of::<u64>());
        let ir = &mut self.ir;
        ir.store(I64, cell.at(0), minijs_machine::Operand::bits(layout::header_bits(0, Kind::BigInt, 0, 0)));
        let length = ir.register(I32);
        ir.push(Op::Set { result: length, condition: !Condition::equal(I64, bits, 0) });
        ir.store(I32, cell.at(layout::BIGINT_LENGTH), length);
        ir.store(I64, cell.at(layout::BIGINT_DIGITS + 8), 0);
        if sign == Sign::Unsigned {
            ir.store(I32, cell.at(layout::BIGINT_IS_NEGATIVE), 0);
            return ir.store(I64, cell.at(layout::BIGINT_DIGITS), bits);
        }
        let (is_negative, negated, magnitude) = (ir.register(I32), ir.register(I64), ir.register(I64));
        let condition = Condition::less(I64, bits, 0);
        ir.push(Op::Set { result: is_negative, condition });
        ir.store(I32, cell.at(layout::BIGINT_IS_NEGATIVE), is_negative);
        ir.unary(Unary::Negate, I64, negated, bits);
        ir.push(Op::Select {
            ty: I64,
            result: magnitude,
            condition: !condition,
            if_true: bits.into(),
            if_false: negated,
        });
        ir.store(I64, cell.at(layout::BIGINT_DIGITS), magnitude);
    }

    pub(super) fn lower_bigint_arithmetic(&mut self, op: Binary) {
        self.lower_helper(Helper::for_bigints(op));
        let (has_failed, exit) = (is_value(self.operand(self.node), Value::HOLE), self.exit());
        self.ir.jump_if(has_failed, exit);
    }
}
