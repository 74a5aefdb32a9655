//! Frames, control flow, calls and deoptimization.

use minijs_heap::HeapOptions;
use minijs_object::{Kind, Value, layout};
use minijs_turbo::graph::{Flow, NodeId, Operator, Reason, Relation, Rep, SwitchTable, Types};

use crate::harness::{Builder, Compiled, Engine};

fn text(engine: &mut Engine, compiled: &Compiled, arguments: &[Value]) -> String {
    let result = engine.call(compiled, arguments);
    result.to_js_string(&mut engine.vm).unwrap().to_string()
}

fn exit(builder: &mut Builder) -> NodeId {
    let never = builder.graph.leaf(Operator::BitConstant(false));
    builder.add(Operator::Check(Reason::WrongValue, true), &[never]);
    builder.argument(0)
}

#[test]
fn a_missing_argument_is_undefined() {
    let engine = &mut Engine::new();
    let compiled = engine.compile(|builder| builder.argument(1));
    assert_eq!(engine.call(&compiled, &[Value::TRUE]), Value::UNDEFINED);
    assert_eq!(engine.call(&compiled, &[Value::TRUE, Value::FALSE]), Value::FALSE);
}

#[test]
fn an_exit_restores_more_values_than_there_are_registers() {
    let engine = &mut Engine::new();
    let names = (0..40).map(|index| format!("p{index}")).collect::<Vec<_>>().join(",");
    let compiled = engine.compile_for(&format!("(function ({names}) {{ return [{names}]; }})"), |builder| {
        let (integer, float) = (builder.int32_argument(0), builder.float_argument(1));
        let pair = |offset| {
            let addends = [builder.int32(offset), builder.float(offset.into())];
            [
                builder.add(Operator::Int32Add, &[integer, addends[0]]),
                builder.add(Operator::Float64Add, &[float, addends[1]]),
            ]
        };
        let values: Vec<NodeId> = (0..20).flat_map(pair).collect();
        builder.checkpoint(&values);
        exit(builder)
    });
    let expected = (0..20).map(|offset| format!("{},{offset}.5", offset - 3)).collect::<Vec<_>>().join(",");
    assert_eq!(text(engine, &compiled, &[Value::int32(-3), Value::double(0.5)]), expected);
}

#[test]
fn an_addition_that_overflows_is_undone() {
    let engine = &mut Engine::new();
    let compiled = engine.compile_for("(function (a, b) { return [a, b]; })", |builder| {
        let operands = [builder.int32_argument(0), builder.int32_argument(1)];
        builder.checkpoint(&operands);
        builder.add(Operator::CheckedInt32Add, &operands)
    });
    assert_eq!(text(engine, &compiled, &[Value::int32(i32::MAX), Value::int32(2)]), "2147483647,2");
    assert!(!compiled.is_valid());
    assert_eq!(compiled.closure.template.feedback.get().unwrap().deoptimizations(0), 1);
}

#[test]
fn invalid_code_sends_its_closure_back_to_the_interpreter() {
    let engine = &mut Engine::new();
    let compiled = engine.compile(|builder| builder.constant(Value::TRUE));
    compiled.closure.code.get().unwrap().watchpoint().fire(&mut engine.vm);
    assert_eq!(engine.vm.call(compiled.closure.into(), Value::UNDEFINED, &[]), Ok(Value::NULL));
    assert!(engine.vm.is_interpreted(&compiled.closure));
}

/// The header and the two pointers of an empty object of a shape that has room for one property.
fn object_words(engine: &mut Engine) -> [u64; 3] {
    let model = engine.eval("({ self: 0 })").as_object().unwrap();
    let header = model.gc().erase();
    [layout::header_bits(header.word.get(), Kind::Ordinary, header.tag.get(), 0), 0, layout::empty_elements() as u64]
}

#[test]
fn a_removed_object_keeps_its_identity_and_its_cycle() {
    let engine = &mut Engine::with_heap(HeapOptions { stress_interval: Some(1), ..HeapOptions::default() });
    let words = object_words(engine);
    let compiled = engine.compile_for("(function (a, b) { return [a === b, a.self === a]; })", |builder| {
        let object = builder.graph.leaf(Operator::VirtualObject(0, 0));
        let fields: Vec<NodeId> = words.iter().map(|&word| builder.graph.word(word)).chain([object]).collect();
        let fields = builder.add(Operator::VirtualFields(0, 32), &fields);
        builder.checkpoint(&[object, object]);
        let snapshot = builder.add(Operator::Snapshot, &[fields]);
        builder.graph.set_state(snapshot, builder.state);
        builder.state = snapshot;
        exit(builder)
    });
    assert_eq!(text(engine, &compiled, &[]), "true,true");
}

#[test]
fn registers_survive_a_collection_at_each_allocation() {
    let engine = &mut Engine::with_heap(HeapOptions { stress_interval: Some(1), ..HeapOptions::default() });
    let (words, innermost) = (object_words(engine), engine.eval("o => o.self.self.self"));
    let compiled = engine.compile(|builder| {
        let header = words.map(|word| builder.graph.word(word));
        let wrap =
            |builder: &mut Builder, value| builder.add(Operator::Allocate(32), &[&header[..], &[value]].concat());
        let (first, second) = (builder.argument(0), builder.argument(1));
        wrap(builder, second);
        (0..3).fold(first, |value, _| wrap(builder, value))
    });
    let nested = engine.call(&compiled, &[Value::int32(5)]);
    assert_eq!(engine.vm.call(innermost, Value::UNDEFINED, &[nested]), Ok(Value::int32(5)));
}

