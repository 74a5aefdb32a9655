//! From a module's types to the process's. Two recursion groups of the same structure give the same types.

use std::sync::atomic::Ordering;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use minijs_object::{OpaqueClass, layout};
use rustc_hash::FxHashMap;
use wasmparser::{self as parsed, AbstractHeapType, CompositeInnerType, StorageType, SubType};

use super::{Composite, DefinedType, Field, HeapType, LISTED_ANCESTORS, RefType, Signature, ValType};

/// A piece of the structure of a recursion group.
#[derive(PartialEq, Eq, Hash)]
enum Token {
    /// The start of a type: whether it is final, its kind, and how many parameters it has.
    Start(bool, u8, u32),
    Mutable,
    Outside(ValType),
    /// A reference to a type of the same group: whether it may be null, and the type's position.
    Inside(bool, u32),
    Supertype,
}

/// Groups are never freed, since objects and machine code point at them.
static GROUPS: LazyLock<Mutex<FxHashMap<Vec<Token>, &'static [DefinedType]>>> = LazyLock::new(Mutex::default);

/// The types of one module, by their indices. All that it is given has been validated.
#[derive(Default)]
pub struct TypeList(Vec<&'static DefinedType>);

fn module_index(index: parsed::UnpackedIndex) -> usize {
    index.as_module_index().expect("a reader gives indices into the module") as usize
}

fn supertype(ty: &SubType) -> Option<usize> {
    ty.supertype_idxs.first().map(|index| module_index(index.unpack()))
}

impl TypeList {
    /// The final type of functions with these parameters, which mention no defined type, and no result.
    pub fn procedure(parameters: Vec<parsed::ValType>) -> &'static DefinedType {
        Self::default().add_alone(CompositeInnerType::Func(parsed::FuncType::new(parameters, [])))
    }

    /// Adds a final type that is a group by itself.
    pub fn add_alone(&mut self, inner: CompositeInnerType) -> &'static DefinedType {
        let composite_type = parsed::CompositeType { inner, shared: false, descriptor_idx: None, describes_idx: None };
        self.add_group(&[SubType { is_final: true, supertype_idxs: Vec::new(), composite_type }]);
        self.0[self.0.len() - 1]
    }

    pub fn get(&self, index: u32) -> &'static DefinedType {
        self.0[index as usize]
    }

    pub fn heap(&self, ty: parsed::HeapType) -> HeapType {
        match ty {
            parsed::HeapType::Concrete(index) | parsed::HeapType::Exact(index) => {
                HeapType::Defined(self.0[module_index(index)])
            }
            parsed::HeapType::Abstract { ty, .. } => match ty {
                AbstractHeapType::Func => HeapType::Func,
                AbstractHeapType::Extern => HeapType::Extern,
                AbstractHeapType::Any => HeapType::Any,
                AbstractHeapType::None => HeapType::None,
                AbstractHeapType::NoExtern => HeapType::NoExtern,
                AbstractHeapType::NoFunc => HeapType::NoFunc,
                AbstractHeapType::Eq => HeapType::Eq,
                AbstractHeapType::Struct => HeapType::Struct,
                AbstractHeapType::Array => HeapType::Array,
                AbstractHeapType::I31 => HeapType::I31,
                AbstractHeapType::Exn => HeapType::Exn,
                AbstractHeapType::NoExn => HeapType::NoExn,
                AbstractHeapType::Cont | AbstractHeapType::NoCont => unreachable!("stack switching does not validate"),
            },
        }
    }

    pub fn reference(&self, ty: parsed::RefType) -> RefType {
        RefType { is_nullable: ty.is_nullable(), heap: self.heap(ty.heap_type()) }
    }

    pub fn value(&self, ty: parsed::ValType) -> ValType {
        match ty {
            parsed::ValType::I32 => ValType::I32,
            parsed::ValType::I64 => ValType::I64,
            parsed::ValType::F32 => ValType::F32,
            parsed::ValType::F64 => ValType::F64,
            parsed::ValType::V128 => ValType::V128,
            parsed::ValType::Ref(ty) => ValType::Ref(self.reference(ty)),
        }
    }

    fn storage(&self, ty: StorageType) -> ValType {
        match ty {
            StorageType::I8 => ValType::I8,
            StorageType::I16 => ValType::I16,
            StorageType::Val(ty) => self.value(ty),
        }
    }

    pub fn add_group(&mut self, group: &[SubType]) {
        let mut tokens = Vec::new();
        group.iter().for_each(|ty| self.describe(ty, &mut tokens));
        let mut groups = GROUPS.lock().unwrap_or_else(PoisonError::into_inner);
        match groups.get(&tokens) {
            Some(&known) => self.0.extend(known),
            None => _ = groups.insert(tokens, self.define(group)),
        }
    }

    fn describe(&self, ty: &SubType, tokens: &mut Vec<Token>) {
        let concrete = |is_nullable, index: usize| match self.0.get(index) {
            Some(outside) => Token::Outside(ValType::Ref(RefType { is_nullable, heap: HeapType::Defined(outside) })),
            None => Token::Inside(is_nullable, (index - self.0.len()) as u32),
        };
        let token = |ty: StorageType| match ty {
            StorageType::Val(parsed::ValType::Ref(ty)) if let Some(index) = ty.type_index() => {
                concrete(ty.is_nullable(), module_index(index.unpack()))
            }
            _ => Token::Outside(self.storage(ty)),
        };
        let field = |field: &parsed::FieldType| {
            field.mutable.then_some(Token::Mutable).into_iter().chain([token(field.element_type)])
        };
        match &ty.composite_type.inner {
            CompositeInnerType::Func(function) => {
                tokens.push(Token::Start(ty.is_final, 0, function.params().len() as u32));
                tokens
                    .extend(function.params().iter().chain(function.results()).map(|&ty| token(StorageType::Val(ty))));
            }
            CompositeInnerType::Struct(fields) => {
                tokens.push(Token::Start(ty.is_final, 1, 0));
                tokens.extend(fields.fields.iter().flat_map(field));
            }
            CompositeInnerType::Array(array) => {
                tokens.push(Token::Start(ty.is_final, 2, 0));
                tokens.extend(field(&array.0));
            }
            CompositeInnerType::Cont(_) => unreachable!("stack switching does not validate"),
        }
        if let Some(index) = supertype(ty) {
            tokens.extend([Token::Supertype, concrete(false, index)]);
        }
    }

    fn define(&mut self, group: &[SubType]) -> &'static [DefinedType] {
        let mut declared: Vec<DefinedType> = Vec::with_capacity(group.len());
        for ty in group {
            let depth_of =
                |index: usize| self.0.get(index).map_or_else(|| declared[index - self.0.len()].depth, |ty| ty.depth);
            declared.push(DefinedType {
                class: class(&ty.composite_type.inner),
                is_array: matches!(ty.composite_type.inner, CompositeInnerType::Array(_)),
                is_final: ty.is_final,
                depth: supertype(ty).map_or(0, |index| depth_of(index) + 1),
                ancestors: Default::default(),
                definition: OnceLock::new(),
            });
        }
        let defined: &'static [DefinedType] = declared.leak();
        self.0.extend(defined);
        for (ty, own) in group.iter().zip(defined) {
            own.definition.get_or_init(|| (supertype(ty).map(|index| self.0[index]), self.composite(ty)));
            let ancestors = std::iter::successors(Some(own), |ty| ty.supertype());
            for ancestor in ancestors.filter(|ancestor| usize::from(ancestor.depth) < LISTED_ANCESTORS) {
                own.ancestors[usize::from(ancestor.depth)].store(ancestor.address(), Ordering::Relaxed);
            }
        }
        defined
    }

    /// A subtype's fields start as its supertype's do, so they lie in the order of their declaration.
    fn composite(&self, ty: &SubType) -> Composite {
        let values = |types: &[parsed::ValType]| types.iter().map(|&ty| self.value(ty)).collect();
        match &ty.composite_type.inner {
            CompositeInnerType::Func(function) => Composite::Func(Signature {
                parameters: values(function.params()),
                results: values(function.results()),
            }),
            CompositeInnerType::Struct(declared) => {
                let mut end = 0;
                let place = |(field, offset): (&parsed::FieldType, usize)| {
                    let ty = self.storage(field.element_type);
                    end = offset + ty.size();
                    Field { ty, offset: layout::OPAQUE_DATA + offset as i32 }
                };
                let fields = declared.fields.iter().zip(offsets(&declared.fields)).map(place).collect();
                Composite::Struct(fields, layout::OPAQUE_DATA as u32 + end.next_multiple_of(8) as u32)
            }
            CompositeInnerType::Array(array) => Composite::Array(self.storage(array.0.element_type)),
            CompositeInnerType::Cont(_) => unreachable!("stack switching does not validate"),
        }
    }
}

fn is_reference(field: &parsed::FieldType) -> bool {
    matches!(field.element_type, StorageType::Val(parsed::ValType::Ref(_)))
}

/// Where each field is in a struct's data.
fn offsets(fields: &[parsed::FieldType]) -> impl Iterator<Item = usize> {
    fields.iter().scan(0, |end: &mut usize, field| {
        let size = if is_reference(field) { 8 } else { TypeList::default().storage(field.element_type).size() };
        let offset = end.next_multiple_of(size.min(8));
        *end = offset + size;
        Some(offset)
    })
}

fn class(ty: &CompositeInnerType) -> OpaqueClass {
    match ty {
        CompositeInnerType::Struct(declared) => {
            let placed = declared.fields.iter().zip(offsets(&declared.fields));
            let words = placed.filter(|(field, _)| is_reference(field)).map(|(_, offset)| offset as u32 / 8);
            OpaqueClass::Words(words.collect::<Vec<_>>().leak())
        }
        CompositeInnerType::Array(array) if is_reference(&array.0) => OpaqueClass::Counted,
        _ => OpaqueClass::Words(&[]),
    }
}
