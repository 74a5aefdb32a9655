//! Calls to functions, to the interpreter's slow paths, and to helpers.

use minijs_object::{Value, layout};
use minijs_turbo::graph::{Helper, HelperKind, NodeId, Rep, SlowPath};
use smallvec::SmallVec;

use super::Lowering;
use super::conversions::purify;
use super::operands::size_of_rep;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Cond, FLOAT_SCRATCH, Gpr, Operand, R8, R9, RAX, RCX, RDI, RDX, RSI, RSP, SCRATCH, VM, Xmm};
use crate::emit::{Emitter, Input, Resolve};
use crate::lir::{ALL_REGISTERS, CALLER_SAVED, Effect, ExitTime, float_preg, preg};

const ARGUMENT_REGISTERS: [Gpr; 6] = [RDI, RSI, RDX, RCX, R8, R9];

/// What Rust code needs to know of the place that calls it.
#[derive(Clone, Copy)]
pub struct CallSite {
    index: u32,
    realm: u64,
}

impl CallSite {
    pub fn record(self, asm: &mut Emitter) {
        asm.set_site(self.index);
        asm.set_realm(self.realm);
    }

    /// Also links the frame and passes the engine.
    fn enter_rust(self, asm: &mut Emitter) {
        self.record(asm);
        asm.store(Qword, VM.at(layout::VM_TOP_FRAME), RSP);
        asm.mov(Qword, RDI, VM);
    }
}

/// A helper's arguments, with their representations.
type Arguments = SmallVec<[(Input, Rep); 5]>;

/// A constant int32 is extended with zeros, as one in a register is.
fn argument(asm: &Emitter, (input, rep): (Input, Rep)) -> Operand {
    match input.resolve(asm) {
        Operand::Imm(bits) if rep == Rep::Int32 => Operand::Imm((bits as u32).into()),
        operand => operand,
    }
}

