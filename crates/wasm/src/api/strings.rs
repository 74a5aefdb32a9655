//! The imports that the engine itself supplies when a module is compiled to ask for them: the functions of
//! `wasm:js-string`, and string constants.

use minijs_object::{Args, Gc, JsResult, JsString, Native, NativeFn, Value, Vm};
use wasmparser::{ArrayType, CompositeInnerType, FieldType, FuncType, RefType, StorageType, UnpackedIndex};

use super::arguments::Dictionary;
use crate::module::{ExternKind, Import, Invalid, Module};
use crate::runtime::Trap;
use crate::store::aggregate::Array;
use crate::types::{self, DefinedType, HeapType, TypeList, ValType};

/// The types that the functions have in their signatures.
#[derive(Clone, Copy)]
enum Operand {
    Integer,
    Nullable,
    String,
    /// A nullable array of mutable 16-bit integers.
    Units,
}

struct Builtin {
    native: Native,
    parameters: &'static [Operand],
    result: Operand,
}

const fn builtin(name: &'static str, parameters: &'static [Operand], result: Operand, call: NativeFn) -> Builtin {
    Builtin { native: Native::function(name, parameters.len() as u8, call), parameters, result }
}

static BUILTINS: [Builtin; 13] = {
    use Operand::{Integer, Nullable, String, Units};
    [
        builtin("test", &[Nullable], Integer, |_, args| Ok(Value::int32(args.get(0).is_string().into()))),
        builtin("cast", &[Nullable], String, |vm, args| string(vm, args, 0).map(Value::from)),
        builtin("fromCharCodeArray", &[Units, Integer, Integer], String, from_units),
        builtin("intoCharCodeArray", &[Nullable, Units, Integer], Integer, into_units),
        builtin("fromCharCode", &[Integer], String, |vm, args| Ok(vm.char_string(unsigned(args, 0) as u16).into())),
        builtin("fromCodePoint", &[Integer], String, from_code_point),
        builtin("charCodeAt", &[Nullable, Integer], Integer, |vm, args| read_at(vm, args, false)),
        builtin("codePointAt", &[Nullable, Integer], Integer, |vm, args| read_at(vm, args, true)),
        builtin("length", &[Nullable], Integer, |vm, args| Ok(string(vm, args, 0)?.len().into())),
        builtin("concat", &[Nullable, Nullable], String, |vm, args| {
            let (first, second) = (string(vm, args, 0)?, string(vm, args, 1)?);
            vm.concat(first, second).map(Value::from)
        }),
        builtin("substring", &[Nullable, Integer, Integer], String, substring),
        builtin("equals", &[Nullable, Nullable], Integer, equals),
        builtin("compare", &[Nullable, Nullable], Integer, |vm, args| {
            let (first, second) = (string(vm, args, 0)?, string(vm, args, 1)?);
            Ok(Value::int32(first.compare(vm, second)? as i32))
        }),
    ]
};

impl Builtin {
    fn ty(&self) -> &'static DefinedType {
        let mut types = TypeList::default();
        types.add_alone(CompositeInnerType::Array(ArrayType(FieldType {
            element_type: StorageType::I16,
            mutable: true,
        })));
        let units = UnpackedIndex::Module(0).pack().expect("0 is a small index");
        let ty = |operand: &Operand| match operand {
            Operand::Integer => wasmparser::ValType::I32,
            Operand::Nullable => wasmparser::ValType::EXTERNREF,
            Operand::String => RefType::EXTERN.into(),
            Operand::Units => RefType::concrete(true, units).into(),
        };
        types.add_alone(CompositeInnerType::Func(FuncType::new(self.parameters.iter().map(ty), [ty(&self.result)])))
    }
}

/// What a module was compiled with.
pub struct Builtins {
    has_strings: bool,
    /// The name of the module whose imports are strings: each is its own name.
    constants: Option<String>,
    is_repeated: bool,
}

impl Builtins {
    /// The API has sets of other names ignored, so that a module can bring its own functions instead.
    pub fn read(vm: &mut Vm, options: Dictionary) -> JsResult<Self> {
        let mut names = Vec::new();
        if let Some(sets) = options.get(vm, "builtins")? {
            sets.iterate(vm, |vm, name| name.to_rust_string(vm).map(|name| names.push(name)))?;
        }
        let constants = options.get(vm, "importedStringConstants")?.filter(|name| !name.is_null());
        let constants = constants.map(|name| name.to_rust_string(vm)).transpose()?;
        names.sort_unstable();
        let is_repeated = names.windows(2).any(|pair| pair[0] == pair[1]);
        Ok(Self { has_strings: names.iter().any(|name| name == "js-string"), constants, is_repeated })
    }

