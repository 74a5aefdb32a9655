//! What the pre-parser records of a source, so that any one function can be parsed later on its own.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Position;
use crate::ast::{FunctionKind, MethodKind};
use crate::boa::Edit;

/// The functions of a valid source, and the edits that make its text fit for boa.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// In the order of their ends, so the top level is last.
    pub(crate) functions: Vec<FunctionOutline>,
    pub(crate) captures: Vec<Capture>,
    /// In [their order](Edit::order).
    pub(crate) edits: Vec<Edit>,
    /// The source spells out a read of `arguments` or `caller` on a function: a sloppy one of its own by name, or
    /// `arguments.callee`.
    pub inspects_calls: bool,
}

impl Outline {
    /// How many functions the source has, its top level included.
    pub fn function_count(&self) -> usize {
        self.functions.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FunctionFlags(u16);

bitflags::bitflags! {
    impl FunctionFlags: u16 {
        const ASYNC = 1 << 0;
        const GENERATOR = 1 << 1;
        const STRICT = 1 << 2;
        const SIMPLE_PARAMETERS = 1 << 3;
        /// An arrow whose body is an expression.
        const EXPRESSION_BODY = 1 << 4;
        /// A function expression that can refer to itself by its name.
        const BINDS_NAME = 1 << 5;
        /// It, or a function inside it, has a direct eval.
        const CONTAINS_EVAL = 1 << 6;
        // What it uses, or an arrow or an eval inside it may use.
        const USES_THIS = 1 << 7;
        const USES_NEW_TARGET = 1 << 8;
        const USES_ARGUMENTS = 1 << 9;
        const USES_SUPER_PROPERTY = 1 << 10;
        const USES_SUPER_CALL = 1 << 11;
    }
}

/// One function, or the top level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FunctionOutline {
    pub kind: FunctionKind,
    pub method_kind: MethodKind,
    pub flags: FunctionFlags,
    /// What `toString` gives.
    pub range: Range<Position>,
    /// Where the name of a declaration or an expression is.
    pub name: Option<Position>,
    /// Without the parentheses.
    pub parameters: Range<Position>,
    /// Without the braces.
    pub body: Range<Position>,
    /// The `length` property.
    pub length: u32,
    /// How many distinct `this.name = ...` stores it has.
    pub this_property_count: u32,
    /// Its part of [`Outline::captures`], which is in the order of the source.
    pub captures: Range<u32>,
}

/// Stands for all the uses that inner functions make of one variable. It is one of them: a write, if there is any.
///
/// It belongs to the function that declares the variable. Lists of the outer names that each function uses would say
/// the same, but would repeat a name for every level of nesting.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Capture {
    pub position: Position,
    pub is_write: bool,
}

/// A name in an import or an export.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ModuleName {
    /// The word or the string at this place.
    At(Position),
    Default,
}

/// A module's import and export declarations, which boa never sees.
#[derive(Debug, Default)]
pub(crate) struct ModuleOutline {
    /// The declarations that name another module.
    pub requests: Vec<RequestOutline>,
    /// Pairs of a local name and the name that it is exported as.
    pub exports: Vec<(ModuleName, ModuleName)>,
}

/// An `import` or an `export ... from`. The name in the other module is `None` for its namespace.
#[derive(Debug, Default)]
pub(crate) struct RequestOutline {
    pub specifier: Position,
    /// Where each key and its value are.
    pub attributes: Vec<(Position, Position)>,
    /// Pairs of the name in the other module and the local binding.
    pub imports: Vec<(Option<ModuleName>, Position)>,
    /// Pairs of the name in the other module and the name that it is exported as.
    pub re_exports: Vec<(Option<ModuleName>, ModuleName)>,
    /// It is an `export * from`.
    pub exports_all: bool,
}
