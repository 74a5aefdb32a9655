//! The types of values. A type that a module defines is one object in the whole process, so it is compared by address.

mod canonical;

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use minijs_machine::Type;
use minijs_object::{OpaqueClass, Value};

pub use canonical::TypeList;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ValType {
    /// Only in fields, as is `I16`.
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    V128,
    Ref(RefType),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RefType {
    pub is_nullable: bool,
    pub heap: HeapType,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HeapType {
    Func,
    Extern,
    Any,
    Eq,
    I31,
    Struct,
    Array,
    Exn,
    None,
    NoFunc,
    NoExtern,
    NoExn,
    Defined(&'static DefinedType),
}

/// How many of a type's ancestors machine code can test for without a call.
pub const LISTED_ANCESTORS: usize = 8;

#[repr(C)]
pub struct DefinedType {
    /// First, so that an object's class is its type.
    class: OpaqueClass,
    pub is_array: bool,
    pub is_final: bool,
    /// How many supertypes it has.
    pub depth: u8,
    /// By their depths, the addresses of its supertypes and then its own. The rest are 0.
    pub ancestors: [AtomicUsize; LISTED_ANCESTORS],
    /// Filled in once all the types that it may mention have addresses.
    definition: OnceLock<(Option<&'static DefinedType>, Composite)>,
}

pub enum Composite {
    Func(Signature),
    /// With the size of the whole object.
    Struct(Box<[Field]>, u32),
    Array(ValType),
}

pub struct Signature {
    pub parameters: Box<[ValType]>,
    pub results: Box<[ValType]>,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub ty: ValType,
    /// From the start of the object.
    pub offset: i32,
}

impl ValType {
    pub const EXTERN: Self = Self::nullable(HeapType::Extern);

    pub const fn nullable(heap: HeapType) -> Self {
        Self::Ref(RefType { is_nullable: true, heap })
    }

    /// A reference is a [`Value`]: `null`, an int32 for an `i31`, an object, or whatever the host has passed.
    pub fn machine(self) -> Type {
        match self {
            Self::I8 => Type::I8,
            Self::I16 => Type::I16,
            Self::I32 => Type::I32,
            Self::I64 | Self::Ref(_) => Type::I64,
            Self::F32 => Type::F32,
            Self::F64 => Type::F64,
            Self::V128 => Type::V128,
        }
    }

    pub fn size(self) -> usize {
        self.machine().size()
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Self::Ref(_))
    }

    pub fn default_bits(self) -> u64 {
        if self.is_reference() { Value::NULL.bits() } else { 0 }
    }

    /// Whether JavaScript has values for it.
    pub fn has_js_values(self) -> bool {
        !matches!(self, Self::V128 | Self::Ref(RefType { heap: HeapType::Exn | HeapType::NoExn, .. }))
    }

    pub fn is_subtype_of(self, other: Self) -> bool {
        match (self, other) {
            (Self::Ref(own), Self::Ref(other)) => {
                own.is_nullable <= other.is_nullable && own.heap.is_subtype_of(other.heap)
            }
            _ => self == other,
        }
    }
}

impl HeapType {
    /// The type next above, unless this is the top or the bottom of its hierarchy.
    fn parent(self) -> Option<Self> {
        match self {
            Self::Eq => Some(Self::Any),
            Self::I31 | Self::Struct | Self::Array => Some(Self::Eq),
            Self::Defined(defined) => Some(defined.supertype().map_or(
                match defined.composite() {
                    Composite::Func(_) => Self::Func,
                    Composite::Struct(..) => Self::Struct,
                    Composite::Array(_) => Self::Array,
                },
                Self::Defined,
            )),
            _ => None,
        }
    }

    pub fn top(self) -> Self {
        match self {
            Self::None => Self::Any,
            Self::NoFunc => Self::Func,
            Self::NoExtern => Self::Extern,
            Self::NoExn => Self::Exn,
            _ => self.parent().map_or(self, Self::top),
        }
    }

    pub fn is_bottom(self) -> bool {
        matches!(self, Self::None | Self::NoFunc | Self::NoExtern | Self::NoExn)
    }

    pub fn is_subtype_of(self, other: Self) -> bool {
        if self.is_bottom() {
            return self.top() == other.top();
        }
        std::iter::successors(Some(self), |ty| ty.parent()).any(|ty| ty == other)
    }
}

impl DefinedType {
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).expose_provenance()
    }

    pub fn class(&'static self) -> *const OpaqueClass {
        std::ptr::from_ref(self).cast()
    }

    fn definition(&self) -> &(Option<&'static DefinedType>, Composite) {
        self.definition.get().expect("a type is defined before it is handed out")
    }

    fn supertype(&self) -> Option<&'static Self> {
        self.definition().0
    }

    pub fn composite(&self) -> &Composite {
        &self.definition().1
    }

    pub fn is_subtype_of(&'static self, other: &'static Self) -> bool {
        HeapType::Defined(self).is_subtype_of(HeapType::Defined(other))
    }

    pub fn signature(&self) -> &Signature {
        let Composite::Func(signature) = self.composite() else { unreachable!("validation has found a function type") };
        signature
    }

    /// The fields of a struct, and the size of its objects.
    pub fn fields(&self) -> (&[Field], usize) {
        let Composite::Struct(fields, size) = self.composite() else { unreachable!("validation has found a struct") };
        (fields, *size as usize)
    }

    pub fn element(&self) -> ValType {
        let Composite::Array(element) = self.composite() else { unreachable!("validation has found an array") };
        *element
    }
}

impl PartialEq for DefinedType {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for DefinedType {}

impl std::hash::Hash for DefinedType {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl Signature {
    pub fn has_js_values(&self) -> bool {
        self.parameters.iter().chain(&self.results).all(|ty| ty.has_js_values())
    }
}
