//! Labels, jumps, padding and the constant pool: all that depends on where things end up.
//!
//! Instructions are first encoded into a draft that has none of those, only a list of the places where they belong.
//! [`Assembler::finish`] finds the jumps that can be short, and has dynasm join the draft's pieces with them.

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

use super::{Assembler, Cond, NEAR_CALL_SIZE};

/// The size and alignment of a vector in the pool.
const VECTOR_SIZE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

/// What belongs between two bytes of the draft.
#[derive(Clone, Copy)]
pub(super) enum Link {
    Bind(Label),
    /// As `Bind`, for a label that nothing jumps to.
    Mark(Label),
    Jump(Label),
    JumpIf(Cond, Label),
    Call(Label),
    /// `lea r11, [label]`.
    AddressInScratch(Label),
    /// 32 bits that hold the distance between two labels, which are both bound earlier.
    Distance {
        from: Label,
        to: Label,
    },
    Align(u8),
    StartPatchable,
    EndPatchable,
    /// The draft's next 32 bits are to hold the distance to this word of the pool, from the end of their instruction,
    /// which is `trailing` bytes after them.
    PoolWord {
        word: u32,
        trailing: u8,
    },
    PoolVector {
        index: u32,
        trailing: u8,
    },
}

/// Machine code, followed by its pool.
pub struct Linked {
    pub code: Vec<u8>,
    offsets: Vec<u32>,
}

impl Linked {
    pub fn offset_of(&self, label: Label) -> usize {
        self.offsets[label.0 as usize] as usize
    }
}

impl Assembler {
    #[inline]
    pub(super) fn link(&mut self, link: Link) {
        self.links.push((self.ops.offset().0 as u32, link));
    }

