//! The syntax tree. Nodes lie in the arenas of a [`SyntaxTree`](crate::SyntaxTree) and name each other by typed ids, so
//! `tree[id]` gives a node and dropping a tree never recurses.
//!
//! Trees can be very deep (a sum of 100,000 terms leans left all the way): recurse over them inside
//! [`with_stack`](crate::with_stack).

mod expression;
mod function;
mod module;
mod statement;

pub use expression::*;
pub use function::*;
pub use module::*;
pub use statement::*;
