//! The constants, feedback sites, scopes and inner functions that instructions refer to.

use super::emitter::USUAL_LENGTH;
use std::borrow::Cow;
use std::sync::Arc;

use minijs_parser::{EvalSite, Name, Scope};
use rustc_hash::FxHashMap;

use crate::{Bytecode, Constant, FunctionInfo, LiteralSite, ScopeInfo};

/// The identity of a constant that is worth sharing.
#[derive(PartialEq, Eq, Hash)]
enum SharedConstant {
    Number(u64),
    Text(Cow<'static, str>),
}

/// What an instruction does to a global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum GlobalAccess {
    Load,
    Store { strict: bool },
}

#[derive(Default)]
pub(super) struct Tables {
    constants: Vec<Constant>,
    shared_constants: FxHashMap<SharedConstant, u32>,
    /// Names are most of the constants, and are quicker to look up alone.
    name_constants: FxHashMap<Name, u32>,
    property_sites: Vec<u32>,
    global_sites: Vec<u32>,
    shared_global_sites: FxHashMap<(u32, GlobalAccess), u32>,
    keyed_site_count: u32,
    call_site_count: u32,
    literal_sites: Vec<LiteralSite>,
    scopes: Vec<ScopeInfo>,
    functions: Vec<Arc<FunctionInfo>>,
    eval_sites: Vec<EvalSite>,
}

impl From<Name> for Constant {
    fn from(name: Name) -> Self {
        Constant::String(name)
    }
}

impl From<&'static str> for Constant {
    fn from(text: &'static str) -> Self {
        Constant::Text(text.into())
    }
}

impl From<String> for Constant {
    fn from(text: String) -> Self {
        Constant::Text(text.into())
    }
}

impl Tables {
    /// With room for a usual function.
    pub fn new() -> Self {
        let usual = USUAL_LENGTH / 4;
        Tables {
            constants: Vec::with_capacity(usual),
            name_constants: FxHashMap::with_capacity_and_hasher(usual, Default::default()),
            property_sites: Vec::with_capacity(usual),
            ..Tables::default()
        }
    }

    pub fn constant(&mut self, constant: impl Into<Constant>) -> u32 {
        let constant = constant.into();
        let identity = match constant {
            Constant::Number(value) => SharedConstant::Number(value.to_bits()),
            Constant::String(name) => {
                return *self.name_constants.entry(name).or_insert_with(|| append(&mut self.constants, constant));
            }
            Constant::Text(ref text) => SharedConstant::Text(text.clone()),
            _ => return append(&mut self.constants, constant),
        };
        *self.shared_constants.entry(identity).or_insert_with(|| append(&mut self.constants, constant))
    }

    pub fn property_site(&mut self, key: impl Into<Constant>) -> u32 {
        let key = self.constant(key);
        append(&mut self.property_sites, key)
    }

    pub fn global_site(&mut self, name: Name, access: GlobalAccess) -> u32 {
        let name = self.constant(name);
        *self.shared_global_sites.entry((name, access)).or_insert_with(|| append(&mut self.global_sites, name))
    }

    pub fn keyed_site(&mut self) -> u32 {
        self.keyed_site_count += 1;
        self.keyed_site_count - 1
    }

    pub fn call_site(&mut self) -> u32 {
        self.call_site_count += 1;
        self.call_site_count - 1
    }

    pub fn literal_site(&mut self, site: LiteralSite) -> u32 {
        append(&mut self.literal_sites, site)
    }

    pub fn scope(&mut self, scope: &Scope) -> u32 {
        let info = ScopeInfo { slot_count: scope.slot_count, undefined_slot_count: scope.undefined_slot_count };
        append(&mut self.scopes, info)
    }

    pub fn function(&mut self, function: Arc<FunctionInfo>) -> u32 {
        append(&mut self.functions, function)
    }

    pub fn eval_site(&mut self, site: EvalSite) -> u32 {
        append(&mut self.eval_sites, site)
    }

    /// Bytecode with these tables and nothing else.
    pub fn into_bytecode(self) -> Bytecode {
        Bytecode {
            constants: self.constants.into(),
            property_sites: self.property_sites.into(),
            global_sites: self.global_sites.into(),
            keyed_site_count: self.keyed_site_count,
            call_site_count: self.call_site_count,
            literal_sites: self.literal_sites.into(),
            scopes: self.scopes.into(),
            functions: self.functions.into(),
            eval_sites: self.eval_sites.into(),
            ..Bytecode::default()
        }
    }
}

fn append<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}