    pub fn label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.link(Link::Bind(label));
    }

    /// A label by which to find the offset of this point afterwards. Nothing may jump to it.
    pub fn mark(&mut self) -> Label {
        let label = self.label();
        self.link(Link::Mark(label));
        label
    }

    pub fn jump(&mut self, target: Label) {
        self.link(Link::Jump(target));
    }

    pub fn jump_if(&mut self, cond: Cond, target: Label) {
        self.link(Link::JumpIf(cond, target));
    }

    pub fn call_label(&mut self, target: Label) {
        self.link(Link::Call(target));
    }

    pub fn address_in_scratch(&mut self, label: Label) {
        self.link(Link::AddressInScratch(label));
    }

    /// Adds 32 bits of data: the distance between two labels that are already bound.
    pub fn distance(&mut self, from: Label, to: Label) {
        self.link(Link::Distance { from, to });
    }

    pub fn align(&mut self, alignment: u8) {
        self.link(Link::Align(alignment));
    }

    /// Says that the next bytes may be overwritten with a near call or jump, so that no label may be among them.
    pub fn start_patchable(&mut self) {
        self.link(Link::StartPatchable);
    }

    /// Pads to the end of the bytes that a patch may overwrite.
    pub fn end_patchable(&mut self) {
        self.link(Link::EndPatchable);
    }

    /// Where each link starts and each label is, if every jump and all padding is as long as it can be. No distance
    /// is greater than that in the end.
    fn longest_layout(&self) -> (Vec<u32>, Vec<u32>) {
        let mut starts = Vec::with_capacity(self.links.len());
        let mut labels = vec![0; self.label_count as usize];
        let mut growth = 0;
        let mut patchable_end: u32 = 0;
        for &(in_draft, link) in &self.links {
            if matches!(link, Link::Bind(_) | Link::EndPatchable) {
                growth += patchable_end.saturating_sub(in_draft + growth);
            }
            let start = in_draft + growth;
            starts.push(start);
            match link {
                Link::Bind(label) | Link::Mark(label) => labels[label.0 as usize] = start,
                Link::Jump(_) | Link::Call(_) => growth += NEAR_CALL_SIZE as u32,
                Link::JumpIf(..) => growth += 6,
                Link::AddressInScratch(_) => growth += 7,
                Link::Distance { .. } => growth += 4,
                Link::Align(alignment) => growth += u32::from(alignment) - 1,
                Link::StartPatchable => patchable_end = start + NEAR_CALL_SIZE as u32,
                Link::EndPatchable | Link::PoolWord { .. } | Link::PoolVector { .. } => {}
            }
        }
        (starts, labels)
    }

    pub fn finish(self) -> Linked {
        let (longest_starts, longest_labels) = self.longest_layout();
        let draft = self.ops.finalize().expect("the draft has no label");
        let size = draft.len() + 4 * self.links.len();
        let mut ops = VecAssembler::new_with_capacity(0, size, 0, 0, longest_labels.len(), 0, self.links.len());
        let labels: Vec<DynamicLabel> = longest_labels.iter().map(|_| ops.new_dynamic_label()).collect();
        let mut offsets = vec![0; labels.len()];
        let first_word = VECTOR_SIZE * self.vector_pool.len();
        let mut pool_uses = Vec::new();
        let mut copied = 0;
        let mut patchable_end: usize = 0;
        for (&(in_draft, link), longest_start) in self.links.iter().zip(longest_starts) {
            ops.extend(&draft[copied..in_draft as usize]);
            copied = in_draft as usize;
            if matches!(link, Link::Bind(_) | Link::EndPatchable) {
                let length = patchable_end.saturating_sub(ops.offset().0);
                pad(&mut ops, length);
            }
            let here = ops.offset().0;
            let is_near = |target: Label| {
                i8::try_from(i64::from(longest_labels[target.0 as usize]) - i64::from(longest_start + 2)).is_ok()
            };
            let dynamic = |label: Label| labels[label.0 as usize];
            match link {
                Link::Bind(label) => {
                    ops.dynamic_label(dynamic(label));
                    offsets[label.0 as usize] = here as u32;
                }
                Link::Mark(label) => offsets[label.0 as usize] = here as u32,
                Link::Jump(target) if is_near(target) => dynasm!(ops; .arch x64; jmp BYTE =>dynamic(target)),
                Link::Jump(target) => dynasm!(ops; .arch x64; jmp =>dynamic(target)),
                Link::JumpIf(cond, target) => jump_if(&mut ops, cond, is_near(target), dynamic(target)),
                Link::Call(target) => dynasm!(ops; .arch x64; call =>dynamic(target)),
                Link::AddressInScratch(label) => dynasm!(ops; .arch x64; lea r11, [=>dynamic(label)]),
                Link::Distance { from, to } => {
                    ops.push_u32(offsets[to.0 as usize].wrapping_sub(offsets[from.0 as usize]))
                }
                Link::Align(alignment) => pad(&mut ops, here.wrapping_neg() % usize::from(alignment)),
                Link::StartPatchable => patchable_end = here + NEAR_CALL_SIZE,
                Link::EndPatchable => {}
                Link::PoolWord { word, trailing } => pool_uses.push((here, first_word + word as usize * 8, trailing)),
                Link::PoolVector { index, trailing } => pool_uses.push((here, index as usize * VECTOR_SIZE, trailing)),
            }
        }
        ops.extend(&draft[copied..]);
        let mut code = ops.finalize().expect("every label is bound, and every jump reaches");
        let pool = code.len().next_multiple_of(if first_word == 0 { 8 } else { VECTOR_SIZE });
        code.resize(pool + first_word + self.pool.len() * 8, 0);
        for (bits, index) in self.vector_pool {
            let both_halves = [bits.to_le_bytes(); 2];
            code[pool + index as usize * VECTOR_SIZE..][..VECTOR_SIZE].copy_from_slice(both_halves.as_flattened());
        }
        for (bits, word) in self.pool {
            code[pool + first_word + word as usize * 8..][..8].copy_from_slice(&bits.to_le_bytes());
        }
        for (field, offset, trailing) in pool_uses {
            let distance = pool + offset - (field + 4 + usize::from(trailing));
            code[field..][..4].copy_from_slice(&(distance as u32).to_le_bytes());
        }
        Linked { code, offsets }
    }
}

fn jump_if(ops: &mut VecAssembler<X64Relocation>, cond: Cond, is_short: bool, target: DynamicLabel) {
    macro_rules! by_code {
        ($($code:literal $mnemonic:ident)*) => {
            match (cond.0, is_short) {
                $(
                    ($code, true) => dynasm!(ops; .arch x64; $mnemonic BYTE =>target),
                    ($code, false) => dynasm!(ops; .arch x64; $mnemonic =>target),
                )*
                _ => unreachable!("a condition code has four bits"),
            }
        };
    }
    by_code!(0 jo 1 jno 2 jb 3 jae 4 je 5 jne 6 jbe 7 ja 8 js 9 jns 10 jp 11 jnp 12 jl 13 jge 14 jle 15 jg);
}

/// Adds this many bytes of as few no-ops as it can.
fn pad(ops: &mut VecAssembler<X64Relocation>, mut length: usize) {
    const NOPS: [&[u8]; 8] = [
        &[0x90],
        &[0x66, 0x90],
        &[0x0F, 0x1F, 0],
        &[0x0F, 0x1F, 0x40, 0],
        &[0x0F, 0x1F, 0x44, 0, 0],
        &[0x66, 0x0F, 0x1F, 0x44, 0, 0],
        &[0x0F, 0x1F, 0x80, 0, 0, 0, 0],
        &[0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0],
    ];
    while length > 0 {
        let nop = NOPS[length.min(NOPS.len()) - 1];
        ops.extend(nop);
        length -= nop.len();
    }
}
