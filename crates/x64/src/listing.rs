//! Machine code as text.

use iced_x86::{Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, Mnemonic};

pub fn formatter() -> IntelFormatter {
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_show_branch_size(false);
    options.set_space_after_operand_separator(true);
    formatter
}

/// The offset and text of each instruction before `end`. One that reads the constant pool also shows the constant.
pub fn disassemble(code: &[u8], end: usize) -> Vec<(usize, String)> {
    let mut formatter = formatter();
    let mut lines = Vec::new();
    for instruction in Decoder::new(64, &code[..end], DecoderOptions::NONE) {
        let mut text = String::new();
        formatter.format(&instruction, &mut text);
        if let Some(word) = pool_word(code, &instruction) {
            text += &format!(" = {word:#x}");
        }
        lines.push((instruction.ip() as usize, text));
    }
    lines
}

fn pool_word(code: &[u8], instruction: &Instruction) -> Option<u64> {
    if !instruction.is_ip_rel_memory_operand() || instruction.mnemonic() == Mnemonic::Lea {
        return None;
    }
    let bytes = code.get(instruction.ip_rel_memory_address() as usize..)?;
    bytes.first_chunk().copied().map(u64::from_le_bytes)
}
