//! The loops that pass over text, sixteen bytes at a time where they can: the search for a start, and runs.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::emitter::{ENTRY_SIZE, Emitter, FIRST_VALUE, SECOND_VALUE};
use crate::ast::UNBOUNDED;
use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::input::{Encoding, FIRST_ASTRAL, FIRST_LEAD, LAST_TRAIL};
use crate::outlook::Outlook;
use crate::program::{Instruction, Run};

/// The most ranges that a vector is compared with.
const MAX_VECTOR_RANGES: usize = 6;
/// A set that is more common than this turns up too soon for vectors to pay.
const MAX_VECTOR_FREQUENCY: u32 = 24;

/// A rough measure of how often text has a member of `set`.
fn frequency(set: &CharSet) -> u32 {
    let weight = |unit: u8| match unit {
        b' ' => 12,
        b'a' | b'e' | b'i' | b'n' | b'o' | b'r' | b's' | b't' => 5,
        b'a'..=b'z' => 2,
        _ => 1,
    };
    (b' '..=b'~').filter(|&unit| set.contains(unit.into())).map(weight).sum()
}

fn suits_vectors(set: &CharSet) -> bool {
    set.ranges().len() <= MAX_VECTOR_RANGES && frequency(set) <= MAX_VECTOR_FREQUENCY
}

