//! Which memory each operator and each loop may write.

use crate::graph::{AliasClass, AliasSet, Cfg, Graph, Operator, Traits};

pub fn clobbers(operator: Operator) -> AliasSet {
    match operator {
        Operator::StoreField(field) => field.clobbers(),
        Operator::StoreElement(element) => element.class().set(),
        Operator::CallHelper(helper) if !operator.has(Traits::CALLS) => helper.clobbers(),
        Operator::ProbeStoreCache(_) => AliasClass::MUTABLE,
        _ if operator.has(Traits::CALLS) => AliasClass::MUTABLE,
        _ => 0,
    }
}

/// For each loop header, what the loop may write; nothing for other blocks.
pub fn loop_clobbers(graph: &Graph, cfg: &Cfg) -> Vec<AliasSet> {
    let of_block =
        |block: &crate::graph::Block| block.nodes.iter().fold(0, |all, &node| all | clobbers(graph.operator(node)));
    let written: Vec<AliasSet> = cfg.blocks.iter().map(of_block).collect();
    let of_loop = |header| cfg.loop_body(header).fold(0, |all, id| all | written[id.index()]);
    cfg.ids().map(|id| if cfg.is_loop_header(id) { of_loop(id) } else { 0 }).collect()
}
