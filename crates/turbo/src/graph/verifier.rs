//! Checks the graph's invariants.

use super::{BlockId, Cfg, Graph, NodeId, NodeMap, Operator, Rep, Traits};

/// How far the pipeline has come, which decides what must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Checks resume at checkpoints, and representations are implicit.
    High,
    /// Every check has its state, and every input its representation.
    Low,
}

/// Says which node breaks which invariant, if any does.
pub fn verify(graph: &mut Graph, stage: Stage) -> Result<(), String> {
    let live = graph.live_nodes();
    let blame = |graph: &Graph, node: NodeId, fault: &str| {
        let edges = graph.inputs(node).chain([graph.effect(node), graph.control(node), graph.state(node)]);
        let edges: Vec<String> =
            edges.map(|edge| if edge.is_some() { graph.operator(edge).name() } else { "-" }.into()).collect();
        format!("node {} ({:?} of {edges:?} at {:?}) {fault}", node.index(), graph.operator(node), graph.origin(node))
    };
    for &node in &live {
        verify_edges(graph, node, stage).map_err(|fault| blame(graph, node, fault))?;
    }
    let cfg = Cfg::new(graph);
    verify_blocks(graph, &cfg)
        .and_then(|()| verify_dominance(graph, &cfg))
        .map_err(|(node, fault)| blame(graph, node, fault))
}

type Fault = (NodeId, &'static str);

fn require<E>(holds: bool, fault: E) -> Result<(), E> {
    if holds { Ok(()) } else { Err(fault) }
}

fn verify_edges(graph: &Graph, node: NodeId, stage: Stage) -> Result<(), &'static str> {
    let operator = graph.operator(node);
    let (effect, control, state) = (graph.effect(node), graph.control(node), graph.state(node));
    require(graph.inputs(node).chain([effect, control, state]).all(|used| used != NodeId::DEAD), "uses a dead node")?;
    require(graph.inputs(node).all(NodeId::is_some), "lacks an input")?;
    let on_chain = operator.has(Traits::EFFECT) && !matches!(operator, Operator::Start | Operator::EffectPhi);
    require(effect.is_some() == on_chain, "has or lacks an effect input wrongly")?;
    require(!on_chain || graph.operator(effect).has(Traits::EFFECT), "follows a node that has no effect")?;
    require(!control.is_some() || graph.operator(control).has(Traits::CONTROL), "hangs on a node without control")?;
    require(!operator.is_pure() || !control.is_some(), "is pure but pinned")?;
    if matches!(operator, Operator::Phi(_) | Operator::EffectPhi) {
        require(matches!(graph.operator(control), Operator::Merge | Operator::Loop), "is not at a merge")?;
        require(graph.input_count(node) == graph.input_count(control), "has another arity than its merge")?;
    }
    let needs_state = operator.has(Traits::CALLS)
        || operator == Operator::Checkpoint
        || (stage == Stage::Low && operator.has(Traits::CHECKS));
    let has_state = matches!(graph.operator(state), Operator::FrameState(_) | Operator::Snapshot);
    require(!needs_state || has_state, "has no frame state")?;
    let is_high = matches!(
        operator,
        Operator::Generic(_)
            | Operator::Checkpoint
            | Operator::LoadContext(_)
            | Operator::StoreContext(_)
            | Operator::CheckBigInt64(_)
            | Operator::BigIntLowBits
    );
    require(stage < Stage::Low || !is_high, "is not lowered")?;
    for (index, input) in graph.inputs(node).enumerate() {
        let (wanted, found) = (operator.input(index), graph.rep(input));
        require(wanted == Rep::None || found != Rep::None, "uses a node that has no value")?;
        require(operator.has(Traits::STATE) || !graph.operator(input).has(Traits::STATE), "uses a virtual value")?;
        let fits = stage < Stage::Low || matches!(wanted, Rep::Any | Rep::None) || wanted == found;
        require(fits, "has an input in the wrong representation")?;
    }
    Ok(())
}

/// Each block has the successors that its end calls for, and one unbroken effect chain.
fn verify_blocks(graph: &Graph, cfg: &Cfg) -> Result<(), Fault> {
    let mut last_effects = vec![NodeId::NONE; cfg.blocks.len()];
    for id in cfg.ids() {
        let block = &cfg[id];
        let fits = match graph.operator(block.end) {
            Operator::Dead => block.successors.len() == 1,
            Operator::Switch(_) => !block.successors.is_empty(),
            operator => block.successors.len() == if operator.is_exit() { 0 } else { 2 },
        };
        require(fits, (block.head, "heads a block with the wrong number of successors"))?;
        let mut effect = match graph.effect_phi(block.head) {
            _ if id == BlockId::ENTRY || graph.operator(block.head) == Operator::IfException => block.head,
            Some(phi) => phi,
            None => last_effects[block.predecessors[0].index()],
        };
        for node in block.body().filter(|&node| graph.effect(node).is_some()) {
            require(graph.effect(node) == effect, (node, "forks the effect chain"))?;
            effect = node;
        }
        last_effects[id.index()] = effect;
    }
    for block in &cfg.blocks {
        let arriving = |edge: usize| last_effects[block.predecessors[edge].index()];
        let phi = graph.effect_phi(block.head);
        let joins = |edge| arriving(edge) == phi.map_or(arriving(0), |phi| graph.input(phi, edge));
        require((0..block.predecessors.len()).all(joins), (block.head, "drops an effect"))?;
    }
    Ok(())
}

/// Every value is made on each path to its uses.
fn verify_dominance(graph: &Graph, cfg: &Cfg) -> Result<(), Fault> {
    let mut earliest = NodeMap::new(graph, BlockId::ENTRY);
    for &node in &cfg.live {
        let deepest_input = || graph.values_used_by(node).map(|used| earliest[used]).max().unwrap_or(BlockId::ENTRY);
        earliest[node] = cfg.block_of(node).unwrap_or_else(deepest_input);
    }
    for &node in &cfg.live {
        for (index, used) in graph.values_used_by(node).enumerate() {
            let place = match graph.operator(node) {
                Operator::Phi(_) => cfg[earliest[node]].predecessors[index],
                _ => earliest[node],
            };
            require(cfg.dominates(earliest[used], place), (node, "uses a value that does not dominate it"))?;
        }
    }
    Ok(())
}
