//! What the interpreter offers to an optimizer: feedback, hooks, slow paths and deoptimization.

use std::cell::RefCell;

use minijs_bytecode::{Effect, Instruction, Opcode, Pc, ProgramKind, Reg, Source};
use minijs_heap::{Collection, HeapOptions};
use minijs_interpreter::{FrameDescription, Resumption, finish_deoptimized, slow_path};
use minijs_object::{CallTarget, Closure, Feedback, Gc, Hint, KeyedFlags, PropertyFeedback, Value, Vm};
use minijs_runtime::{LiveFrame, LoopWatcher, install_tiering, parse, run_program};

fn engine() -> minijs_object::OwnedVm {
    let options = HeapOptions { verify: true, ..HeapOptions::default() };
    Vm::create(options, minijs_interpreter::layers(&minijs_builtins::StandardLibrary)).unwrap()
}

fn eval(vm: &mut Vm, text: &str) -> Value {
    let program = parse(vm, Source::new("test.js", text), ProgramKind::Script).unwrap();
    run_program(vm, program).unwrap()
}

fn function(vm: &mut Vm, text: &str) -> (Gc<Closure>, Gc<Feedback>) {
    let closure = eval(vm, text).downcast::<Closure>().unwrap();
    (closure, closure.template.ensure_feedback(vm).unwrap())
}

fn pc_of(feedback: Gc<Feedback>, opcode: Opcode) -> Pc {
    feedback.bytecode().instructions.iter().position(|instruction| instruction.opcode() == opcode).unwrap() as Pc
}

#[test]
fn hints_say_what_was_seen_beyond_int32() {
    for (operands, expected) in [
        ("1, 2", Hint::empty()),
        ("2147483647, 1", Hint::OVERFLOW),
        ("0.5, 1", Hint::NUMBER),
        ("'a', 'b'", Hint::STRING),
        ("'a', 1", Hint::STRING | Hint::NUMBER),
        ("null, {}", Hint::ODDBALL | Hint::OBJECT),
        ("1n, 1n", Hint::BIGINT),
    ] {
        let vm = &mut engine();
        let (_, feedback) = function(vm, &format!("function f(a, b) {{ return a + b; }} f({operands}); f"));
        assert_eq!(feedback.hint(pc_of(feedback, Opcode::Add)), expected, "{operands}");
    }
}

#[test]
fn a_property_site_keeps_four_shapes_and_then_gives_up() {
    let vm = &mut engine();
    let (_, feedback) = function(vm, "var kept = []; function f(o) { kept[kept.length] = o; return o.x; } f");
    let site = feedback.properties.iter().find(|site| site.key().to_string() == "x").unwrap();
    assert!(matches!(site.feedback(), PropertyFeedback::Unreached));
    for count in 1..=4 {
        eval(vm, &format!("f({{ p{count}: 0, x: 1 }})"));
        assert!(matches!(site.feedback(), PropertyFeedback::Known(receivers) if receivers.len() == count));
    }
    eval(vm, "f({ x: 1 })");
    assert!(matches!(site.feedback(), PropertyFeedback::Megamorphic));
}

#[test]
fn a_site_keeps_a_dead_shape_through_a_young_collection() {
    let vm = &mut engine();
    let (_, feedback) = function(vm, "function f(o) { return o.x; } f(Object.create({ x: 1 })); f");
    vm.collect_garbage(Collection::Young);
    assert!(matches!(feedback.properties[0].feedback(), PropertyFeedback::Known(_)));
}

#[test]
fn a_keyed_site_tells_appends_from_holes_and_transitions() {
    for (call, expected) in [
        ("[1], 0, 2", KeyedFlags::empty()),
        ("[1], 1, 2", KeyedFlags::APPEND),
        ("[1, , 1], 1, 2", KeyedFlags::HOLE),
        ("[1], 0, 0.5", KeyedFlags::TRANSITION),
        ("{}, 'name', 2", KeyedFlags::NAME),
    ] {
        let vm = &mut engine();
        let (_, feedback) = function(vm, &format!("function f(o, k, v) {{ o[k] = v; }} f({call}); f"));
        assert_eq!(feedback.keyed[0].flags(), expected, "{call}");
    }
}

