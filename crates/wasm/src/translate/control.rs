//! Blocks, loops and branches. No block of the draft is made unless some path leads to it.

use minijs_machine::Type::I32;
use minijs_machine::{Address, BlockId, Condition, Operand, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wasmparser::{BlockType, BrTable, Catch, Operator};

use super::{Translator, Unhandled};
use crate::module::valid;
use crate::runtime::Trap;
use crate::types::ValType;

type Types = SmallVec<[Type; 2]>;

pub enum Kind {
    Block,
    Loop,
    /// Until its `else`, with the block that the other path has reached.
    If(BlockId),
    /// The part in which exceptions are caught. The older form has no clauses here, but after that part.
    Try {
        landing: BlockId,
        is_reached: bool,
        clauses: Vec<Catch>,
    },
    /// A clause of the older form. `next` is where an exception goes that no clause so far has taken, if any can.
    Catch {
        exception: Address,
        next: Option<BlockId>,
    },
}

pub struct Frame {
    pub kind: Kind,
    /// That of the operand stack, without the parameters.
    pub height: usize,
    parameters: Types,
    results: Types,
    label: BlockId,
    is_label_reached: bool,
    /// The index of the innermost frame around this one that is catching.
    pub outer_try: Option<usize>,
}

impl Frame {
    /// How many values a branch to it passes.
    fn arity(&self) -> usize {
        if matches!(self.kind, Kind::Loop) { self.parameters.len() } else { self.results.len() }
    }
}

fn machine_types(types: &[ValType]) -> Types {
    types.iter().map(|ty| ty.machine()).collect()
}

impl Translator<'_> {
    pub(super) fn open_function(&mut self) {
        self.open_with(Kind::Block, Types::new(), machine_types(&self.signature.results));
    }

    fn block_types(&self, ty: BlockType) -> (Types, Types) {
        match ty {
            BlockType::Empty => Default::default(),
            BlockType::Type(result) => (Types::new(), machine_types(&[self.module.types.value(result)])),
            BlockType::FuncType(index) => {
                let signature = self.module.types.get(index).signature();
                (machine_types(&signature.parameters), machine_types(&signature.results))
            }
        }
    }

    pub(super) fn open(&mut self, kind: Kind, ty: BlockType) {
        let (parameters, results) = self.block_types(ty);
        self.open_with(kind, parameters, results);
    }

    fn open_with(&mut self, kind: Kind, parameters: Types, results: Types) {
        let height = self.height() - parameters.len();
        let outer_try = self.frames.len().checked_sub(1).and_then(|innermost| self.try_around(innermost));
        let label = self.draft.ir.name_block();
        self.frames.push(Frame { kind, height, parameters, results, label, is_label_reached: false, outer_try });
    }

    pub(super) fn frame_index(&self, depth: u32) -> usize {
        self.frames.len() - 1 - depth as usize
    }

    pub(super) fn innermost(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the function's own frame is open")
    }

    /// Goes on in a block that something has jumped to.
    pub(super) fn start(&mut self, block: BlockId) {
        self.draft.ir.start_named_block(block);
        self.forget_locals();
        self.dead_depth = None;
    }

    /// Says that the block has been ended, and that no path leads on.
    pub(super) fn stop(&mut self) {
        self.dead_depth = Some(0);
    }

    pub(super) fn skip(&mut self, operator: Operator, depth: u32) {
        use Operator::*;
        match operator {
            Block { .. } | Loop { .. } | If { .. } | Try { .. } | TryTable { .. } => self.dead_depth = Some(depth + 1),
            End | Delegate { .. } if depth > 0 => self.dead_depth = Some(depth - 1),
            End | Delegate { .. } | Else | Catch { .. } | CatchAll if depth == 0 => self.operator(operator),
            _ => {}
        }
    }

    fn label(&mut self, frame: usize) -> BlockId {
        self.frames[frame].is_label_reached = true;
        self.frames[frame].label
    }

    /// Ends the block with a jump to a frame's label. The stack stays as it is.
    pub(super) fn jump(&mut self, frame: usize) {
        let (arity, height) = (self.frames[frame].arity(), self.frames[frame].height);
        self.spill_below(height);
        self.pass_results(arity, height);
        let label = self.label(frame);
        self.draft.go_to(label);
    }

    /// Whether a jump to a frame, with the stack spilled, has to move values.
    fn needs_moves(&self, frame: usize) -> bool {
        let frame = &self.frames[frame];
        frame.arity() > 0 && frame.height + frame.arity() != self.height()
    }

    pub(super) fn jump_if(&mut self, condition: Condition, depth: u32) {
        let frame = self.frame_index(depth);
        if condition.answer() == Some(false) {
            return;
        }
        self.spill(self.frames[frame].arity());
        let next = self.draft.ir.name_block();
        if self.needs_moves(frame) {
            self.draft.leave_if(!condition, next);
            self.jump(frame);
        } else {
            let label = self.label(frame);
            self.draft.branch(condition, label, next);
        }
        self.start(next);
    }

    fn jump_through_table(&mut self, table: &BrTable) {
        let depths: Vec<u32> = table.targets().map(valid).collect();
        let index = match self.pop() {
            Operand::Constant(index) => {
                return self.jump(self.frame_index(*depths.get(index as u32 as usize).unwrap_or(&table.default())));
            }
            index => self.draft.ir.in_register(I32, index),
        };
        self.spill(self.frames[self.frame_index(table.default())].arity());
        let mut known = FxHashMap::default();
        let mut successors = Vec::new();
        let mut block_for = |depth| {
            *known.entry(depth).or_insert_with(|| {
                let frame = self.frame_index(depth);
                let block = if self.needs_moves(frame) { self.draft.ir.name_block() } else { self.label(frame) };
                successors.push((block, frame));
                block
            })
        };
        let targets = depths.into_iter().map(&mut block_for).collect();
        let default = block_for(table.default());
        if let [(only, _)] = *successors {
            self.draft.go_to(only);
        } else {
            self.draft.ir.switch(index, 0, targets, default);
            self.draft.ir.end_block(successors.iter().map(|&(block, _)| block));
        }
        for (block, frame) in successors {
            if self.needs_moves(frame) {
                self.start(block);
                self.jump(frame);
            }
        }
    }

    /// Ends one of the innermost frame's paths, if it is still alive, and empties its part of the stack.
    pub(super) fn finish_path(&mut self) {
        if self.dead_depth.is_none() {
            self.jump(self.frames.len() - 1);
            self.stop();
        }
        let height = self.innermost().height;
        self.truncate(height);
    }

    fn start_else(&mut self, otherwise: BlockId) {
        self.finish_path();
        self.innermost().kind = Kind::Block;
        self.start(otherwise);
        let parameters = self.innermost().parameters.clone();
        self.push_spilled(&parameters);
    }

    pub(super) fn close(&mut self) {
        match self.innermost().kind {
            Kind::If(otherwise) => self.start_else(otherwise),
            Kind::Try { .. } | Kind::Catch { .. } => self.finish_try(),
            Kind::Block | Kind::Loop => {}
        }
        let frame = self.innermost();
        let is_merge = frame.is_label_reached && !matches!(frame.kind, Kind::Loop);
        if is_merge || self.dead_depth.is_some() {
            if self.dead_depth.is_none() && self.frames.len() == 1 {
                self.leave_function();
            }
            self.finish_path();
        }
        let frame = self.frames.pop().expect("an `end` has a frame");
        if is_merge {
            self.start(frame.label);
            self.push_spilled(&frame.results);
        }
        if self.frames.is_empty() && self.dead_depth.is_none() {
            self.leave_function();
        }
    }

    fn leave_function(&mut self) {
        let values = self.pop_many(self.signature.results.len());
        self.draft.return_values(&self.signature.results, &values);
        self.stop();
    }

    fn open_if(&mut self, ty: BlockType) {
        let condition = self.pop_condition();
        let (parameters, results) = self.block_types(ty);
        self.spill(parameters.len());
        let otherwise = self.draft.ir.name_block();
        self.draft.leave_if(!condition, otherwise);
        self.open_with(Kind::If(otherwise), parameters, results);
    }

    fn open_loop(&mut self, ty: BlockType) {
        let (parameters, results) = self.block_types(ty);
        self.spill(parameters.len());
        self.before_loop();
        self.open_with(Kind::Loop, parameters, results);
        let header = self.innermost().label;
        self.draft.go_to(header);
        self.start(header);
        self.at_loop_header();
    }

    #[inline]
    pub(super) fn control_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        match operator {
            Operator::Nop => {}
            Operator::Block { blockty } => self.open(Kind::Block, blockty),
            Operator::Loop { blockty } => self.open_loop(blockty),
            Operator::If { blockty } => self.open_if(blockty),
            Operator::Else => {
                let Kind::If(otherwise) = self.innermost().kind else { unreachable!("an `else` follows an `if`") };
                self.start_else(otherwise);
            }
            Operator::End => self.close(),
            Operator::Br { relative_depth } => {
                self.jump(self.frame_index(relative_depth));
                self.stop();
            }
            Operator::BrIf { relative_depth } => {
                let condition = self.pop_condition();
                self.jump_if(condition, relative_depth);
            }
            Operator::BrTable { ref targets } => {
                self.jump_through_table(targets);
                self.stop();
            }
            Operator::Return => self.leave_function(),
            Operator::Unreachable => {
                self.draft.ir.mark_cold();
                self.draft.trap(Trap::Unreachable);
                self.stop();
            }
            _ => return Some(operator),
        }
        None
    }
}
