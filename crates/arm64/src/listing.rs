//! Machine code as text.

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

/// The offset and text of each instruction. A branch shows its distance.
pub fn disassemble(code: &[u8]) -> Vec<(usize, String)> {
    let text = |word: &[u8; 4]| match InstDecoder::default().decode(&mut U8Reader::new(word)) {
        Ok(instruction) => instruction.to_string(),
        Err(_) => format!(".word {:#010x}", u32::from_le_bytes(*word)),
    };
    (0..).step_by(4).zip(code.as_chunks().0.iter().map(text)).collect()
}