impl Emitter<'_> {
    /// Finds each start that is worth an attempt, and falls into the code of the first instruction.
    pub fn search_loop(&mut self) {
        let exits = self.exits;
        let begin = self.label();
        emit!(self; jmp =>begin; =>exits.attempt_failed);
        if self.program.anchored {
            return emit!(self; jmp =>exits.no_match; =>begin);
        }
        self.poll();
        if self.program.instructions.iter().any(|first| matches!(first, Instruction::Run(Run { leads: true, .. }))) {
            // The attempt may have failed before it came to the run.
            emit!(self; cmp attempt, covered; cmovb attempt, covered);
            let resume = self.label();
            emit!(self; lea position, [attempt + 1]; jmp =>resume; =>begin; xor covered, covered; =>resume);
        } else {
            emit!(self; lea position, [attempt + 1]; =>begin);
        }
        let found = self.label();
        if self.program.tries_start {
            emit!(self; test position, position; jz =>found);
        }
        if self.program.prefix.is_empty() {
            self.find_first();
        } else {
            self.find_prefix();
        }
        emit!(self; =>found; mov attempt, position);
    }

    /// The search for a pattern that may match at the end of the input.
    fn find_first(&mut self) {
        let (again, test, found) = (self.label(), self.label(), self.label());
        emit!(self; cmp position, length; ja =>self.exits.no_match);
        if self.program.first != Outlook::anything(self.encoding) {
            emit!(self; jmp =>test; =>again; inc position; =>test; cmp position, length; je =>found);
            self.load_unit(0);
            self.branch_on_outlook(self.program.first, false, again);
            emit!(self; =>found);
        }
    }

    /// Looks for the two rarest units of the prefix together.
    fn find_prefix(&mut self) {
        let prefix = &self.program.prefix;
        let mut rarest: Vec<_> = (0..).zip(prefix).map(|(offset, outlook)| (offset, outlook.units())).collect();
        rarest.sort_by_cached_key(|(_, units)| (!suits_vectors(units), frequency(units)));
        rarest.truncate(2);
        let (again, test, found) = (self.label(), self.label(), self.label());
        let last_offset = prefix.len() as i32 - 1;

        let vectors: Vec<_> = rarest.iter().filter(|(_, units)| suits_vectors(units)).cloned().collect();
        if !vectors.is_empty() {
            self.skip_vectors(&vectors, last_offset, test);
            emit!(self; jmp =>found);
        } else {
            emit!(self; jmp =>test);
        }
        emit!(self
            ; =>again
            ; inc position
            ; =>test
            ; lea rax, [position + last_offset]
            ; cmp rax, length
            ; jae =>self.exits.no_match
        );
        for (offset, _) in rarest {
            self.load_unit(offset);
            self.branch_on_outlook(prefix[offset as usize], false, again);
        }
        emit!(self; =>found);
    }

    /// Moves on to the first position where, at each offset, there is one of its units. Leaves for `near_end` where a
    /// vector at `last_offset` would pass the end of the text.
    fn skip_vectors(&mut self, wanted: &[(i32, CharSet)], last_offset: i32, near_end: DynamicLabel) {
        let lanes = 16 / self.unit_size();
        let again = self.label();
        emit!(self
            ; sub position, BYTE lanes as i8
            ; =>again
            ; add position, BYTE lanes as i8
            ; lea rax, [position + last_offset + lanes]
            ; cmp rax, length
            ; ja =>near_end
        );
        for (index, (offset, units)) in wanted.iter().enumerate() {
            self.compare_vector(*offset, units);
            if index == 0 { emit!(self; pmovmskb eax, xmm1) } else { emit!(self; pmovmskb ecx, xmm1; and eax, ecx) }
        }
        emit!(self; test eax, eax; jz =>again; bsf eax, eax);
        if self.encoding == Encoding::Utf16 {
            emit!(self; shr eax, 1);
        }
        emit!(self; add position, rax);
    }

    /// Sets each lane of `xmm1` whose unit, counting from `offset` units after the position, is one of `units`.
    fn compare_vector(&mut self, offset: i32, units: &CharSet) {
        let narrow = self.encoding == Encoding::Latin1;
        if narrow {
            emit!(self; movdqu xmm0, [text + position + offset]);
        } else {
            emit!(self; movdqu xmm0, [text + position * 2 + 2 * offset]);
        }
        emit!(self; pxor xmm1, xmm1);
        for &(first, last) in units.ranges() {
            emit!(self; movdqa xmm2, xmm0);
            let mut expected = self.vector(first);
            if first != last {
                // Only a unit in the range leaves zero after a wrapping and then a saturating subtraction.
                let span = self.vector(last - first);
                if narrow {
                    emit!(self; psubb xmm2, [constants + expected]; psubusb xmm2, [constants + span]);
                } else {
                    emit!(self; psubw xmm2, [constants + expected]; psubusw xmm2, [constants + span]);
                }
                expected = self.vector(0);
            }
            if narrow {
                emit!(self; pcmpeqb xmm2, [constants + expected]);
            } else {
                emit!(self; pcmpeqw xmm2, [constants + expected]);
            }
            emit!(self; por xmm1, xmm2);
        }
    }

    pub fn run(&mut self, run: &Run, index: usize) {
        let set = &self.program.classes[run.class as usize].set;
        let others = set.complement();
        let retreats = run.retreat_to != Outlook::NOTHING;
        if run.min > 0 || retreats {
            emit!(self; lea shortest, [position + run.min as i32]);
        }
        // If the class takes every pair and every lone half, there is no need to tell them apart.
        if run.code_points
            && (others.overlaps(FIRST_LEAD, LAST_TRAIL) || others.overlaps(FIRST_ASTRAL, LAST_CODE_POINT))
        {
            self.take_code_points(run);
        } else {
            self.take_units(run, others.intersection(&self.all_units()));
        }
        if run.leads {
            emit!(self; mov covered, position);
        }
        if run.min > 0 {
            emit!(self; cmp position, shortest; jb =>self.failure(index));
        }
        if retreats {
            self.push_entry(index);
            emit!(self; mov [BYTE top + FIRST_VALUE], r14d; mov [BYTE top + SECOND_VALUE], edx);
        }
    }

    fn take_units(&mut self, run: &Run, stoppers: CharSet) {
        let (again, test, done) = (self.label(), self.label(), self.label());
        if run.max != UNBOUNDED {
            emit!(self; lea beyond, [position + run.max as i32]; cmp beyond, length; cmova beyond, length; jmp =>test);
        } else if stoppers.ranges().is_empty() {
            return emit!(self; mov position, length);
        } else if suits_vectors(&stoppers) {
            self.skip_vectors(&[(0, stoppers)], 0, test);
            emit!(self; jmp =>done);
        } else {
            emit!(self; jmp =>test);
        }
        emit!(self; =>again; inc position; =>test);
        if run.max == UNBOUNDED {
            emit!(self; cmp position, length)
        } else {
            emit!(self; cmp position, beyond)
        }
        emit!(self; jae =>done);
        self.load_unit(0);
        self.branch_on_unit(run.class, true, again);
        emit!(self; =>done);
    }

    fn take_code_points(&mut self, run: &Run) {
        let (again, done) = (self.label(), self.label());
        emit!(self; =>again);
        self.code_point(run.class, done);
        emit!(self; jmp =>again; =>done);
    }

    /// Resumes at the entry of a run, by ending it at the next place that is worth trying.
    pub fn shorten_run(&mut self, run: &Run, index: usize) {
        let (again, spent) = (self.label(), self.label());
        self.poll();
        emit!(self
            ; mov r14d, [BYTE top + FIRST_VALUE]
            ; mov edx, [BYTE top + SECOND_VALUE]
            ; =>again
            ; cmp position, shortest
            ; jbe =>spent
            ; dec position
        );
        self.load_unit(0);
        self.branch_on_outlook(run.retreat_to, false, again);
        if run.code_points {
            self.branch_inside_pair(again);
        }
        emit!(self
            ; mov [BYTE top + SECOND_VALUE], edx
            ; jmp =>self.starts[index + 1]
            ; =>spent
            ; sub top, BYTE ENTRY_SIZE
            ; jmp =>self.failure(index)
        );
    }
}
