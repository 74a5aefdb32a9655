//! The reducers that find out whom a call reaches, and replace it with a more direct one or with the callee's body.

mod arguments;
mod array;
mod construct;
mod convert;
mod data_view;
mod function;
mod inlining;
mod iteration;
mod math;
mod object;
mod reducer;
mod shortcut;
mod string;
mod targets;

pub use arguments::ArgumentsElimination;
pub(crate) use function::spread_array;
pub use inlining::Inlining;
pub use reducer::CallReducer;
pub(crate) use string::is_surrogate;
pub use targets::CallTargets;

use crate::assembler::Assembler;
use crate::graph::NodeId;

/// The operands of a call to a builtin.
#[derive(Clone, Copy)]
struct Call<'a> {
    receiver: NodeId,
    arguments: &'a [NodeId],
}

impl Call<'_> {
    /// An argument, or `undefined` if there are fewer.
    fn argument(self, asm: &mut Assembler, index: usize) -> NodeId {
        self.arguments.get(index).copied().unwrap_or_else(|| asm.undefined())
    }

    fn arguments_from(&self, start: usize) -> &[NodeId] {
        self.arguments.get(start..).unwrap_or_default()
    }
}
