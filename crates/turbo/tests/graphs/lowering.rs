//! Every instruction can be optimized.

use std::collections::HashSet;

use minijs_bytecode::Opcode;
use minijs_heap::Gc;
use minijs_object::{Origin, Template, Value, Vm};
use minijs_parser::{ProgramKind, Source};
use minijs_runtime::parse;
use minijs_turbo::{Options, Request, Specialization, Speculation, Start};

use crate::check::{engine, options};

const SCRIPT: &str = "
    function operators(a, b) {
        a = [a + b, a - b, a * b, a / b, a % b, a ** b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b];
        a = [a + 1, a - 1, a * 3, a & 1, a | 1, a << 1, a >> 1, a >>> 1, ++a, --a, -a, ~a, +a, a++, `${a}`, !a, typeof a];
        a = [a == b, a === b, a < b, a <= b, a > b, a >= b, typeof a == 'string', a in b, a instanceof b, delete a[b]];
        if (a == b || a === b || a < b || a <= b || a > b || a >= b || typeof a == 'number') a = null;
        if (a === 1 || a < 1 || a <= 1 || a > 1 || a >= 1 || a === null || a === undefined || a == null) a = true;
        if (a || !b) a = a && false;
        switch (a) { case 0: case 1: case 2: case 3: case 4: case 5: return 1.5; }
        a[b] += a.b = missing = typeof missing + missing;
        return [this, arguments, { a, [b]: a, ...a, b }, [...a, b], /a/, a(...b), new a(...b), new a(), a()];
    }
    function control(...rest) {
        for (let i = 0; i < 1; i++) rest = () => i + rest + arguments + late;
        let late = 1;
        for (const key in rest) try { for (const value of key) throw value; } finally { rest(); }
    }
    class Derived extends Object {
        #secret = 1;
        constructor() { super(); this.#secret += super.method; }
    }
    function* generator() { yield 1; }";

const MODULE: &str = "export let count = 0; count++;";

fn optimize_all(vm: &mut Vm, template: Gc<Template>, seen: &mut HashSet<Opcode>) {
    let feedback = template.ensure_feedback(vm).unwrap();
    let bytecode = feedback.bytecode();
    let resumptions = bytecode.suspend_points.iter().map(|point| point.pc + 1);
    for start in bytecode
        .loops
        .iter()
        .map(|range| Start::Loop(range.header))
        .chain(resumptions.map(Start::Resumption))
        .chain([Start::Call])
    {
        for speculation in [Speculation::None, Speculation::WhereSeen, Speculation::Full] {
            let request = Request { feedback, start, specialization: Specialization::Generic };
            minijs_turbo::specialize(vm, request, Options { speculation, ..options() }).0.schedule();
        }
    }
    seen.extend(bytecode.instructions.iter().map(|instruction| instruction.opcode()));
    for index in 0..bytecode.functions.len() {
        let child = template.child(vm, index);
        optimize_all(vm, child, seen);
    }
}

#[test]
fn every_instruction_has_a_lowering() {
    let (mut vm, mut seen) = (engine(), HashSet::new());
    for (text, kind) in [(SCRIPT, ProgramKind::Script), (MODULE, ProgramKind::Module)] {
        let info = parse(&mut vm, Source::new("test.js", text), kind).unwrap();
        let realm = vm.realm();
        let template = Template::new(&mut vm, info, realm, Origin::Source { referrer: Value::UNDEFINED });
        optimize_all(&mut vm, template, &mut seen);
    }
    let missing: Vec<_> = Opcode::ALL.iter().filter(|opcode| !seen.contains(opcode)).collect();
    assert!(missing.is_empty(), "the sources above do not use {missing:?}");
}