    fn is_constant(&self, import: &Import) -> bool {
        self.constants.as_deref() == Some(&import.module)
    }

    fn function(&self, import: &Import) -> Option<&'static Builtin> {
        let is_asked = self.has_strings && &*import.module == "wasm:js-string";
        BUILTINS.iter().find(|builtin| is_asked && builtin.native.path == &*import.name)
    }

    pub fn supplies(&self, import: &Import) -> bool {
        self.is_constant(import) || self.function(import).is_some()
    }

    /// For an import that it supplies.
    pub fn value(&self, vm: &mut Vm, import: &Import) -> Value {
        match self.function(import).filter(|_| !self.is_constant(import)) {
            Some(builtin) => vm.new_native(&builtin.native).into(),
            None => vm.string(&import.name).into(),
        }
    }

    pub fn check(&self, module: &Module) -> Result<(), Invalid> {
        let string = ValType::Ref(types::RefType { is_nullable: false, heap: HeapType::Extern });
        let fits = |import: &&Import| match (import.kind, self.function(import)) {
            (ExternKind::Global, _) if self.is_constant(import) => {
                let global = &module.globals[import.index as usize];
                !global.is_mutable && string.is_subtype_of(global.ty)
            }
            _ if self.is_constant(import) => false,
            (ExternKind::Function, Some(builtin)) => builtin.ty() == module.functions[import.index as usize],
            (_, builtin) => builtin.is_none(),
        };
        let message = match module.imports.iter().find(|import| !fits(import)) {
            Some(import) => {
                format!("the import {:?} {:?} does not have the built-in's type", import.module, import.name)
            }
            None if self.is_repeated => "a set of builtins is named twice".into(),
            None => return Ok(()),
        };
        Err(Invalid { message, offset: 0 })
    }
}

fn string(vm: &mut Vm, args: Args, position: usize) -> JsResult<Gc<JsString>> {
    args.get(position).as_string().ok_or_else(|| Trap::IllegalCast.throw(vm))
}

fn unsigned(args: Args, position: usize) -> u32 {
    args.get(position).as_int32().expect("the signature has an integer there") as u32
}

/// Some of the elements of the array at a position. They are not used after the next allocation.
fn units<'a>(vm: &mut Vm, args: Args<'a>, position: usize, count: Option<u32>) -> JsResult<&'a mut [u16]> {
    let array = Array::of(args.get(position)).ok_or_else(|| Trap::NullReference.throw(vm))?;
    let bytes = count.and_then(|count| array.bytes(unsigned(args, position + 1), count));
    let bytes = bytes.ok_or_else(|| Trap::ArrayBounds.throw(vm))?;
    // SAFETY: by the signature the elements have 16 bits, and the caller of the function keeps the array alive.
    Ok(unsafe { std::slice::from_raw_parts_mut(bytes.cast(), bytes.len() / 2) })
}

fn from_units(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let units = units(vm, args, 0, unsigned(args, 2).checked_sub(unsigned(args, 1)))?;
    vm.check_string_length(units.len())?;
    Ok(vm.string_from_utf16(units).into())
}

fn into_units(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = string(vm, args, 0)?.try_flat(vm)?;
    let length = text.chars().len();
    text.chars().copy_to(units(vm, args, 1, Some(length as u32))?);
    Ok(length.into())
}

fn from_code_point(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let code_point = unsigned(args, 0);
    match (u16::try_from(code_point), char::from_u32(code_point)) {
        (Ok(unit), _) => Ok(vm.char_string(unit).into()),
        (_, Some(character)) => Ok(vm.string_from_utf16(character.encode_utf16(&mut [0; 2])).into()),
        _ => Err(Trap::InvalidCodePoint.throw(vm)),
    }
}

fn read_at(vm: &mut Vm, args: Args, joins_pairs: bool) -> JsResult<Value> {
    let text = string(vm, args, 0)?.try_flat(vm)?;
    let index = unsigned(args, 1) as usize;
    let unit = text.chars().get(index).ok_or_else(|| Trap::StringBounds.throw(vm))?;
    Ok(if joins_pairs { text.chars().code_point_at(index).0 } else { unit.into() }.into())
}

fn substring(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = string(vm, args, 0)?.try_flat(vm)?.string();
    let end = text.len().min(unsigned(args, 2) as usize);
    Ok(text.substring(vm, end.min(unsigned(args, 1) as usize), end).into())
}

fn equals(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let mut nullable = |position| (!args.get(position).is_null()).then(|| string(vm, args, position)).transpose();
    let are_equal = match (nullable(0)?, nullable(1)?) {
        (Some(first), Some(second)) => first.equals(vm, second),
        (first, second) => first.is_none() && second.is_none(),
    };
    Ok(Value::int32(are_equal.into()))
}
