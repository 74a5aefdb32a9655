//! Prints bytecode for people.

use std::fmt::{self, Display, Formatter};

use crate::{Bytecode, Constant, FunctionInfo, Instruction, LiteralSite, Operand, Reg};

/// The listing of one function: a heading, an instruction a line, and the handlers.
pub(crate) struct Listing<'a> {
    pub function: &'a FunctionInfo,
    pub bytecode: &'a Bytecode,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Bytecode { parameter_count, register_count, .. } = self.bytecode;
        writeln!(f, "function {} ({parameter_count} parameters, {register_count} registers)", name_of(self.function))?;
        for (pc, instruction) in self.bytecode.instructions.iter().enumerate() {
            writeln!(f, "{pc:>4}  {}", self.instruction(instruction))?;
        }
        for handler in &self.bytecode.handlers {
            writeln!(f, "catch {}..{} in {} -> {}", handler.start, handler.end, handler.register, handler.target)?;
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn instruction(&self, instruction: &Instruction) -> String {
        let mut line = instruction.definition().map_or_else(String::new, |dst| format!("{dst} = "));
        line += instruction.opcode().name();
        let mut operands = Vec::new();
        let mut base = Reg(0);
        instruction.for_each_operand(|operand| match operand {
            Operand::Base(register) => base = register,
            Operand::Count(count) => operands.push(window(base, count)),
            Operand::Argc(argc) => operands.push(window(base, argc + 2)),
            _ => operands.extend(self.operand(operand)),
        });
        if !operands.is_empty() {
            line = format!("{line} {}", operands.join(", "));
        }
        match instruction.target() {
            Some(target) => format!("{line} -> {target}"),
            None => line,
        }
    }

    /// The text of an operand, or `None` for one that is shown otherwise or tells a reader nothing.
    fn operand(&self, operand: Operand) -> Option<String> {
        let bytecode = self.bytecode;
        Some(match operand {
            Operand::Use(register) => register.to_string(),
            Operand::When(false) => "not".into(),
            Operand::Strict(true) => "strict".into(),
            Operand::Int(value) => value.to_string(),
            Operand::Depth(depth) if depth > 0 => format!("up {depth}"),
            Operand::Slot(slot) => format!("#{slot}"),
            Operand::Const(index) => self.constant_at(index),
            Operand::PropertySite(site) => self.constant_at(bytecode.property_sites[site as usize]),
            Operand::GlobalSite(site) => self.constant_at(bytecode.global_sites[site as usize]),
            Operand::LiteralSite(site) => return self.literal(&bytecode.literal_sites[site as usize]),
            Operand::Scope(scope) => format!("{} slots", bytecode.scopes[scope as usize].slot_count),
            Operand::Function(function) => name_of(&bytecode.functions[function as usize]),
            Operand::Table(table) => {
                let table = &bytecode.switch_tables[table as usize];
                format!("from {} -> {:?}", table.first, table.targets)
            }
            Operand::Point(point) => {
                let live = bytecode.suspend_points[point as usize].live.iter();
                format!("keeping {}", list(live.filter(|&&it| it >= Reg::FIRST_PARAMETER).map(Reg::to_string)))
            }
            Operand::Question(test) => format!("{test:?}"),
            Operand::Check(check) => format!("{check:?}"),
            Operand::Helper(function) => format!("{function:?}"),
            _ => return None,
        })
    }

    fn literal(&self, site: &LiteralSite) -> Option<String> {
        match *site {
            LiteralSite::Object { ref keys, .. } => Some(list(keys.iter().map(|&key| self.constant_at(key)))),
            LiteralSite::Array => None,
            LiteralSite::RegExp { pattern, flags } => {
                Some(format!("{}, {}", self.constant_at(pattern), self.constant_at(flags)))
            }
        }
    }

    fn constant_at(&self, index: u32) -> String {
        self.constant(&self.bytecode.constants[index as usize])
    }

    fn constant(&self, constant: &Constant) -> String {
        match constant {
            Constant::Undefined => "undefined".into(),
            Constant::Null => "null".into(),
            Constant::Boolean(value) => value.to_string(),
            Constant::Hole => "<hole>".into(),
            Constant::Number(value) => value.to_string(),
            Constant::BigInt(value) => format!("{value}n"),
            Constant::String(name) => format!("{:?}", self.function.text(*name).to_string()),
            Constant::Text(text) => format!("{text:?}"),
            Constant::SymbolIterator => "Symbol.iterator".into(),
            Constant::SymbolAsyncIterator => "Symbol.asyncIterator".into(),
            Constant::List(elements) if elements.len() > 8 => format!("<list of {}>", elements.len()),
            Constant::List(elements) => list(elements.iter().map(|element| self.constant(element))),
        }
    }
}

fn name_of(function: &FunctionInfo) -> String {
    Some(function.debug_name().to_string()).filter(|name| !name.is_empty()).unwrap_or_else(|| "<anonymous>".into())
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(" "))
}

fn window(base: Reg, count: u16) -> String {
    match count {
        0 => "()".into(),
        1 => format!("({base})"),
        _ => format!("({base}..{})", base.offset(count - 1)),
    }
}
