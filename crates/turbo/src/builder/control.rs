//! Jumps, merges and exception edges.

use minijs_bytecode::Pc;

use super::{Builder, Environment};
use crate::graph::{Flow, Helper, Likely, MinusZero, NodeId, Operator, SwitchTable};

impl Builder<'_, '_, '_> {
    fn arrive(&mut self, target: Pc, flow: Flow) -> &mut Environment {
        let environment = Environment { flow, registers: self.registers.clone(), checkpoint: self.checkpoint };
        self.arrivals.entry(target).or_default().push_mut(environment)
    }

    pub(super) fn jump(&mut self, target: Pc) {
        let flow = std::mem::replace(&mut self.asm.flow, Flow::DEAD);
        self.arrive(target, flow);
    }

    /// Jumps if the condition is `when`.
    pub(super) fn jump_if(&mut self, condition: NodeId, when: bool, target: Pc) {
        if self.asm.flow.is_dead() {
            return;
        }
        match self.asm.as_boolean(condition) {
            Some(outcome) if outcome == when => self.jump(target),
            Some(_) => {}
            None => {
                let mut taken = self.asm.branch(condition, Likely::Either);
                if when {
                    std::mem::swap(&mut taken, &mut self.asm.flow);
                }
                self.arrive(target, taken);
            }
        }
    }

    pub(super) fn switch(&mut self, value: NodeId, table: &minijs_bytecode::SwitchTable) {
        let key = if self.asm.may_guess(self.origin()) {
            self.checkpoint();
            self.asm.check_int32(value, MinusZero::IsZero)
        } else {
            let no_case = self.asm.int32(table.first.wrapping_sub(1));
            self.asm.call_helper(Helper::Int32Or, &[value, no_case])
        };
        let mut targets: Vec<Pc> = table.targets.iter().copied().chain([self.pc + 1]).collect();
        targets.sort_unstable();
        targets.dedup();
        let cases = table.targets.iter().map(|target| targets.partition_point(|other| other < target) as u32).collect();
        let index = self.asm.switch_tables.len() as u32;
        self.asm.switch_tables.push(SwitchTable { first: table.first, cases });
        let Flow { effect, control } = std::mem::replace(&mut self.asm.flow, Flow::DEAD);
        let switch = self.asm.pinned(Operator::Switch(index), &[key], control);
        for (case, target) in (0..).zip(targets) {
            let control = self.asm.pinned(Operator::IfCase(case), &[], switch);
            self.arrive(target, Flow { effect, control });
        }
    }

    /// Runs `build`, and sends what its calls throw to the instruction's handler, or else to the caller's.
    pub(super) fn with_handler(&mut self, build: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let handler = self.bytecode.handler_at(self.pc);
        let can_throw = self.bytecode.instructions[self.pc as usize].can_throw();
        self.asm.throws = (can_throw && (handler.is_some() || self.outer_throws.is_some())).then(Vec::new);
        let value = build(self);
        self.checkpoint = NodeId::NONE;
        for thrown in self.asm.throws.take().into_iter().flatten() {
            match handler {
                Some(handler) => {
                    let exception = self.asm.add(Operator::Catch, &[], thrown);
                    let arrival = self.arrive(handler.target, Flow { effect: exception, ..thrown });
                    arrival.registers[handler.register.index()] = exception;
                }
                None => self.outer_throws.get_or_insert_default().push(thrown),
            }
        }
        value
    }

    pub(super) fn merge_arrivals(&mut self) {
        let Some(mut paths) = self.arrivals.remove(&self.pc) else { return };
        if !self.asm.flow.is_dead() {
            paths.push(Environment {
                flow: self.asm.flow,
                registers: std::mem::take(&mut self.registers),
                checkpoint: self.checkpoint,
            });
        }
        self.asm.merge(&paths.iter().map(|path| path.flow).collect::<Vec<_>>());
        let shares_checkpoint = paths.iter().all(|path| path.checkpoint == paths[0].checkpoint);
        self.checkpoint = if shares_checkpoint { paths[0].checkpoint } else { NodeId::NONE };
        if let [path] = &mut paths[..] {
            self.registers = std::mem::take(&mut path.registers);
            return;
        }
        self.registers = vec![NodeId::NONE; self.bytecode.register_count.into()];
        let mut values = Vec::with_capacity(paths.len());
        for register in self.liveness.live_in(self.pc).iter() {
            values.clear();
            values.extend(paths.iter().map(|path| path.registers[register.index()]));
            self.registers[register.index()] = self.asm.phi(&values);
        }
    }
}
