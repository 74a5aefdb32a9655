//! Which accesses must not meet.
//!
//! For a group of iterations the kernel does all loads, and then each store in turn. That is the program's order unless
//! a store reaches what a *later* iteration of the group touches in an *earlier* access.

use super::{Access, Obstacle, Stream};
use crate::graph::{Graph, Operator};

#[derive(Clone, Copy)]
pub struct Touch {
    pub access: Access,
    pub is_store: bool,
}

/// A test that the kernel makes as it starts, on the distance in bytes from one stream's start to another's.
pub struct Overlap {
    pub streams: [usize; 2],
    /// The distance must not lie strictly between these.
    pub forbidden: [i64; 2],
    /// The streams move at different speeds, so each end moves out by one stream's stride for each iteration.
    pub widens: bool,
}

/// The distance between two streams, if it is known now.
fn known_distance(graph: &Graph, first: &Stream, second: &Stream) -> Option<i64> {
    let bases = match (graph.operator(first.base), graph.operator(second.base)) {
        _ if first.base == second.base => 0,
        (Operator::WordConstant(first), Operator::WordConstant(second)) => second.wrapping_sub(first) as i64,
        _ => return None,
    };
    (first.index == second.index && first.size() == second.size()).then_some(bases)
}

/// `touches` is in the order of the program.
pub fn overlaps(graph: &Graph, streams: &[Stream], touches: &[Touch], lanes: i64) -> Result<Vec<Overlap>, Obstacle> {
    let mut overlaps: Vec<Overlap> = Vec::new();
    for (store_position, store) in touches.iter().enumerate().filter(|(_, touch)| touch.is_store) {
        for (position, other) in touches.iter().enumerate() {
            if other.is_store && position >= store_position {
                continue;
            }
            let (first, second) = (&streams[other.access.stream], &streams[store.access.stream]);
            let offset = store.access.offset * second.size() - other.access.offset * first.size();
            // Then they must not meet within one iteration either. Words are stored whole, and so out of turn.
            let is_reordered =
                position > store_position || (second.stride > 1 && other.access.stream != store.access.stream);
            let stride = second.byte_stride();
            if let Some(distance) = known_distance(graph, first, second) {
                let distance = distance + offset;
                let nearest = if other.is_store && second.stride > 1 { -lanes } else { i64::from(!is_reordered) };
                if other.access != store.access
                    && (nearest..lanes).any(|lag| (distance - lag * stride).abs() < second.size())
                {
                    return Err(Obstacle::Dependence);
                }
                continue;
            }
            let widens = first.byte_stride() != stride;
            let forbidden = match (widens, second.stride) {
                (true, _) => [-8, 8],
                (false, 1) => [if is_reordered { -stride } else { 0 }, lanes * stride],
                (false, _) => [-(lanes + 1) * stride, (lanes + 1) * stride],
            };
            let pair = [other.access.stream, store.access.stream];
            let forbidden = forbidden.map(|end| end - offset);
            match overlaps.iter_mut().find(|known| known.streams == pair) {
                Some(known) => {
                    known.forbidden = [known.forbidden[0].min(forbidden[0]), known.forbidden[1].max(forbidden[1])]
                }
                None => overlaps.push(Overlap { streams: pair, forbidden, widens }),
            }
        }
    }
    Ok(overlaps)
}
