//! The IR as text.

use std::fmt::{self, Display, Formatter, Write};

use crate::ir::*;

/// The name of a variant in lower case, with underscores between its words.
fn snake_case(variant: impl fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").replace(['(', ')'], "").chars() {
        if letter.is_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&snake_case(self))
    }
}

impl Display for Register {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::SCRATCH => f.write_str("scratch"),
            Self::FLOAT_SCRATCH => f.write_str("float_scratch"),
            Self::CONTEXT => f.write_str("context"),
            Self::FRAME => f.write_str("frame"),
            _ if !self.is_virtual() => write!(f, "pinned{}", self.index() - Self::PINNED[0].index()),
            _ => write!(f, "v{}", self.index() - Self::FIRST_VIRTUAL),
        }
    }
}

impl Display for BlockId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "B{}", self.0)
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Label(label) => write!(f, "L{}", label.0),
            Self::Block(block) => block.fmt(f),
            Self::Exit(exit) => write!(f, "exit{}", exit.0),
        }
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut terms: Vec<String> = self.base.iter().map(Register::to_string).collect();
        if let Some(index) = self.index {
            terms.push(if self.shift == 0 { index.to_string() } else { format!("{index}*{}", 1 << self.shift) });
        }
        if self.offset != 0 || terms.is_empty() {
            terms.push(self.offset.to_string());
        }
        write!(f, "[{}", terms.join(" + ").replace("+ -", "- "))?;
        if let Some(owner) = self.owner {
            write!(f, " in {owner}")?;
        }
        f.write_char(']')
    }
}

/// An operand, with the type that says how to show a constant.
struct Typed(Type, Operand);

impl Display for Typed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.1 {
            Operand::Register(register) => register.fmt(f),
            Operand::Memory(address) => address.fmt(f),
            Operand::Constant(bits) if self.0 == Type::F64 => write!(f, "{:?}", f64::from_bits(bits as u64)),
            Operand::Constant(bits) if self.0 == Type::F32 => write!(f, "{:?}", f32::from_bits(bits as u32)),
            Operand::Constant(bits) if i32::try_from(bits).is_ok() => bits.fmt(f),
            Operand::Constant(bits) => write!(f, "{bits:#x}"),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(answer) = self.answer() {
            return answer.fmt(f);
        }
        let not = if self.is_negated { "not " } else { "" };
        let ty = self.ty;
        write!(f, "{not}{}.{ty} {}, {}", snake_case(self.relation), Typed(ty, self.left), Typed(ty, self.right))
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let callee = match self.callee {
            Callee::Direct(address) => format!("{address:#x}"),
            Callee::Indirect(pointer, offset) => pointer.at(offset).to_string(),
            Callee::Attached(index) => format!("attachment{index}"),
            Callee::EqualBytes => "equal_bytes".into(),
        };
        let arguments = self.arguments.iter().map(|argument| match *argument {
            Argument::Value(ty, operand) => Typed(ty, operand).to_string(),
            Argument::FrameAddress(offset) => format!("frame + {offset}"),
        });
        write!(f, "call.{} {callee}({})", snake_case(self.convention), list(arguments))
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(result) = self.result().filter(|_| !matches!(self, Self::Switch(_))) {
            write!(f, "{result} = ")?;
        }
        match *self {
            Self::Parameter { index, .. } => write!(f, "parameter {index}"),
            Self::Identity { .. } => f.write_str("identity"),
            Self::Move { ty, source, .. } => write!(f, "move.{ty} {}", Typed(ty, source)),
            Self::Load { ty, is_signed: true, address, .. } => write!(f, "load_signed.{ty} {address}"),
            Self::Load { ty, address, .. } => write!(f, "load.{ty} {address}"),
            Self::LoadWidened { ty, widening: Widening { from, to, sign }, address, .. } => {
                write!(f, "load_{}_{from}_as_{to}.{ty} {address}", snake_case(sign))
            }
            Self::VectorConstant { ty, bits: [low, high], .. } => write!(f, "constant.{ty} 0x{high:016x}{low:016x}"),
            Self::Vector(VectorOp { op, ty, lane, inputs, .. }) => {
                let name = snake_case(op).replace(", _", "_");
                write!(f, "{name}.{lane}x{} {}", ty.size() / lane.size(), list(inputs.iter().flatten()))
            }
            Self::TailCall(ref call) => write!(f, "tail {call}"),
            Self::Store { ty, address, value } => write!(f, "store.{ty} {address}, {}", Typed(ty, value)),
            Self::Prefetch(word) => write!(f, "prefetch {word}"),
            Self::AddressOf { ty, address, .. } => write!(f, "address_of.{ty} {address}"),
            Self::Unary { op, ty, source, .. } => write!(f, "{}.{ty} {}", snake_case(op), Typed(ty, source)),
            Self::Binary { op, ty, left, right, .. } => {
                write!(f, "{}.{ty} {left}, {}", snake_case(op), Typed(ty, right))
            }
            Self::Divide { division, ty, left, right, .. } => {
                let part = if division.gives_remainder { "remainder" } else { "quotient" };
                write!(f, "{part}{}.{ty} {left}, {right}", if division.is_signed { "_signed" } else { "" })
            }
            Self::Checked { op, left, right, otherwise, .. } => {
                write!(f, "checked_{}.i32 {left}, {} else {otherwise}", snake_case(op), Typed(Type::I32, right))
            }
            Self::Truncate { source, otherwise, .. } => write!(f, "truncate {source} else {otherwise}"),
            Self::ExactInt32 { source, takes_minus_zero, otherwise, .. } => {
                write!(
                    f,
                    "exact_int32{} {source} else {otherwise}",
                    if takes_minus_zero { "_or_minus_zero" } else { "" }
                )
            }
            Self::Set { condition, .. } => condition.fmt(f),
            Self::Select { ty, condition, if_true, if_false, .. } => {
                write!(f, "if {condition} then {} else {if_false}", Typed(ty, if_true))
            }
            Self::Call(ref call) => call.fmt(f),
            Self::Bind(label) => write!(f, "{}:", Target::Label(label)),
            Self::Jump(target) => write!(f, "goto {target}"),
            Self::JumpIf { condition, target } => write!(f, "if {condition} goto {target}"),
            Self::Branch { condition, if_true, if_false } => write!(f, "if {condition} goto {if_true} else {if_false}"),
            Self::Switch(ref switch) => {
                let Switch { value, first, targets, default, .. } = &**switch;
                write!(f, "switch {value} from {first} goto {} else {default}", list(targets))
            }
            Self::Return(value) => write!(f, "return {}", Typed(Type::I64, value)),
            Self::ReturnIf { condition, value } => write!(f, "if {condition} return {}", Typed(Type::I64, value)),
            Self::Trap => f.write_str("trap"),
        }
    }
}

