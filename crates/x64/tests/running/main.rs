//! Compiles functions of the machine IR and runs them, in a runtime that is no JavaScript engine.

#![cfg(target_arch = "x86_64")]

mod crowded;
mod routes;

use dynasmrt::mmap::MutableBuffer;
use minijs_machine::Type::{F64, I32, I64};
use minijs_machine::*;
use minijs_x64::{Features, X64};

#[repr(C)]
struct Context<'a> {
    stack_limit: usize,
    frame: usize,
    argument_area: [u64; 8],
    start: usize,
    exits: &'a ExitMap,
    /// The first two values of the state at the exit that was taken.
    at_exit: Option<[u64; 2]>,
}

struct TestRuntime;

impl Runtime for TestRuntime {
    const PINNED_CONSTANTS: [u64; 2] = [1 << 60, 1 << 61];
    const STACK_LIMIT: i32 = 0;
    const FRAME_LINK: i32 = 8;
    const ARGUMENT_AREA: i32 = 16;

    unsafe extern "C" fn on_exit(
        context: *mut u8,
        registers: &mut SavedRegisters,
        address: usize,
        frame: *const u8,
    ) -> u64 {
        // SAFETY: `Harness::run` passed this context.
        let context = unsafe { &mut *context.cast::<Context>() };
        let site = context.exits.sites.iter().find(|site| site.offset as usize == address - context.start).unwrap();
        let places = &context.exits.places[site.places as usize..];
        // SAFETY: the places are those of this exit.
        context.at_exit = Some([0, 1].map(|index| unsafe { places[index].read(registers, frame) }));
        0
    }
}

/// A function of two integers, compiled for this processor and for the oldest one.
struct Harness(Vec<(X64, Compiled, dynasmrt::ExecutableBuffer)>);

impl Harness {
    /// `build` gives the register to return.
    fn new(build: impl FnOnce(&mut Builder, [Register; 2]) -> Register) -> Self {
        let mut ir = Builder::default();
        let parameters = [ir.register(I64), ir.register(I64)];
        ir.sequence(|ir| (1..).zip(parameters).for_each(|(index, result)| ir.push(Op::Parameter { result, index })));
        let result = build(&mut ir, parameters);
        ir.push(Op::Return(result.into()));
        ir.end_block([]);
        let mut function = ir.finish();
        prune(&mut function);
        Self::of(&function)
    }

    fn of(function: &Function) -> Self {
        verify(function).unwrap();
        let for_features = |features| {
            let backend = X64::new::<TestRuntime>(features);
            let compiled = compile(function, &backend, true).unwrap();
            let mut memory = MutableBuffer::new(compiled.code.len()).unwrap();
            memory.set_len(compiled.code.len());
            memory.copy_from_slice(&compiled.code);
            (backend, compiled, memory.make_exec().unwrap())
        };
        Self([Features::detect().unwrap(), Features::OLDEST].map(for_features).into())
    }

    /// The result, or the values at the exit.
    fn run(&self, first: u64, second: u64) -> Result<u64, [u64; 2]> {
        type Trampoline = unsafe extern "sysv64" fn(*mut Context, u64, u64, u64, u64, usize) -> u64;
        let run = |(backend, compiled, memory): &(X64, Compiled, dynasmrt::ExecutableBuffer)| {
            let start = memory.as_ptr() as usize;
            let mut context = Context {
                stack_limit: 0,
                frame: 0,
                argument_area: [0; 8],
                start,
                exits: &compiled.exits,
                at_exit: None,
            };
            // SAFETY: the code was compiled for this runtime, and the tests give it only addresses that it may touch.
            let result = unsafe {
                std::mem::transmute::<usize, Trampoline>(backend.routines().trampoline)(
                    &raw mut context,
                    first,
                    second,
                    0,
                    0,
                    start,
                )
            };
            context.at_exit.map_or(Ok(result), Err)
        };
        let outcome = run(&self.0[0]);
        assert_eq!(outcome, run(&self.0[1]));
        outcome
    }
}

fn as_double(ir: &mut Builder, bits: Register) -> Register {
    let double = ir.register(F64);
    ir.unary(Unary::Reinterpret, I64, double, bits);
    double
}