#[test]
fn closures_of_one_function_count_as_one_target() {
    let vm = &mut engine();
    let (_, feedback) = function(vm, "function f(g) { g(); } for (let i = 0; i < 9; i++) f(() => i); f");
    assert!(matches!(feedback.call_sites[0].targets().unwrap()[..], [CallTarget::Template(_)]));
    assert_eq!((feedback.call_sites[0].count(), feedback.calls.count()), (9, 9));
}

#[test]
fn the_loop_hook_sees_the_live_frame_at_the_header() {
    thread_local!(static SEEN: RefCell<Vec<Option<i32>>> = const { RefCell::new(Vec::new()) });
    let vm = &mut engine();
    let watch = |_: &mut Vm, frame: &LiveFrame| {
        assert_eq!(frame.pc, frame.feedback.bytecode().loops[0].header);
        SEEN.with_borrow_mut(|seen| seen.push(frame.registers[Reg::FIRST_PARAMETER.index()].as_int32()));
        frame.feedback.back_edges.fire_after(4);
    };
    install_tiering(vm, std::rc::Rc::new(LoopWatcher { back_edges: 3, watch }));
    eval(vm, "(function (i) { while (i < 10) i++; })(0)");
    assert_eq!(SEEN.take(), [Some(3), Some(7)]);
}

#[test]
fn a_slow_path_takes_the_operands_in_order() {
    let vm = &mut engine();
    let (closure, feedback) = function(vm, "(a, b) => a - b");
    let pc = pc_of(feedback, Opcode::Sub);
    let path = slow_path(&feedback.bytecode().instructions[pc as usize]).unwrap();
    let operands = [Value::int32(5), Value::TRUE];
    // SAFETY: these are the instruction's two operands.
    assert_eq!(unsafe { path(&raw mut **vm, closure.template, pc, operands.as_ptr(), 2) }, Value::int32(4));
}

#[test]
fn exactly_the_instructions_that_are_not_plain_have_slow_paths() {
    for &opcode in Opcode::ALL {
        let mut bytes = [0; size_of::<Instruction>()];
        bytes[0] = opcode as u8;
        // SAFETY: the first byte is the tag, and zero is a valid operand in every role.
        let instruction = unsafe { std::mem::transmute::<[u8; size_of::<Instruction>()], Instruction>(bytes) };
        assert_eq!(slow_path(&instruction).is_some(), opcode.effect() != Effect::Plain, "{opcode:?}");
    }
}

/// Resumes a call of `(a) => a * 2`, at its multiplication with `a` = 21, as if it had been inlined into `outer`.
fn deoptimize(outer: &str, resumption: Resumption) -> Value {
    let vm = &mut engine();
    let functions = [(function(vm, outer), Opcode::Call), (function(vm, "(a) => a * 2"), Opcode::MulImm)];
    let states = functions.map(|((closure, feedback), opcode)| {
        let mut registers = vec![Value::int32(21); feedback.register_count.into()];
        registers[..4].copy_from_slice(&[closure.context.into(), Value::UNDEFINED, closure.into(), Value::UNDEFINED]);
        ([closure.into(), Value::UNDEFINED], registers, pc_of(feedback, opcode))
    });
    let frames = states.each_ref().map(|(arguments, registers, pc)| FrameDescription { arguments, registers, pc: *pc });
    if matches!(resumption, Resumption::Throw) {
        vm.throw(Value::int32(7));
    }
    // SAFETY: both functions can be at these instructions with numbers in their registers.
    unsafe { finish_deoptimized(vm, &frames, resumption, std::ptr::null()) }
}

#[test]
fn deoptimized_frames_go_on_in_each_way() {
    const OUTER: &str = "(g) => { try { return g() + 1; } catch (e) { return -e; } }";
    assert_eq!(deoptimize(OUTER, Resumption::Retry), Value::int32(43));
    assert_eq!(deoptimize(OUTER, Resumption::Deliver(Value::int32(9))), Value::int32(10));
    assert_eq!(deoptimize(OUTER, Resumption::Throw), Value::int32(-7));
    assert_eq!(deoptimize("(g) => g()", Resumption::Throw), Value::EXCEPTION);
}
