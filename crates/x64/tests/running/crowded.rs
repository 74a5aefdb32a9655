//! Random programs with more variables than registers compute what they would with any number of registers.

use fastrand::Rng;
use minijs_machine::Type::I64;
use minijs_machine::*;

use crate::Harness;

const TURNS: i32 = 3;

/// The numbers are those of variables, of which the first is assigned.
enum Statement {
    Subtract([usize; 3]),
    Call(Convention, [usize; 3]),
    Swap([usize; 2]),
    IfEven(usize, Vec<Statement>),
    Repeat(Vec<Statement>),
}

extern "C" fn mix(_context: *mut u8, left: u64, right: u64) -> u64 {
    left.rotate_left(7) ^ right
}

fn generate(random: &mut Rng, variables: usize, depth: u32) -> Vec<Statement> {
    let statement = |random: &mut Rng| {
        let [a, b, c] = [(); 3].map(|()| random.usize(..variables));
        match random.u32(..if depth == 0 { 6 } else { 9 }) {
            0..4 => Statement::Subtract([a, b, c]),
            4 => Statement::Call([Convention::System, Convention::Managed, Convention::Preserving][a % 3], [a, b, c]),
            5 => Statement::Swap([a, b]),
            6 | 7 => Statement::IfEven(a, generate(random, variables, depth - 1)),
            _ => Statement::Repeat(generate(random, variables, depth - 1)),
        }
    };
    (0..random.u32(1..7)).map(|_| statement(random)).collect()
}

fn interpret(statements: &[Statement], values: &mut [u64]) {
    for statement in statements {
        match *statement {
            Statement::Subtract([a, b, c]) => values[a] = values[b].wrapping_sub(values[c]),
            Statement::Call(_, [a, b, c]) => values[a] = mix(std::ptr::null_mut(), values[b], values[c]),
            Statement::Swap([a, b]) => values.swap(a, b),
            Statement::IfEven(a, ref body) if values[a] & 1 == 0 => interpret(body, values),
            Statement::IfEven(..) => {}
            Statement::Repeat(ref body) => (0..TURNS).for_each(|_| interpret(body, values)),
        }
    }
}

fn load(ir: &mut Builder, variable: Address) -> Register {
    let value = ir.register(I64);
    ir.load(I64, value, variable);
    value
}

fn compute(ir: &mut Builder, op: Binary, left: Register, right: impl Into<Operand>) -> Register {
    let result = ir.register(I64);
    ir.binary(op, I64, result, left, right);
    result
}

/// Jumps to one block, and goes on building another.
fn jump(ir: &mut Builder, to: BlockId, next: BlockId) {
    ir.go_to(to, Vec::new());
    ir.start_named_block(next);
}

/// Goes on where the value is zero, or else at `otherwise`.
fn if_zero(ir: &mut Builder, value: Register, otherwise: BlockId) {
    let (if_true, if_false) = (ir.name_block(), ir.name_block());
    ir.push(Op::Branch { condition: Condition::equal(I64, value, 0), if_true, if_false });
    ir.end_block([if_true, if_false]);
    ir.start_named_block(if_false);
    jump(ir, otherwise, if_true);
}

fn build(ir: &mut Builder, statements: &[Statement], variables: &[Address]) {
    for statement in statements {
        match *statement {
            Statement::Subtract([a, b, c]) => {
                let [left, right] = [b, c].map(|index| load(ir, variables[index]));
                let difference = compute(ir, Binary::Sub, left, right);
                ir.store(I64, variables[a], difference);
            }
            Statement::Call(convention, [a, b, c]) => {
                let arguments = [b, c].map(|index| Argument::word(load(ir, variables[index])));
                // A preserving call passes the context by itself.
                let context = (convention != Convention::Preserving).then(|| Argument::word(Register::CONTEXT));
                let arguments = context.into_iter().chain(arguments);
                let result = ir.register(I64);
                ir.call(Call::new(convention, Callee::Direct(mix as *const () as u64), arguments).giving(I64, result));
                ir.store(I64, variables[a], result);
            }
            Statement::Swap([a, b]) => {
                let [first, second] = [a, b].map(|index| load(ir, variables[index]));
                ir.store(I64, variables[a], second);
                ir.store(I64, variables[b], first);
            }
            Statement::IfEven(a, ref body) => {
                let end = ir.name_block();
                let value = load(ir, variables[a]);
                let low_bit = compute(ir, Binary::And, value, 1);
                if_zero(ir, low_bit, end);
                build(ir, body, variables);
                jump(ir, end, end);
            }
            Statement::Repeat(ref body) => {
                let (header, counter) = (ir.name_block(), ir.variable(I64));
                ir.store(I64, counter, TURNS);
                jump(ir, header, header);
                build(ir, body, variables);
                let turns = load(ir, counter);
                let left = compute(ir, Binary::Sub, turns, 1);
                ir.store(I64, counter, left);
                if_zero(ir, left, header);
            }
        }
    }
}

/// The variables start as multiples of the first parameter, and the result is a hash of them all.
fn draft(statements: &[Statement], count: usize) -> Function {
    let mut ir = Builder::default();
    let variables: Vec<Address> = (0..count).map(|_| ir.variable(I64)).collect();
    let parameter = ir.register(I64);
    ir.push(Op::Parameter { result: parameter, index: 1 });
    for (factor, &variable) in (1..).zip(&variables) {
        let multiple = compute(&mut ir, Binary::Mul, parameter, factor);
        ir.store(I64, variable, multiple);
    }
    build(&mut ir, statements, &variables);
    let mut hash = ir.constant(I64, 0);
    for variable in variables {
        let (scaled, value) = (compute(&mut ir, Binary::Mul, hash, 31), load(&mut ir, variable));
        hash = compute(&mut ir, Binary::Add, scaled, value);
    }
    ir.push(Op::Return(hash.into()));
    ir.end_block([]);
    ir.finish_draft()
}

#[test]
fn both_allocators_keep_every_variable() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(2..30);
        let statements = generate(&mut random, count, 3);
        let parameter = random.u64(..);
        let mut values: Vec<u64> = (1..=count as u64).map(|factor| parameter.wrapping_mul(factor)).collect();
        interpret(&statements, &mut values);
        let hash = values.iter().fold(0u64, |hash, &value| hash.wrapping_mul(31).wrapping_add(value));

        let mut function = draft(&statements, count);
        assert_eq!(Harness::of(&function).run(parameter, 0), Ok(hash), "the draft of seed {seed}");
        promote(&mut function).unwrap();
        prune(&mut function);
        assert_eq!(Harness::of(&function).run(parameter, 0), Ok(hash), "seed {seed}");
    }
}
