//! The layout of an optimized frame. `rsp` does not move between the prologue and the return.
//!
//! From `rsp` upward lie the [`Frame`] header, in OSR code the address of the interpreter's registers, the outgoing
//! arguments, the spill slots, and the return address.

use std::mem::offset_of;

use minijs_object::Frame;

use crate::asm::{Mem, RSP};

pub const CALLER: Mem = RSP.field(offset_of!(Frame, caller));
pub const ARGV: Mem = RSP.field(offset_of!(Frame, argv));
pub const ARGC: Mem = RSP.field(offset_of!(Frame, argc));
pub const SITE: Mem = RSP.field(offset_of!(Frame, site));
pub const CODE: Mem = RSP.field(offset_of!(Frame, code));
pub const OSR_REGISTERS: Mem = RSP.field(size_of::<Frame>());

/// A frame this large cannot overrun the room that is kept below the stack limit.
pub const MAX_SIZE: usize = 32 << 10;

#[derive(Clone, Copy, Debug)]
pub struct FrameLayout {
    pub is_osr: bool,
    pub outgoing_words: usize,
    pub spill_slots: usize,
}

impl FrameLayout {
    /// The place of an outgoing word, which does not depend on how many there are.
    pub fn outgoing(self, index: usize) -> Mem {
        RSP.field(size_of::<Frame>() + (usize::from(self.is_osr) + index) * 8)
    }

    pub fn spill_slot(self, index: usize) -> Mem {
        self.outgoing(self.outgoing_words + index)
    }

    /// What the prologue takes from `rsp`. With the return address it keeps the stack aligned.
    pub fn size(self) -> usize {
        self.spill_slot(self.spill_slots).offset as usize | 8
    }
}