impl Lowering<'_> {
    pub(super) fn call_site(&mut self) -> CallSite {
        let origin = self.graph.origin(self.node);
        if self.call_sites.last() != Some(&origin) {
            self.call_sites.push(origin);
        }
        CallSite { index: self.call_sites.len() as u32 - 1, realm: self.graph.unit(origin.unit).realm }
    }

    /// Each word is stored by an instruction of its own, so that no call needs many registers at once.
    fn pass_in_memory(&mut self, first: usize, values: impl ExactSizeIterator<Item = NodeId>) {
        self.outgoing_words = self.outgoing_words.max(first + values.len());
        for (index, value) in (first..).zip(values) {
            let value = self.anywhere(value);
            self.emit_as(Effect::Required, value, move |asm, value| {
                let target = asm.frame.outgoing(index);
                asm.store(Qword, target, value);
            });
        }
    }

    /// Adds a call that may throw or invalidate this code. `call` ends with the machine's call instruction.
    fn emit_call<R: Resolve>(&mut self, operands: R, call: impl Fn(&mut Emitter, R::Resolved) + 'static) {
        self.makes_calls = true;
        self.fixed_result(preg(RAX));
        let exit = self.exit(ExitTime::Lazy).0;
        let ways_out = (self.cfg[self.block].end == self.node).then(|| self.two_successors());
        let effect = if ways_out.is_some() { Effect::Branch } else { Effect::Required };
        self.emit_as(effect, (operands, ways_out), move |asm, (operands, ways_out)| {
            call(asm, operands);
            asm.note_return(exit);
            asm.cmp(Qword, RAX, Value::EXCEPTION);
            let epilogue = asm.epilogue;
            match ways_out {
                Some((success, exception)) => asm.branch(Cond::EQUAL, exception, success),
                None => asm.jump_if(Cond::EQUAL, epilogue),
            }
        });
    }

    pub(super) fn lower_call(&mut self, constructs: bool) {
        let (graph, node, first) = (self.graph, self.node, usize::from(constructs));
        self.pass_in_memory(1, graph.inputs(node).skip(first + 1));
        let (site, count) = (self.call_site(), (graph.input_count(node) - first - 2) as i32);
        let callee = self.fixed(graph.input(node, first), preg(RAX));
        let new_target = if constructs {
            self.fixed(graph.input(node, 0), preg(RCX))
        } else {
            Input::Constant(Value::UNDEFINED.bits() as i64)
        };
        self.pending.clobbers = ALL_REGISTERS;
        self.emit_call((callee, new_target), move |asm, (callee, new_target)| {
            let argv = asm.frame.outgoing(0);
            asm.mov(Qword, RAX, callee);
            asm.store(Qword, argv, RAX);
            asm.set_site(site.index);
            asm.mov(Qword, RDI, VM);
            asm.lea(Qword, RSI, argv);
            asm.mov(Dword, RDX, count);
            asm.mov(Qword, RCX, new_target);
            asm.mov(Qword, R8, RSP);
            asm.call(RAX.at(layout::FUNCTION_ENTRY));
        });
    }

    pub(super) fn lower_slow_path(&mut self, path: SlowPath) {
        let (graph, origin) = (self.graph, self.graph.origin(self.node));
        self.pass_in_memory(0, graph.inputs(self.node));
        let (site, template, count) =
            (self.call_site(), graph.unit(origin.unit).template, graph.input_count(self.node));
        self.pending.clobbers = CALLER_SAVED;
        self.emit_call((), move |asm, ()| {
            let operands = asm.frame.outgoing(0);
            site.enter_rust(asm);
            asm.mov(Qword, RSI, Operand::bits(template));
            asm.mov(Dword, RDX, origin.pc as i32);
            asm.lea(Qword, RCX, operands);
            asm.mov(Dword, R8, count as i32);
            asm.call(Operand::bits(path.address as u64));
        });
    }

    pub(super) fn lower_helper(&mut self, helper: Helper) {
        let (signature, address) = (helper.signature(), helper.address());
        if signature.kind == HelperKind::Cold {
            return self.lower_cold_helper(helper);
        }
        let site = (signature.kind != HelperKind::Math).then(|| self.call_site());
        let (mut words, mut floats) = (ARGUMENT_REGISTERS.into_iter().skip(site.is_some().into()), (0..).map(Xmm));
        let mut arguments = SmallVec::<[_; 5]>::new();
        for (input, &rep) in self.graph.inputs(self.node).zip(signature.parameters) {
            let (target, register): (Operand, _) = match rep {
                Rep::Float64 => floats.next().map(|register| (register.into(), float_preg(register))),
                _ => words.next().map(|register| (register.into(), preg(register))),
            }
            .expect("a helper's arguments fit in registers");
            let purifies = site.is_some() && self.may_be_impure(input);
            arguments.push((target, (self.fixed(input, register), rep), purifies));
        }
        let call = move |asm: &mut Emitter, ()| {
            for &(target, source, purifies) in &arguments {
                let source = argument(asm, source);
                asm.move_word(target, source);
                if let (Operand::Xmm(register), true) = (target, purifies) {
                    purify(asm, register, register);
                }
            }
            site.inspect(|site| site.enter_rust(asm));
            asm.call(Operand::bits(address as u64));
        };
        self.pending.clobbers = CALLER_SAVED;
        match signature.result {
            _ if signature.kind == HelperKind::Runtime => return self.emit_call((), call),
            Rep::None => {}
            Rep::Float64 => self.fixed_result(float_preg(Xmm(0))),
            _ => self.fixed_result(preg(RAX)),
        }
        self.emit((), move |asm, ()| {
            call(asm, ());
            if size_of_rep(signature.result) == Dword {
                asm.zero_extend(RAX, RAX);
            }
        });
    }

    fn lower_cold_helper(&mut self, helper: Helper) {
        let (signature, address, site) = (helper.signature(), helper.address(), self.call_site());
        let inputs = self.graph.inputs(self.node).zip(signature.parameters);
        let (floats, words): (Arguments, Arguments) =
            inputs.map(|(input, &rep)| (self.anywhere(input), rep)).partition(|argument| argument.1 == Rep::Float64);
        let result = (signature.result != Rep::None).then(|| Input::Slot(self.gpr_result().0));
        self.emit(result, move |asm, result| {
            let [words, floats] = [&words, &floats]
                .map(|list| list.iter().map(|&input| argument(asm, input)).collect::<SmallVec<[_; 5]>>());
            site.record(asm);
            asm.call_preserving(address as _, &words, &floats);
            match result {
                Some(Operand::Gpr(result)) => asm.mov(size_of_rep(signature.result), result, SCRATCH),
                Some(result) => asm.move_word(result, FLOAT_SCRATCH.into()),
                None => {}
            }
        });
    }
}