#[test]
fn a_result_may_share_its_register_with_the_right_operand() {
    for (op, expected) in [(Binary::Sub, 7), (Binary::Mul, 60), (Binary::Xor, 9), (Binary::Add, 17)] {
        let harness = Harness::new(|ir, [left, right]| {
            let result = ir.early_register(I64);
            ir.sequence(|ir| {
                ir.mov(I64, result, right);
                ir.binary(op, I64, result, left, result);
            });
            result
        });
        assert_eq!(harness.run(12, 5), Ok(expected), "{op:?}");
    }
}

#[test]
fn pinned_constants_and_their_neighbours_have_their_values() {
    for constant in [1 << 60, (1 << 60) - 5, 1 << 61, 1 << 62] {
        let harness = Harness::new(|ir, [value, _]| {
            let [difference, sum] = [ir.register(I64), ir.register(I64)];
            ir.binary(Binary::Sub, I64, difference, Operand::bits(constant), value);
            ir.binary(Binary::Add, I64, sum, difference, Operand::bits(constant));
            sum
        });
        assert_eq!(harness.run(3, 0), Ok(2 * constant - 3));
    }
}

#[test]
fn conditions_on_doubles_know_nans() {
    type Reference = fn(f64, f64) -> bool;
    let relations: [(Relation, Reference); 5] = [
        (Relation::Equal, |left, right| left == right),
        (Relation::Less, |left, right| left < right),
        (Relation::LessEqual, |left, right| left <= right),
        (Relation::Apart, |left, right| left.partial_cmp(&right).is_some_and(|order| order.is_ne())),
        (Relation::Unordered, |left, right| left.is_nan() || right.is_nan()),
    ];
    let samples = [-1.0, -0.0, 0.0, f64::INFINITY, f64::NAN];
    for (relation, holds) in relations {
        for is_negated in [false, true] {
            let condition = |ir: &mut Builder, [left, right]: [Register; 2]| {
                Condition::new(relation, F64, as_double(ir, left), as_double(ir, right)).negated_if(is_negated)
            };
            let as_value = Harness::new(|ir, inputs| {
                let condition = condition(ir, inputs);
                let result = ir.register(I32);
                ir.push(Op::Set { result, condition });
                result
            });
            let as_jump = Harness::new(|ir, inputs| {
                let condition = condition(ir, inputs);
                ir.push(Op::ReturnIf { condition, value: 1.into() });
                ir.constant(I64, 0)
            });
            for (left, right) in samples.into_iter().flat_map(|left| samples.map(|right| (left, right))) {
                let expected = Ok(u64::from(holds(left, right) != is_negated));
                for harness in [&as_value, &as_jump] {
                    assert_eq!(harness.run(left.to_bits(), right.to_bits()), expected, "{left} {relation:?} {right}");
                }
            }
        }
    }
}

#[test]
fn an_exit_finds_the_operands_of_an_addition_that_overflowed() {
    let harness = Harness::new(|ir, [left, right]| {
        let state = ir.state([left, right]);
        let otherwise = Target::Exit(ir.exit(state));
        let result = ir.register(I32);
        ir.push(Op::Checked { op: Binary::Add, result, left, right: right.into(), otherwise });
        result
    });
    assert_eq!(harness.run(2, 3), Ok(5));
    assert_eq!(harness.run(0x7FFF_FFFF, 3), Err([0x7FFF_FFFF, 3]));
}

#[test]
fn values_outlive_a_call_of_each_convention() {
    extern "C" fn cube_root(_context: *mut u8, value: f64) -> f64 {
        value.cbrt().round()
    }
    for convention in [Convention::System, Convention::Managed, Convention::Preserving] {
        let harness = Harness::new(|ir, [bits, addend]| {
            let value = as_double(ir, bits);
            let [root, product] = [ir.register(F64), ir.register(F64)];
            let [integer, sum] = [ir.register(I64), ir.register(I64)];
            let callee = Callee::Direct(cube_root as *const () as u64);
            ir.call(Call::new(convention, callee, [Argument::double(value)]).giving(F64, root));
            ir.binary(Binary::Mul, F64, product, root, value);
            ir.unary(Unary::FloatToInt(I64), F64, integer, product);
            ir.binary(Binary::Add, I64, sum, integer, addend);
            sum
        });
        assert_eq!(harness.run(27f64.to_bits(), 100), Ok(181), "{convention:?}");
    }
}
