//! Gives each floating node a block and a place in it: as late as possible, but outside any loop that it does not need.

use crate::graph::{BlockId, Cfg, Graph, NodeId, NodeMap, Operator, Rep, Traits};

pub fn schedule(graph: &mut Graph) -> Cfg {
    let mut cfg = Cfg::new(graph);
    remove_unused(graph, &mut cfg);
    let earliest = earliest_blocks(graph, &cfg);
    let floating = place_floating(graph, &mut cfg, &earliest);
    let mut emitted = NodeMap::new(graph, false);
    for (id, floating) in cfg.ids().zip(floating) {
        cfg.blocks[id.index()].nodes = order_block(graph, &cfg, id, &floating, &mut emitted);
    }
    cfg
}

/// Takes the nodes out of the blocks whose only purpose is a value that nothing needs.
pub fn remove_unused(graph: &Graph, cfg: &mut Cfg) {
    let is_essential = |&node: &NodeId| {
        let operator = graph.operator(node);
        !operator.is_pure() && !operator.has(Traits::REMOVABLE)
    };
    let mut pending: Vec<NodeId> = cfg.blocks.iter().flat_map(|block| block.body()).filter(is_essential).collect();
    let mut needed = NodeMap::new(graph, false);
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut needed[node], true) {
            pending.extend(graph.values_used_by(node).filter(|&used| !needed[used]));
        }
    }
    for block in &mut cfg.blocks {
        block.phis.retain(|&phi| needed[phi]);
        block.nodes.retain(|&node| needed[node]);
    }
    cfg.live.retain(|&node| needed[node]);
}

/// The first block in which each node's value can exist.
fn earliest_blocks(graph: &Graph, cfg: &Cfg) -> NodeMap<BlockId> {
    let mut earliest = NodeMap::new(graph, BlockId::ENTRY);
    for &node in &cfg.live {
        earliest[node] = match cfg.block_of(node) {
            Some(block) if cfg[block].end == node && graph.operator(node).has(Traits::CALLS) => {
                cfg[block].successors[0]
            }
            Some(block) => block,
            None => graph.values_used_by(node).map(|used| earliest[used]).max().unwrap_or(BlockId::ENTRY),
        };
    }
    earliest
}

/// Places users before what they use, and gives each block's floating nodes, each after its inputs.
fn place_floating(graph: &Graph, cfg: &mut Cfg, earliest: &NodeMap<BlockId>) -> Vec<Vec<NodeId>> {
    let mut latest: NodeMap<Option<BlockId>> = NodeMap::new(graph, None);
    let note_use = |latest: &mut NodeMap<Option<BlockId>>, cfg: &Cfg, used: NodeId, block: BlockId| {
        if !graph.operator(used).is_constant() && cfg.block_of(used).is_none() {
            latest[used] = Some(latest[used].map_or(block, |other| cfg.common_dominator(other, block)));
        }
    };
    for id in cfg.ids() {
        for &phi in &cfg[id].phis {
            graph
                .inputs(phi)
                .zip(&cfg[id].predecessors)
                .for_each(|(used, &from)| note_use(&mut latest, cfg, used, from));
        }
        for used in cfg[id].body().flat_map(|node| graph.values_used_by(node)) {
            note_use(&mut latest, cfg, used, id);
        }
    }
    let mut floating = vec![Vec::new(); cfg.blocks.len()];
    for index in (0..cfg.live.len()).rev() {
        let node = cfg.live[index];
        let Some(late) = latest[node] else { continue };
        let operator = graph.operator(node);
        let block = match operator {
            Operator::Parameter(_) | Operator::OsrValue(_) => BlockId::ENTRY,
            // A test is cheaper to repeat than to keep in a register.
            _ if operator.has(Traits::STATE) || operator.output() == Rep::Bit || cfg[late].cold => late,
            _ => outside_loops(cfg, earliest[node], late),
        };
        graph.values_used_by(node).for_each(|used| note_use(&mut latest, cfg, used, block));
        if !operator.has(Traits::STATE) {
            cfg.place(node, block);
            floating[block.index()].push(node);
        }
    }
    floating.iter_mut().for_each(|nodes| nodes.reverse());
    floating
}

fn outside_loops(cfg: &Cfg, early: BlockId, mut block: BlockId) -> BlockId {
    while let Some(header) = cfg[block].loop_header
        && cfg.dominates(early, cfg[header].dominator)
    {
        block = cfg[header].dominator;
    }
    block
}

/// Puts each floating node just before its first use in the block, or else at the end.
fn order_block(graph: &Graph, cfg: &Cfg, id: BlockId, floating: &[NodeId], emitted: &mut NodeMap<bool>) -> Vec<NodeId> {
    let block = &cfg[id];
    let is_entry_value =
        |node: &NodeId| matches!(graph.operator(*node), Operator::Parameter(_) | Operator::OsrValue(_));
    let (fixed, last_call) =
        block.nodes.split_at(block.nodes.len() - usize::from(block.nodes.last() == Some(&block.end)));
    // A branch's condition comes last, next to the branch.
    let (conditions, values): (Vec<NodeId>, Vec<NodeId>) =
        floating.iter().partition(|&&node| graph.rep(node) == Rep::Bit);
    let roots = floating
        .iter()
        .filter(|node| is_entry_value(node))
        .chain(fixed)
        .chain(&values)
        .chain(&conditions)
        .chain(last_call);
    let mut order = Vec::with_capacity(block.nodes.len() + floating.len());
    let mut stack: Vec<(NodeId, bool)> = Vec::new();
    for &root in roots {
        stack.push((root, false));
        while let Some((node, inputs_done)) = stack.pop() {
            let operator = graph.operator(node);
            if inputs_done {
                order.extend((!operator.has(Traits::STATE)).then_some(node));
            } else if !emitted[node] {
                emitted[node] = true;
                stack.push((node, true));
                let is_here = |&used: &NodeId| match graph.operator(used) {
                    operator if operator.has(Traits::STATE) => true,
                    operator => operator.is_pure() && cfg.block_of(used) == Some(id),
                };
                stack.extend(graph.values_used_by(node).filter(is_here).map(|used| (used, false)));
            }
        }
    }
    order
}
