//! Internal to minijs, with no stable API: register bytecode and its analyses.
//!
//! [`compile`] gives a source's top level. Each [`FunctionInfo`] parses and compiles its function, on demand, to
//! [`Bytecode`]. That is plain data, with no tree, no heap values and no feedback, so all realms and threads can share it,
//! and it can be [saved](save).

mod code;
mod disassembler;
mod function;
mod generator;
mod instruction;
mod liveness;
mod loops;
mod operand;
mod program;
mod register_set;
mod runtime;
mod saved;
mod subject;

pub use code::*;
pub use function::FunctionInfo;
pub use instruction::{Effect, Instruction, Opcode};
pub use liveness::Liveness;
pub use loops::{LoopAnalysis, LoopInfo};
pub use minijs_parser::ast::FunctionKind;
pub use minijs_parser::{LineColumn, Name, Position, ProgramKind, Source, Text};
pub use operand::{ObjectCheck, Operand, Pc, Reg, ResumeMode, ValueTest, role};
pub use program::{Program, compile};
pub use register_set::RegisterSet;
pub use runtime::Runtime;
pub use saved::{cache_key, restore, save};
