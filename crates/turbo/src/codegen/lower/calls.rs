//! Calls to functions, to the interpreter's slow paths, and to helpers.

use minijs_machine::Type::{F64, I32, I64};
use minijs_machine::{ARRAY_WORDS, Argument, Builder, Call, Callee, Convention, Op, Operand, Register};
use minijs_object::{Value, layout};
use smallvec::SmallVec;

use super::Lowering;
use super::boxing::{boxed, is_value};
use super::control::return_if_exception;
use super::conversions::purify;
use super::operands::type_of_rep;
use crate::codegen::frame;
use crate::graph::{Helper, HelperKind, NodeId, Reason, Rep, SlowPath, Traits, Types};

/// What Rust code needs to know of the place that calls it.
#[derive(Clone, Copy)]
pub struct CallSite {
    index: u32,
    realm: u64,
}

impl CallSite {
    /// Tells stack traces where the frame is.
    fn record_index(self, ir: &mut Builder) {
        ir.store(I32, frame::SITE, self.index as i32);
    }

    /// For a preserving call, whose stub links the frame.
    pub fn record(self, ir: &mut Builder) {
        self.record_index(ir);
        ir.store(I64, Register::CONTEXT.at(layout::VM_REALM), Operand::bits(self.realm));
    }

    fn record_and_link(self, ir: &mut Builder) {
        self.record(ir);
        ir.store(I64, Register::CONTEXT.at(layout::VM_TOP_FRAME), Register::FRAME);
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

    pub(super) fn outgoing(&self, index: usize) -> i32 {
        frame::outgoing(self.options.start.is_osr(), index)
    }

    /// Each word is stored by an instruction of its own, so that no call needs many registers at once.
    fn pass_in_memory(&mut self, first: usize, values: impl ExactSizeIterator<Item = NodeId>) {
        self.ir.reserve_frame(self.outgoing(first + values.len()) as usize);
        for (index, value) in (first..).zip(values) {
            self.ir.store(I64, Register::FRAME.at(self.outgoing(index)), self.operand(value));
        }
    }

    /// Ends the open sequence with a call that may throw or invalidate this code.
    fn finish_with_call(&mut self, call: Call) {
        let result = self.result();
        let lazy_exit = Some(self.exit_for(Reason::Invalidated));
        self.ir.call(Call { lazy_exit, ..call.giving(I64, result) });
        if self.cfg[self.block].end == self.node {
            let [success, exception] = self.two_successors();
            let condition = is_value(result, Value::EXCEPTION);
            self.ir.push(Op::Branch { condition, if_true: exception, if_false: success });
        } else {
            return_if_exception(&mut self.ir, result);
        }
        self.ir.close_sequence();
    }

    pub(super) fn lower_call(&mut self, constructs: bool) {
        let graph = self.graph;
        let mut inputs = graph.inputs(self.node);
        let mut next_input = || inputs.next().expect("a call has its callee");
        let new_target = if constructs { self.operand(next_input()) } else { boxed(Value::UNDEFINED) };
        let callee = next_input();
        // Only a closure can have optimized code, which looks for these in registers.
        let in_registers = if graph.ty(callee).may_be(Types::CLOSURE) { ARRAY_WORDS } else { 0 };
        let callee = self.operand(callee);
        let passed = graph.inputs(self.node).skip(usize::from(constructs) + 1).map(|input| self.operand(input));
        let first_words: SmallVec<[Operand; ARRAY_WORDS]> =
            passed.chain(std::iter::repeat(boxed(Value::UNDEFINED))).take(in_registers).collect();
        let argument_count = inputs.len() as i32 - 1;
        self.pass_in_memory(1, inputs);
        let site = self.call_site();
        let argv = self.outgoing(0);
        self.ir.open_sequence();
        let callee = match callee {
            Operand::Register(register) => register,
            constant => {
                self.ir.mov(I64, Register::SCRATCH, constant);
                Register::SCRATCH
            }
        };
        self.ir.store(I64, Register::FRAME.at(argv), callee);
        site.record_index(&mut self.ir);
        let arguments = [
            Argument::word(Register::CONTEXT),
            Argument::FrameAddress(argv),
            Argument::int32(argument_count),
            Argument::word(new_target),
            Argument::word(Register::FRAME),
        ];
        self.finish_with_call(Call::new(
            Convention::Managed,
            Callee::Indirect(callee, layout::FUNCTION_ENTRY),
            arguments.into_iter().chain(first_words.into_iter().map(Argument::word)),
        ));
    }

    pub(super) fn lower_slow_path(&mut self, path: SlowPath) {
        let graph = self.graph;
        let origin = graph.origin(self.node);
        self.pass_in_memory(0, graph.inputs(self.node));
        let site = self.call_site();
        let arguments = [
            Argument::word(Register::CONTEXT),
            Argument::word(Operand::bits(graph.unit(origin.unit).template)),
            Argument::int32(origin.pc as i32),
            Argument::FrameAddress(self.outgoing(0)),
            Argument::int32(graph.input_count(self.node) as i32),
        ];
        self.ir.open_sequence();
        site.record_and_link(&mut self.ir);
        self.finish_with_call(Call::new(Convention::System, Callee::Direct(path.address as u64), arguments));
    }

    pub(super) fn lower_helper(&mut self, helper: Helper) {
        let signature = helper.signature();
        let mut arguments = SmallVec::<[Argument; 6]>::new();
        let links_frame = matches!(signature.kind, HelperKind::Leaf | HelperKind::Runtime);
        if links_frame {
            arguments.push(Argument::word(Register::CONTEXT));
        }
        for (input, &rep) in self.graph.inputs(self.node).zip(signature.parameters) {
            let mut operand = self.operand(input);
            // A helper that has the engine may box its argument.
            if signature.kind != HelperKind::Math && self.may_be_impure(input) {
                let value = self.register(input);
                let pure = self.ir.register(F64);
                purify(&mut self.ir, pure, value);
                operand = pure.into();
            }
            arguments.push(Argument::Value(type_of_rep(rep), operand));
        }
        let convention = if signature.kind == HelperKind::Cold { Convention::Preserving } else { Convention::System };
        let mut call = Call::new(convention, Callee::Direct(helper.address() as u64), arguments);
        self.ir.open_sequence();
        if links_frame {
            self.call_site().record_and_link(&mut self.ir);
        } else if signature.kind == HelperKind::Cold {
            self.call_site().record(&mut self.ir);
        }
        if signature.kind == HelperKind::Runtime {
            return self.finish_with_call(call);
        }
        if signature.result != Rep::None {
            call = call.giving(type_of_rep(signature.result), self.result());
        }
        call.is_removable = helper.traits().contains(Traits::REMOVABLE);
        self.ir.call(call);
        self.ir.close_sequence();
    }
}