#[test]
fn a_call_gives_its_result_or_goes_to_the_handler() {
    let engine = &mut Engine::new();
    let compiled = engine.compile(|builder| {
        let inputs = [builder.argument(0), builder.constant(Value::UNDEFINED), builder.argument(1)];
        let call = builder.add(Operator::Call, &inputs);
        let outcomes = builder.graph.add_outcomes(call);
        builder.flow = Flow { effect: outcomes.exception, control: outcomes.exception };
        let exception = builder.add(Operator::Catch, &[]);
        builder.finish(exception);
        builder.flow = Flow { effect: call, control: outcomes.success };
        call
    });
    for (callee, expected) in [("x => x + 1", 8), ("x => { throw x + 2; }", 9), ("Math.abs", 7)] {
        let callee = engine.eval(callee);
        assert_eq!(engine.call(&compiled, &[callee, Value::int32(7)]), Value::int32(expected));
    }
}

#[test]
fn endless_recursion_is_a_range_error() {
    let engine = &mut Engine::new();
    let compiled = engine.compile_for("(function f() { return f(f); })", |builder| {
        let inputs = [builder.argument(0); 3];
        builder.add(Operator::Call, &inputs)
    });
    assert!(engine.try_call(&compiled, &[compiled.closure.into()]).is_err());
    let exception = engine.vm.take_exception().unwrap();
    assert!(exception.to_js_string(&mut engine.vm).unwrap().to_string().starts_with("RangeError"));
}

#[test]
fn a_switch_reaches_each_case_by_comparisons_or_a_table() {
    let engine = &mut Engine::new();
    for (cases, tables) in [(vec![1, 0, 2], 0), (vec![1, 2, 0, 3, 3, 2, 1], 1)] {
        let table = SwitchTable { first: -2, cases };
        let compiled = engine.compile(|builder| {
            let value = builder.int32_argument(0);
            builder.graph.switch_tables.push(table.clone());
            let (switch, effect) =
                (builder.graph.pinned(Operator::Switch(0), &[value], builder.flow.control), builder.flow.effect);
            for case in (0..=*table.cases.iter().max().unwrap()).rev() {
                builder.flow = Flow { effect, control: builder.graph.pinned(Operator::IfCase(case), &[], switch) };
                let result = builder.constant(Value::int32(case as i32));
                if case == 0 {
                    return result;
                }
                builder.finish(result);
            }
            unreachable!()
        });
        assert_eq!(compiled.count("movsxd"), tables);
        for value in (-4..7).chain([i32::MIN, i32::MAX]) {
            assert_eq!(engine.call(&compiled, &[Value::int32(value)]), Value::int32(table.case_of(value) as i32));
        }
    }
}

/// `for (i = 0; i < n; i++); return i`.
fn counting_loop(builder: &mut Builder) -> NodeId {
    let (limit, zero, one) = (builder.int32_argument(0), builder.int32(0), builder.int32(1));
    let entry = builder.flow;
    let header = builder.graph.add(Operator::Loop, &[entry.control; 2], Flow::NONE);
    let effect = builder.graph.pinned(Operator::EffectPhi, &[entry.effect; 2], header);
    let counter = builder.graph.pinned(Operator::Phi(Rep::Int32), &[zero; 2], header);
    builder.graph.set_type(counter, Types::INT32.into());
    builder.flow = Flow { effect, control: header };
    let is_less = builder.add(Operator::Int32Compare(Relation::Less), &[counter, limit]);
    let [body, after] = builder.branch(is_less);
    builder.flow = body;
    builder.add(Operator::Poll, &[]);
    let next = builder.add(Operator::Int32Add, &[counter, one]);
    for (phi, input) in [(header, builder.flow.control), (effect, builder.flow.effect), (counter, next)] {
        builder.graph.set_input(phi, 1, input);
    }
    builder.flow = after;
    counter
}

#[test]
fn a_loop_is_closed_by_its_test_and_can_be_interrupted() {
    let engine = &mut Engine::new();
    let compiled = engine.compile(counting_loop);
    assert_eq!(engine.call(&compiled, &[Value::int32(100)]), Value::int32(100));
    // Three more copies of the body each leave by their own test.
    assert_eq!((compiled.count("jl"), compiled.count("jge")), (1, 3), "{}", compiled.listing);
    engine.vm.interrupt_handle().request_termination();
    assert!(engine.try_call(&compiled, &[Value::int32(i32::MAX)]).is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn no_memory_is_both_writable_and_executable() {
    let engine = &mut Engine::new();
    let compiled = engine.compile(exit);
    let address = minijs_turbo::codegen::addresses(&compiled.closure.code.get().unwrap()).start;
    for _ in ["installed", "patched"] {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let mappings = maps.lines().map(|line| line.split([' ', '-']).collect::<Vec<_>>());
        let mut holds_code = mappings.filter(|fields| {
            let [start, end] = [0, 1].map(|field| usize::from_str_radix(fields[field], 16).unwrap());
            (start..end).contains(&address)
        });
        assert_eq!(holds_code.next().unwrap()[2..4], ["r", "xp"]);
        assert!(!maps.contains(" rwx"));
        engine.call(&compiled, &[]);
    }
}
