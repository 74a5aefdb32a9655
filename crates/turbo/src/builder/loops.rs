//! Opens and closes loops, and decides which to peel, which factors to take as constants, and where OSR code ends.

use minijs_bytecode::{Pc, Reg};

use super::Builder;
use crate::graph::{Flow, NodeId, Operator, Origin, Reason, Relation, Rep};
use crate::options::{Request, Specialization, Start};

/// The most instructions in a loop whose first turn is built apart.
const MAX_PEELED: Pc = 120;

/// A loop whose back edge is still to come.
pub struct OpenLoop {
    header: Pc,
    flow: Flow,
    phis: Vec<(Reg, NodeId)>,
}

impl Builder<'_, '_, '_> {
    pub(super) fn open_loop_if_header(&mut self) {
        let Some(index) = self.loops.with_header(self.pc) else { return };
        if self.peeled.take() != Some(self.pc) && self.is_worth_peeling(index) {
            self.peeled = Some(self.pc);
            return;
        }
        // Checks that move out of the loop resume here.
        self.checkpoint();
        self.assume_steady_factors();
        self.checkpoint = NodeId::NONE;
        let info = &self.loops.loops()[index];
        let Flow { effect, control } = self.asm.flow;
        let control = self.asm.pure(Operator::Loop, &[control, NodeId::DEAD]);
        self.asm.set_origin(control, Origin { unit: self.unit, pc: info.back_edge });
        self.asm.flow =
            Flow { effect: self.asm.pinned(Operator::EffectPhi, &[effect, NodeId::DEAD], control), control };
        let mut phis = Vec::new();
        for register in self.liveness.live_in(self.pc).iter().filter(|&register| info.assigned.contains(register)) {
            let value = &mut self.registers[register.index()];
            *value = self.asm.pinned(Operator::Phi(Rep::Tagged), &[*value, NodeId::DEAD], control);
            phis.push((register, *value));
        }
        self.open_loops.push(OpenLoop { header: self.pc, flow: self.asm.flow, phis });
    }

    /// Checks that what the loop multiplies and divides by is what it has always been, so that it is a constant from here on.
    fn assume_steady_factors(&mut self) {
        let is_for_every_call = self.inlined.is_none() && matches!(self.asm.request.start, Start::Call);
        if !is_for_every_call || !self.asm.may_depend() || self.feedback.deoptimizations(self.pc) > 0 {
            return;
        }
        let (template, header) = (self.feedback.template, self.pc);
        for factor in template.tier.factors.borrow().iter().filter(|it| it.header == header && it.is_confirmed) {
            if let Some(number) = factor.number
                && self.liveness.live_in(header).contains(factor.register)
            {
                let (actual, usual) =
                    (self.asm.check_number(self.get(factor.register), false), self.asm.number(number));
                let is_usual = self.asm.binary(Operator::Float64Compare(Relation::Equal), actual, usual);
                self.asm.check(is_usual, Reason::WrongValue);
                self.registers[factor.register.index()] = usual;
            }
        }
    }

    /// Where checks have failed that were moved before a loop, its first turn makes them instead, and only if it gets to
    /// them. Load elimination then removes them from the other turns.
    fn is_worth_peeling(&self, index: usize) -> bool {
        let back_edge = self.loops.loops()[index].back_edge;
        back_edge - self.pc <= MAX_PEELED
            && self.asm.may_depend()
            && !self.asm.may_guess(Origin { unit: self.unit, pc: back_edge })
            && (self.pc + 1..back_edge).all(|pc| self.loops.with_header(pc).is_none())
    }

    /// Whether this loop, which is around the OSR entry, replaces an object that the code has as a constant. The code would
    /// keep that alive for as long as the loop runs, so it ends here, and the loop gets code that starts at its own header.
    fn outlives_folded_object(&self, header: Pc) -> bool {
        let Request { start: Start::Loop(entry), specialization: Specialization::Frame(_, registers), .. } =
            self.asm.request
        else {
            return false;
        };
        let assigned = &self.loops.loops()[self.loops.with_header(header).expect("it has a back edge")].assigned;
        let is_replaced = |register: Reg| assigned.contains(register) && registers[register.index()].is_object();
        self.asm.options.may_end_at_outer_loops
            && self.inlined.is_none()
            && (header + 1..self.pc).contains(&entry)
            && self.liveness.live_in(entry).iter().any(is_replaced)
    }

    /// Builds a back edge, and gives the instruction to go on with.
    pub(super) fn close_loop(&mut self, header: Pc) -> Pc {
        let open = self.open_loops.pop_if(|open| open.header == header);
        if self.asm.flow.is_dead() {
            return self.pc + 1;
        }
        let Some(open) = open else {
            if !self.outlives_folded_object(header) {
                return header;
            }

            self.checkpoint();
            self.asm.deoptimize(Reason::OuterLoop);
            return self.pc + 1;
        };
        self.asm.emit(Operator::Poll, &[]);
        let flow = std::mem::replace(&mut self.asm.flow, Flow::DEAD);
        self.asm.set_input(open.flow.control, 1, flow.control);
        self.asm.set_input(open.flow.effect, 1, flow.effect);
        for (register, phi) in open.phis {
            let value = self.get(register);
            self.asm.set_input(phi, 1, value);
        }
        self.pc + 1
    }
}