impl Function {
    /// A block's name and parameters.
    pub fn block_heading(&self, id: BlockId) -> String {
        let block = self.block(id);
        let mut text = id.to_string();
        if !block.parameters.is_empty() {
            let typed = block.parameters.iter().map(|&parameter| format!("{parameter}: {}", self.type_of(parameter)));
            _ = write!(text, "({})", list(typed));
        }
        if block.is_cold {
            text.push_str(" (cold)");
        }
        text
    }

    /// The lines of the instruction with this index, in this block. A sequence starts with `+`, and goes on with
    /// `|` for its operations in line and `:` for those out of line.
    pub fn instruction_lines(&self, block: BlockId, index: usize) -> Vec<String> {
        let instruction = &self.instructions[index];
        let mut lines: Vec<String> = match self.ops(instruction) {
            [only] => vec![only.to_string()],
            _ => {
                let in_line = self.ops_in_line(instruction).iter().map(|op| format!("| {op}"));
                in_line.chain(self.ops_out_of_line(instruction).iter().map(|op| format!(": {op}"))).collect()
            }
        };
        let block = self.block(block);
        if index + 1 == block.instructions.end && !block.arguments.is_empty() {
            _ = write!(lines[0], "({})", list(&block.arguments));
        }
        if let Some(exit) = instruction.exit {
            let lazy = if self.exits[exit.index()].is_lazy { "lazy " } else { "" };
            _ = write!(lines[0], "  ; {lazy}{} reads ({})", Target::Exit(exit), list(self.state_at(exit)));
        }
        if lines.len() > 1 {
            lines[0].replace_range(..1, "+");
        }
        lines
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for id in self.block_ids() {
            writeln!(f, "{}", self.block_heading(id))?;
            for line in self.block(id).instructions.clone().flat_map(|index| self.instruction_lines(id, index)) {
                writeln!(f, "  {line}")?;
            }
        }
        for (index, attachment) in self.attachments.iter().enumerate() {
            write!(f, "attachment{index}:\n{attachment}")?;
        }
        Ok(())
    }
}
