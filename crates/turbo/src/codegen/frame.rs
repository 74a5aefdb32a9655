//! The part of an optimized frame that the lowering lays out.
//!
//! From the lowest address upward lie the [`Frame`](minijs_object::Frame) header, in OSR code the address of the
//! interpreter's registers, and the outgoing arguments. The back end puts its spill slots above those.

use minijs_machine::{Address, Register};
use minijs_object::layout;

pub const CALLER: Address = Register::FRAME.at(layout::FRAME_CALLER);
pub const ARGV: Address = Register::FRAME.at(layout::FRAME_ARGV);
pub const ARGC: Address = Register::FRAME.at(layout::FRAME_ARGC);
pub const SITE: Address = Register::FRAME.at(layout::FRAME_SITE);
pub const CODE: Address = Register::FRAME.at(layout::FRAME_CODE);
pub const OSR_REGISTERS: Address = Register::FRAME.at(layout::FRAME_SIZE);

/// The offset of an outgoing word.
pub fn outgoing(is_osr: bool, index: usize) -> i32 {
    layout::FRAME_SIZE + 8 * (i32::from(is_osr) + index as i32)
}
