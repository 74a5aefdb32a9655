//! Machine code as text.

use std::fmt::Write;

use iced_x86::{Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter};
use minijs_turbo::graph::{Graph, NodeId};

use crate::deopt::Table;
use crate::emit::Emitted;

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

/// A line for each instruction, with its offset and the node that it belongs to.
pub fn listing(graph: &Graph, emitted: &Emitted, table: &Table) -> String {
    let (mut text, mut formatter) = (String::new(), formatter());
    let mut marks = emitted.marks.iter().peekable();
    let mut node = NodeId::NONE;
    for instruction in Decoder::new(64, &emitted.code[..emitted.landmarks.data], DecoderOptions::NONE) {
        let offset = instruction.ip() as usize;
        while let Some(mark) = marks.next_if(|mark| mark.0 <= offset) {
            node = mark.1;
        }
        let mut line = format!("{offset:5x}  ");
        formatter.format(&instruction, &mut line);
        if let Some(word) = pool_word(emitted, &instruction) {
            let _ = write!(line, " = {word:#x}");
        }
        let note = match table.exits.iter().find(|exit| exit.offset as usize == offset && !exit.is_lazy) {
            Some(exit) => format!("; exit: {}", exit.reason.text()),
            None if node.is_some() => format!("; n{} {}", node.index(), graph.operator(node).name()),
            None => String::new(),
        };
        let _ = writeln!(text, "{}", format!("{line:64}{note}").trim_end());
    }
    text
}

fn pool_word(emitted: &Emitted, instruction: &Instruction) -> Option<u64> {
    let reads_pool = instruction.is_ip_rel_memory_operand() && instruction.mnemonic() != iced_x86::Mnemonic::Lea;
    let bytes = emitted.code.get(instruction.ip_rel_memory_address() as usize..).filter(|_| reads_pool)?;
    bytes.first_chunk().copied().map(u64::from_le_bytes)
}
