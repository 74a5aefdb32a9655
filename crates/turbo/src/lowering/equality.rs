//! `===`, `==` and the tests of `typeof`.

use minijs_bytecode::{Instruction, ValueTest};
use minijs_object::{Hint, Value};

use super::arithmetic::{Operands, compare, unbox_to_compare, usable_hint};
use crate::assembler::Assembler;
use crate::graph::{Class, NodeId, Operator, Reason, Relation, Rep, Types};

pub(super) fn strict(asm: &mut Assembler, class: Operands, operands @ [left, right]: [NodeId; 2]) -> NodeId {
    if let Operands::Int32 | Operands::Number = class {
        let operands = unbox_to_compare(asm, class, operands);
        return compare(asm, class, Relation::Equal, operands);
    }
    let hint = usable_hint(asm).filter(|hint| !hint.is_empty()).unwrap_or(Hint::all());
    let both_may_be = |types| operands.iter().all(|&operand| asm.ty(operand).may_be(types));
    if operands.iter().any(|&operand| asm.ty(operand).is(Types::UNIQUE)) {
        // Its bits say all.
    } else if hint == Hint::STRING && both_may_be(Types::INTERNED_STRING) {
        operands.into_iter().for_each(|operand| asm.check_class(Class::InternedString, operand));
    } else if (Hint::OBJECT | Hint::SYMBOL | Hint::ODDBALL).contains(hint) && hint != Hint::ODDBALL {
        // Two int32s leave no hint, and a site that sees only oddballs besides is likely to be one that sees anything.
        asm.check_class(if hint == Hint::OBJECT { Class::Object } else { Class::Unique }, right);
    } else {
        return asm.emit(Operator::StrictEqual, &operands);
    }
    asm.identical(left, right)
}

pub(super) fn loose(asm: &mut Assembler, class: Operands, operands @ [left, right]: [NodeId; 2]) -> Option<NodeId> {
    let otherwise = match class {
        Operands::Int32 | Operands::Number => return Some(strict(asm, class, operands)),
        Operands::String => {
            operands.into_iter().for_each(|operand| asm.check_class(Class::String, operand));
            return Some(strict(asm, class, operands));
        }
        Operands::NumberOrOddball => {
            let numbers = unbox_to_compare(asm, class, operands);
            let are_equal = compare(asm, class, Relation::Equal, numbers);
            let right_is_nullish = asm.is_in(Class::Nullish, right);
            asm.select(Rep::Bit, right_is_nullish, Value::FALSE, are_equal)
        }
        Operands::Other if [Hint::OBJECT, Hint::SYMBOL].contains(&usable_hint(asm)?) => {
            let class = if usable_hint(asm)? == Hint::OBJECT { Class::Object } else { Class::Symbol };
            operands.into_iter().for_each(|operand| asm.check_class(class, operand));
            return Some(asm.identical(left, right));
        }
        Operands::Other if usable_hint(asm)? == Hint::OBJECT | Hint::ODDBALL && asm.may_guess(asm.current_origin) => {
            for operand in operands {
                asm.check_class(Class::Unique, operand);
                for class in [Class::Boolean, Class::Symbol] {
                    let converts = asm.is_in(class, operand);
                    asm.check_not(converts, Reason::WrongType);
                }
            }
            asm.identical(left, right)
        }
        Operands::Other => return None,
    };
    let [left_is_nullish, right_is_nullish] = operands.map(|operand| asm.is_in(Class::Nullish, operand));
    Some(asm.select(Rep::Bit, left_is_nullish, right_is_nullish, otherwise))
}

/// `name === text`, if the one is the result of a `typeof` and the other a constant that it can give.
pub fn typeof_test(asm: &mut Assembler, name: NodeId, text: NodeId) -> Option<NodeId> {
    let (Instruction::TypeOf { .. }, text) = (asm.generic(name)?, asm.value_of(text)?) else { return None };
    let names = &asm.vm.names;
    let tests = [
        (names.undefined, ValueTest::TypeofUndefined),
        (names.object, ValueTest::TypeofObject),
        (names.boolean, ValueTest::TypeofBoolean),
        (names.number, ValueTest::TypeofNumber),
        (names.string, ValueTest::TypeofString),
        (names.symbol, ValueTest::TypeofSymbol),
        (names.bigint, ValueTest::TypeofBigInt),
        (names.function, ValueTest::TypeofFunction),
    ];
    let (_, test) = tests.into_iter().find(|(key, _)| key.to_raw_value() == text)?;
    type_test(asm, test, asm.input(name, 0))
}

/// The answer to a question about a value's type; `None` for one that depends on the realm.
pub fn type_test(asm: &mut Assembler, test: ValueTest, value: NodeId) -> Option<NodeId> {
    let class = match test {
        ValueTest::TypeofUndefined => return Some(asm.identical(value, Value::UNDEFINED)),
        ValueTest::TypeofObject => {
            let [is_object, is_callable] = [Class::Object, Class::Callable].map(|class| asm.is_in(class, value));
            let (is_plain, is_null) = (asm.not(is_callable), asm.identical(value, Value::NULL));
            return Some(asm.select(Rep::Bit, is_object, is_plain, is_null));
        }
        ValueTest::TypeofBoolean => Class::Boolean,
        ValueTest::TypeofNumber => Class::Number,
        ValueTest::TypeofString => Class::String,
        ValueTest::TypeofSymbol => Class::Symbol,
        ValueTest::TypeofBigInt => Class::BigInt,
        ValueTest::TypeofFunction => Class::Callable,
        ValueTest::IsObject => Class::Object,
        ValueTest::PristineArray | ValueTest::NativeStep => return None,
    };
    Some(asm.is_in(class, value))
}
