//! The operations as functions that optimized code can call, for whatever it does not do itself.

use minijs_bytecode::{Opcode, Pc};
use minijs_heap::Gc;
use minijs_object::{Template, Vm};

use crate::operations::prelude::*;
use crate::operations::{Site, with_operations};

/// Runs the instruction at `pc` of `template`, whose function has been called before, and gives its result, or its
/// condition as a boolean, or [`Value::EXCEPTION`].
///
/// The `count` operands are the registers that the instruction reads, in order. For the instructions that make an
/// arguments object or a rest array, the callee and the actual arguments follow. The caller keeps them all alive, and
/// has set `top_frame` and `realm`.
pub type SlowPath =
    unsafe extern "C" fn(vm: *mut Vm, template: Gc<Template>, pc: Pc, operands: *const Value, count: usize) -> Value;

/// Makes a [`SlowPath`] for the instructions that match a pattern.
macro_rules! slow {
    ($name:ident { $($field:ident),* }, |$vm:ident, $at:ident, $operands:pat_param| $result:expr) => {{
        #[allow(non_snake_case, reason = "profiles show this name")]
        unsafe extern "C" fn $name(vm: *mut Vm, template: Gc<Template>, pc: Pc, operands: *const Value, count: usize) -> Value {
            // SAFETY: by the contract of `SlowPath`, and since `slow_path` chose this function for the instruction.
            #[allow(unused_variables, irrefutable_let_patterns)]
            let ($vm, $at, $operands, Instruction::$name { $($field,)* .. }) = (unsafe {
                let feedback = template.feedback.get().unwrap_unchecked();
                let instruction = feedback.instructions.add(pc as usize);
                (&mut *vm, Site::new(feedback, instruction, None), operand_slice(operands, count), *instruction)
            }) else {
                unreachable!(concat!("wrong operands for ", stringify!($name)))
            };
            #[allow(unused_variables, reason = "not every operation needs the engine")]
            let result: JsResult<Value> = $vm.contain_panic(|$vm| $result);
            Value::from_result(result)
        }
        $name as SlowPath
    }};
}

/// # Safety
/// `operands` points at `count` values, unless there are none.
#[inline(always)]
unsafe fn operand_slice<'a>(operands: *const Value, count: usize) -> &'a [Value] {
    // SAFETY: by the caller's promise.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(operands, count) } }
}

macro_rules! slow_paths {
    (
        { $opcode:expr; $($own:tt)* } |$vm:ident, $at:ident|
        values { $($value:ident { $($value_field:ident),* } ($($value_use:ident),*) => $value_result:expr;)* }
        effects { $($effect:ident { $($effect_field:ident),* } ($($effect_use:ident),*) => $effect_result:expr;)* }
        branches { $($branch:ident { $($branch_field:ident),* } ($($branch_use:ident),*) => $condition:expr;)* }
        windows { $($window:ident { $($window_field:ident),* } ($slice:ident: $_size:ident + $_extra:literal) => $window_result:expr;)* }
    ) => {{
        // The dispatch loop takes operands by name, and a slow path by position.
        const {
            $(assert!(Opcode::$value.reads_in_order(&[$(stringify!($value_use)),*]), stringify!($value));)*
            $(assert!(Opcode::$effect.reads_in_order(&[$(stringify!($effect_use)),*]), stringify!($effect));)*
            $(assert!(Opcode::$branch.reads_in_order(&[$(stringify!($branch_use)),*]), stringify!($branch));)*
        }
        match $opcode {
            $(Opcode::$value => slow!($value { $($value_field),* }, |$vm, $at, &[$($value_use),*]| $value_result),)*
            $(Opcode::$effect => slow!($effect { $($effect_field),* }, |$vm, $at, &[$($effect_use),*]| {
                $effect_result.map(|()| Value::UNDEFINED)
            }),)*
            $(Opcode::$branch => slow!($branch { $($branch_field),* }, |$vm, $at, &[$($branch_use),*]| {
                $condition.map(Value::boolean)
            }),)*
            $(Opcode::$window => slow!($window { $($window_field),* }, |$vm, $at, $slice| $window_result),)*
            $($own)*
        }
    }};
}

/// The slow path of an instruction. Data movement and plain control have none.
pub fn slow_path(instruction: &Instruction) -> Option<SlowPath> {
    Some(with_operations!(slow_paths! {
        instruction.opcode();
        Opcode::JumpIfTrue => slow!(JumpIfTrue {}, |vm, at, &[src]| Ok(is_truthy(src).into())),
        Opcode::JumpIfFalse => slow!(JumpIfFalse {}, |vm, at, &[src]| Ok(is_truthy(src).into())),
        Opcode::Call => slow!(Call { site }, |vm, at, argv| call::call(vm, at.publish(), at.call(site), argv)),
        Opcode::Construct => slow!(Construct { site }, |vm, at, argv| call::construct(vm, at.publish(), at.call(site), argv)),
        Opcode::CreateArguments => slow!(CreateArguments {}, |vm, at, &[callee, ref arguments @ ..]| {
            Ok(create::arguments(vm, at.feedback, callee, arguments))
        }),
        Opcode::CreateMappedArguments => slow!(CreateMappedArguments {}, |vm, at, &[context, callee, ref arguments @ ..]| {
            Ok(create::mapped_arguments(vm, at.feedback, context, callee, arguments))
        }),
        Opcode::CreateRest => slow!(CreateRest { start }, |vm, at, &[_, ref arguments @ ..]| Ok(create::rest(vm, start, arguments))),
        _ => return None,
    }))
}
