//! Replaces calls to known builtins and bound functions.

use minijs_object::{BoundFunction, NativeFunction};

use super::{Call, array, data_view, function, iteration, math, object, query, string};
use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::graph::{NodeId, Operator};
use crate::reducer::{Reducer, Reduction};

pub struct CallReducer;

impl Reducer<Editor<'_>> for CallReducer {
    fn name(&self) -> &'static str {
        "call reducer"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        if editor.operator(node) != Operator::Call || editor.is_kept(node) {
            return Reduction::Unchanged;
        }
        let callee = editor.input(node, 0);
        let (bound, builtin) = (editor.cell_of::<BoundFunction>(callee), editor.cell_of::<NativeFunction>(callee));
        if bound.is_none() && builtin.is_none() {
            return Reduction::Unchanged;
        }
        let inputs: Vec<NodeId> = editor.inputs(node).collect();
        let call = Call { receiver: inputs[1], arguments: &inputs[2..] };
        Assembler::rewrite(editor, node, |asm| match bound {
            Some(bound) => function::call_bound(asm, bound, call),
            None => {
                let builtin = builtin?;
                if let Some(function) = builtin.native.query {
                    return query::reduce(asm, function, call);
                }
                let (family, member) = builtin.native.path.rsplit_once('.').unwrap_or(("", builtin.native.path));
                match family {
                    "Function.prototype" | "Reflect" => function::reduce(asm, builtin.native.path, call),
                    "DataView.prototype" => data_view::reduce(asm, member, call),
                    "Math" => math::reduce(asm, builtin.native.path, call),
                    "String" | "String.prototype" => string::reduce(asm, member, call),
                    "Array.prototype" => array::reduce(asm, builtin, member, call),
                    _ if std::ptr::eq(builtin.native, &iteration::DEFINE_ELEMENT) => {
                        iteration::define_element(asm, call)
                    }
                    _ => object::reduce(asm, builtin, call),
                }
            }
        })
    }
}
