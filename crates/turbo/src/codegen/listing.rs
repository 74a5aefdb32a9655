//! The machine IR and the machine code as text, with the node that each part was made from.

use std::fmt::Write;
use std::ops::Range;

use minijs_machine::{Backend, Function, Landmarks};
use rustc_hash::FxHashMap;

use crate::deoptimizer::Table;
use crate::graph::{BlockId, Cfg, Graph, NodeId};
use crate::journal::{BlockRecord, NodeRecord, Phase};

/// The nodes by their indices, which the machine IR has for its instructions' sources.
fn nodes_by_source(cfg: &Cfg) -> FxHashMap<u32, NodeId> {
    cfg.blocks.iter().flat_map(|block| block.body()).map(|node| (node.index() as u32, node)).collect()
}

fn note(graph: &Graph, node: NodeId) -> String {
    format!("; n{} {}", node.index(), graph.operator(node).name())
}

fn write_line(text: &mut String, line: &str, note: &str) {
    _ = writeln!(text, "{}", format!("{line:63} {note}").trim_end());
}

/// The machine IR as one more phase of the journal. Each line is a record with the id of its node.
pub fn phase(graph: &Graph, cfg: &Cfg, function: &Function) -> Phase {
    let nodes = nodes_by_source(cfg);
    let mut listing = String::new();
    let mut blocks = Vec::new();
    for id in function.block_ids() {
        let block = function.block(id);
        let heading = function.block_heading(id);
        write_line(&mut listing, &heading, "");
        let mut records = Vec::new();
        for index in block.instructions.clone() {
            let node = nodes.get(&function.instructions[index].source).copied();
            let mut remark = node.map(|node| note(graph, node));
            // A kernel's blocks are not the graph's.
            let own_block = cfg.blocks.get(id.index()).filter(|_| function.attachments.is_empty());
            let node = node.unwrap_or(own_block.map_or(NodeId::START, |block| block.head));
            for text in function.instruction_lines(id, index) {
                write_line(&mut listing, &format!("  {text}"), &remark.take().unwrap_or_default());
                records.push(NodeRecord {
                    id: node,
                    text,
                    ty: String::new(),
                    inputs: Vec::new(),
                    origin: graph.origin(node),
                });
            }
        }
        blocks.push(BlockRecord {
            head: heading.trim_start_matches(&id.to_string()).trim().to_owned(),
            cold: block.is_cold,
            successors: block.successors.iter().map(|successor| BlockId(successor.0)).collect(),
            nodes: records,
        });
    }
    Phase { name: "lowering to machine IR", listing, blocks }
}

/// A line for each instruction, with its offset and the node or exit that it belongs to.
pub fn machine_code(
    graph: &Graph,
    cfg: &Cfg,
    instructions: &[(usize, String)],
    sources: &[(usize, u32)],
    table: &Table,
) -> String {
    let nodes = nodes_by_source(cfg);
    let mut text = String::new();
    for (offset, instruction) in instructions {
        let source = sources[..sources.partition_point(|(start, _)| start <= offset)].last();
        let remark = match table.exit_at(*offset) {
            Some(exit) if !exit.is_lazy => format!("; exit: {}", exit.reason.text()),
            _ => source.and_then(|(_, source)| nodes.get(source)).map(|&node| note(graph, node)).unwrap_or_default(),
        };
        write_line(&mut text, &format!("{offset:5x}  {instruction}"), &remark);
    }
    text
}

/// The instructions of a vectorized loop, whose offsets count from its own start.
pub fn kernel(backend: &dyn Backend, code: &[u8], instructions: &Range<usize>) -> String {
    let mut text = format!("; the kernel at {:x}\n", instructions.start);
    let landmarks = Landmarks { data: instructions.len(), ..Landmarks::default() };
    for (offset, instruction) in backend.disassemble(&code[instructions.start..], &landmarks) {
        write_line(&mut text, &format!("{offset:5x}  {instruction}"), "");
    }
    text
}
