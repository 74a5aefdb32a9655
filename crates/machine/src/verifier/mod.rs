//! Checks the invariants of the IR: here those of blocks and of SSA form, and in the other files those of single
//! operations and of sequences.

mod operation;
mod sequence;

use crate::flow::Flow;
use crate::ir::*;

type Verdict = Result<(), String>;

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}

/// Gives the first fault, with its block and instruction.
pub fn verify(function: &Function) -> Result<(), String> {
    ensure(!function.blocks.is_empty(), || "there is no block".into())?;
    for id in function.block_ids() {
        verify_edges(function, id).map_err(|fault| format!("{id}: {fault}"))?;
    }
    let flow = Flow::new(function);
    let mut verifier = Verifier {
        function,
        flow: &flow,
        is_defined: vec![false; function.register_count()],
        is_exit_taken: vec![false; function.exits.len()],
    };
    for id in function.block_ids() {
        verifier.block(id).map_err(|fault| format!("{id}: {fault}"))?;
    }
    function.attachments.iter().try_for_each(verify)
}

fn verify_edges(function: &Function, id: BlockId) -> Verdict {
    let block = function.block(id);
    ensure(!block.instructions.is_empty(), || "it is empty".into())?;
    match block.predecessors.first() {
        None => ensure(id == BlockId(0) && block.parameters.is_empty(), || "it has no predecessor".into())?,
        Some(&first) => ensure(first < id, || "it comes before all its predecessors".into())?,
    }
    for &successor in &block.successors {
        let target = function.block(successor);
        let is_critical =
            block.successors.len() > 1 && (target.predecessors.len() > 1 || !target.parameters.is_empty());
        ensure(!is_critical || function.is_draft, || format!("its edge to {successor} needs a block of its own"))?;
        // An `I32` may stand for the `I64` that it extends to.
        let held = |&each: &Register| Some(function.type_of(each)).filter(|ty| ty.is_float());
        let types = |registers: &[Register]| registers.iter().map(held).collect::<Vec<_>>();
        let is_match = types(&block.arguments) == types(&target.parameters);
        ensure(is_match, || format!("its arguments do not match the parameters of {successor}"))?;
    }
    Ok(())
}

struct Verifier<'a> {
    function: &'a Function,
    flow: &'a Flow,
    /// Whether the walk has passed each register's definition.
    is_defined: Vec<bool>,
    is_exit_taken: Vec<bool>,
}

impl Verifier<'_> {
    fn block(&mut self, id: BlockId) -> Verdict {
        let block = self.function.block(id);
        if let Some(header) = self.flow.loop_header(id).filter(|_| !self.function.has_loose_loops) {
            let stays = block.successors.iter().any(|&successor| self.flow.loop_contains(header, successor));
            ensure(stays && self.flow.dominates(header, id), || format!("it is no part of the loop of {header}"))?;
        }
        for &parameter in &block.parameters {
            self.define(parameter, id)?;
        }
        for index in block.instructions.clone() {
            self.instruction(id, index)
                .map_err(|fault| format!("{fault}, in `{}`", self.function.instruction_lines(id, index).join(" ")))?;
        }
        block.arguments.iter().try_for_each(|&argument| self.check_use(argument, id))
    }

    fn define(&mut self, register: Register, block: BlockId) -> Verdict {
        let was_defined = std::mem::replace(&mut self.is_defined[register.index()], true);
        ensure(!was_defined, || format!("{register} is defined twice"))?;
        let made_in = self.function.registers[register.index()].block;
        ensure(made_in == block, || format!("{register} was made for {made_in}"))
    }

    fn check_use(&self, register: Register, block: BlockId) -> Verdict {
        let definition = self.function.registers[register.index()].block;
        ensure(!self.function.is_draft || definition == block, || format!("{register} outlives its block"))?;
        let is_available = self.is_defined[register.index()] && self.flow.dominates(definition, block);
        ensure(is_available, || format!("{register} is not defined on every path here"))
    }

    fn instruction(&mut self, block: BlockId, index: usize) -> Verdict {
        let function = self.function;
        let instruction = &function.instructions[index];
        let ops = function.ops(instruction);
        let mut results: Vec<Register> = ops.iter().filter_map(Op::result).filter(|each| each.is_virtual()).collect();
        results.sort_unstable();
        results.dedup();
        let mut inputs = Vec::new();
        for op in ops {
            operation::verify(function, op)?;
            ensure(ops.len() == 1 || !op.stands_alone(), || format!("`{op}` cannot be part of a sequence"))?;
            ensure(index == 0 || !matches!(op, Op::Parameter { .. }), || "parameters are read first of all".into())?;
            op.for_each_input(|input| inputs.push(input));
        }
        inputs.retain(|input| input.is_virtual() && !results.contains(input));
        if let Some(exit) = instruction.exit {
            let was_taken = std::mem::replace(&mut self.is_exit_taken[exit.index()], true);
            ensure(!was_taken, || "its exit belongs to another instruction".into())?;
            inputs.extend(function.state_at(exit));
        }
        inputs.into_iter().try_for_each(|input| self.check_use(input, block))?;
        let ends_block = index + 1 == function.block(block).instructions.end;
        let successors = if ends_block { Some(&function.block(block).successors[..]) } else { None };
        sequence::verify(function, instruction, &results, successors)?;
        results.into_iter().try_for_each(|result| self.define(result, block))
    }
}
