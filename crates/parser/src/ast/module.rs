//! What a module imports and exports.

use serde::{Deserialize, Serialize};

use crate::{Location, Name, Position};

/// The import and export entries of a module.
///
/// Every imported or exported variable has a [`Location::Cell`](crate::Location::Cell) in the module's context, which is
/// the context of the top-level function's scope. Linking fills those slots: with a new cell for each of
/// `local_cells`, and with the exporter's cell for each of `imports`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ModuleEntries {
    /// The modules that it names, in source order and without repeats.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<ImportEntry>,
    /// The cells that this module owns.
    pub local_cells: Vec<LocalCell>,
    pub local_exports: Vec<LocalExport>,
    /// Re-exports, also of names that were imported first.
    pub indirect_exports: Vec<IndirectExport>,
    /// For each `export * from`, its index in `requests`.
    pub star_exports: Vec<u32>,
    /// The layout of the module's context, as in [`Scope`](crate::Scope).
    pub slot_count: u32,
    pub undefined_slot_count: u32,
    /// Where each of its top-level function declarations is stored, in order.
    pub hoisted_functions: Vec<Location>,
}

/// A specifier with its attributes, which are sorted by key.
#[derive(Debug, Serialize, Deserialize)]
pub struct ModuleRequest {
    pub specifier: Name,
    pub attributes: Box<[(Name, Name)]>,
    pub position: Position,
}

/// One imported binding.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ImportEntry {
    /// An index in `requests`.
    pub request: u32,
    /// `None` for the namespace.
    pub import_name: Option<Name>,
    pub slot: u32,
    pub position: Position,
}

/// The cell of an exported variable.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LocalCell {
    pub slot: u32,
    /// True for a `var`. The others start as the hole.
    pub starts_undefined: bool,
}

/// An export of one of the module's own variables.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LocalExport {
    pub export_name: Name,
    pub slot: u32,
}

/// An export of another module's binding.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct IndirectExport {
    pub export_name: Name,
    /// An index in `requests`.
    pub request: u32,
    /// `None` for the namespace.
    pub import_name: Option<Name>,
    pub position: Position,
}
