//! Internal to minijs, with no stable API: register bytecode and its analyses.
//!
//! [`FunctionInfo`] describes a function of a parsed program and compiles it, on demand, to [`Bytecode`]. That is plain
//! data, with no heap values and no feedback, so all realms share it.

mod code;
mod disassembler;
mod function;
mod generator;
mod instruction;
mod liveness;
mod loops;
mod operand;
mod register_set;
mod runtime;
mod subject;

pub use code::*;
pub use function::{CompileError, FunctionInfo};
pub use instruction::{Effect, Instruction, Opcode};
pub use liveness::Liveness;
pub use loops::{LoopAnalysis, LoopInfo};
pub use minijs_parser::ast::FunctionKind;
pub use minijs_parser::{LineColumn, Name, Position, Program, ProgramKind, Source, Text};
pub use operand::{ObjectCheck, Operand, Pc, Reg, ResumeMode, ValueTest, role};
pub use register_set::RegisterSet;
pub use runtime::Runtime;
