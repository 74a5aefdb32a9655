//! A module that has been validated: all that is known of it but the meaning of its functions' bodies.

mod decode;
mod names;
mod validate;

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use wasmparser::{BinaryReader, FunctionBody, OperatorsReader, WasmFeatures};

use crate::layout::InstanceLayout;
use crate::types::{DefinedType, TypeList, ValType};

pub use validate::{Invalid, validate};

/// WebAssembly 3.0 without threads, and the earlier form of exceptions.
const FEATURES: WasmFeatures =
    WasmFeatures::WASM3.difference(WasmFeatures::THREADS).union(WasmFeatures::LEGACY_EXCEPTIONS);

/// Part of a module's bytes.
pub type Span = Range<usize>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExternKind {
    Function,
    Table,
    Memory,
    Global,
    Tag,
}

impl ExternKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Table => "table",
            Self::Memory => "memory",
            Self::Global => "global",
            Self::Tag => "tag",
        }
    }
}

pub struct Import {
    pub module: Box<str>,
    pub name: Box<str>,
    pub kind: ExternKind,
    /// Among the things of its kind.
    pub index: u32,
}

pub struct Export {
    pub name: Box<str>,
    pub kind: ExternKind,
    pub index: u32,
}

/// The size of a memory in pages, or of a table in elements.
#[derive(Clone, Copy)]
pub struct Limits {
    pub is_64: bool,
    pub minimum: u64,
    pub maximum: Option<u64>,
}

impl Limits {
    /// Whether something with these limits can be imported as `wanted`.
    pub fn satisfy(self, wanted: Self) -> bool {
        let is_bounded = wanted.maximum.is_none_or(|wanted| self.maximum.is_some_and(|own| own <= wanted));
        self.is_64 == wanted.is_64 && self.minimum >= wanted.minimum && is_bounded
    }

    pub fn address_type(self) -> ValType {
        if self.is_64 { ValType::I64 } else { ValType::I32 }
    }
}

pub struct TableDeclaration {
    pub element: ValType,
    pub limits: Limits,
    pub initializer: Option<Span>,
}

pub struct GlobalDeclaration {
    pub ty: ValType,
    pub is_mutable: bool,
    /// An imported global has none.
    pub initializer: Option<Span>,
}

impl GlobalDeclaration {
    /// Whether its value lies outside the instance.
    pub fn is_indirect(&self) -> bool {
        self.is_mutable && self.initializer.is_none()
    }
}

pub enum Mode {
    Passive,
    Declared,
    /// It is copied into a table or memory, at the offset that an expression gives.
    Active(u32, Span),
}

pub enum Items {
    Functions(Vec<u32>),
    Expressions(Vec<Span>),
}

pub struct Segment<T> {
    pub mode: Mode,
    pub contents: T,
}

/// In each list, what is imported comes first.
#[derive(Default)]
pub struct Module {
    pub bytes: Vec<u8>,
    pub types: TypeList,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    pub functions: Vec<&'static DefinedType>,
    pub imported_functions: u32,
    bodies: Vec<Span>,
    pub tables: Vec<TableDeclaration>,
    pub memories: Vec<Limits>,
    pub globals: Vec<GlobalDeclaration>,
    pub tags: Vec<&'static DefinedType>,
    pub elements: Vec<Segment<Items>>,
    pub data: Vec<Segment<Span>>,
    pub start: Option<u32>,
    /// The name and the contents of each.
    pub custom_sections: Vec<(Box<str>, Span)>,
    /// If it has, any call may return from a function of another instance.
    pub has_tail_calls: bool,
    pub layout: InstanceLayout,
    url: OnceLock<String>,
    function_names: OnceLock<FxHashMap<u32, Box<str>>>,
}

impl Module {
    fn reader(&self, span: &Span) -> BinaryReader<'_> {
        BinaryReader::new_features(&self.bytes[span.clone()], span.start as u64, FEATURES)
    }

    pub fn expression(&self, span: &Span) -> OperatorsReader<'_> {
        OperatorsReader::new(self.reader(span))
    }

    fn body_span(&self, function: u32) -> &Span {
        &self.bodies[(function - self.imported_functions) as usize]
    }

    pub fn body(&self, function: u32) -> FunctionBody<'_> {
        FunctionBody::new(self.reader(self.body_span(function)))
    }

    pub fn body_size(&self, function: u32) -> usize {
        self.body_span(function).len()
    }
}

/// What reading validated bytes gives.
pub fn valid<T>(read: wasmparser::Result<T>) -> T {
    read.expect("the module has been validated")
}
