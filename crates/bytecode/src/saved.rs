//! A program's bytecode as bytes, for a cache. Only the build that wrote them can read them.
//!
//! ```text
//! function 0 | function 1 | ... | outline | root | offset of the root | checksum
//! ```
//!
//! Each part is in postcard's format. A function is read at its first call, and one that was never compiled is parsed
//! then as usual, so restoring costs little more than the checksum.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};

use minijs_parser::ast::{FunctionHeader, ModuleEntries};
use minijs_parser::{Deferred, Environment, Options, OuterDeclarations, Outline, ProgramKind, Source, SourceOrigin};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128, xxh3_128_with_seed};

use crate::function::Code;
use crate::{Bytecode, FunctionInfo, Program};

/// The bytes that a program was restored from.
pub(crate) struct Saved {
    bytes: Vec<u8>,
    /// Where each function starts, and then the outline.
    offsets: Vec<u64>,
}

/// What a function's bytecode has of a function inside it.
#[derive(Serialize, Deserialize)]
struct Inner {
    header: FunctionHeader,
    deferred: Option<Deferred>,
    saved_index: Option<u32>,
}

/// A function has an environment of its own only if it was deferred.
type FunctionPart<E, B> = (Option<E>, B, Vec<Inner>);
/// The top level's header and environment, the program's declarations and module entries, `inspects_calls`, and the
/// offsets.
type Root<E, D, M> = (FunctionHeader, E, D, M, bool, Vec<u64>);

/// A hash of all that a program's bytecode depends on, but for the engine's build. A direct eval has none.
pub fn cache_key(source: &Source, kind: ProgramKind, origin: SourceOrigin<'_>, options: Options<'_>) -> Option<u128> {
    let body_start = match origin {
        SourceOrigin::Host => 0,
        SourceOrigin::DynamicFunction { body_start } => body_start,
        SourceOrigin::DirectEval(..) => return None,
    };
    let mut hasher = Xxh3::new();
    hasher.update(&xxh3_128(source.bytes()).to_le_bytes());
    hasher.update(&body_start.to_le_bytes());
    hasher.update(&[kind as u8, options.natives.is_some().into()]);
    Some(hasher.digest128())
}

/// Covers the key too, so that bytes cannot be taken for those of another source.
fn checksum(bytes: &[u8], key: u128) -> [u8; 16] {
    (xxh3_128_with_seed(bytes, key as u64) ^ key).to_le_bytes()
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("bytecode is plain data");
}

/// The functions of a program that have been compiled so far, given its top level and its [`cache_key`].
pub fn save(top_level: &FunctionInfo, key: u128) -> Vec<u8> {
    let program = top_level.program();
    let mut bytes = Vec::new();
    let mut offsets = Vec::new();
    let mut functions = vec![top_level];
    while let Some(&function) = functions.get(offsets.len()) {
        function.compile().expect("it has code, or its code was saved");
        let code = function.code().expect("it has been compiled");
        let mut inner_functions = Vec::with_capacity(code.bytecode.functions.len());
        for inner in &code.bytecode.functions {
            let has_code = inner.code().is_some() || inner.saved_index.is_some();
            let saved_index = has_code.then_some(functions.len() as u32);
            if has_code {
                functions.push(inner);
            }
            inner_functions.push(Inner { header: inner.header.clone(), deferred: inner.deferred, saved_index });
        }
        offsets.push(bytes.len() as u64);
        let environment = function.deferred.map(|_| &*code.environment);
        let part: FunctionPart<_, _> = (environment, &code.bytecode, inner_functions);
        append(&mut bytes, &part);
    }
    offsets.push(bytes.len() as u64);
    append(&mut bytes, program.outline());

    let root_offset = bytes.len() as u64;
    let header = top_level.header.clone();
    let root: Root<_, _, _> =
        (header, &*program.environment, &program.declarations, &program.module, program.inspects_calls, offsets);
    append(&mut bytes, &root);
    bytes.extend(root_offset.to_le_bytes());
    bytes.extend(checksum(&bytes, key));
    bytes
}

/// The top level of the program that [`save`] wrote for this source and key, or `None` if the bytes are damaged.
///
/// # Safety
/// The interpreter trusts bytecode. Bytes whose checksum is right must have been written by this build.
pub unsafe fn restore(bytes: Vec<u8>, key: u128, source: &Arc<Source>, kind: ProgramKind) -> Option<Arc<FunctionInfo>> {
    let (checked, sum) = bytes.split_last_chunk()?;
    if *sum != checksum(checked, key) {
        return None;
    }
    let (parts, root_offset) = checked.split_last_chunk()?;
    let root: Root<Environment, OuterDeclarations, ModuleEntries> =
        postcard::from_bytes(parts.get(u64::from_le_bytes(*root_offset) as usize..)?).ok()?;
    let (header, environment, declarations, module, inspects_calls, offsets) = root;
    let program = Arc::new(Program {
        kind,
        source: source.clone(),
        declarations,
        module,
        inspects_calls,
        environment: Arc::new(environment),
        outline: OnceLock::new(),
        saved: Some(Saved { bytes, offsets }),
        parsed_functions: AtomicU32::new(0),
    });
    let mut top_level = FunctionInfo::new(&program, header, &program.environment, None);
    top_level.saved_index = Some(0);
    top_level.compile().ok()?;
    Some(Arc::new(top_level))
}

impl Saved {
    fn read<'a, T: Deserialize<'a>>(&'a self, part: usize) -> T {
        postcard::from_bytes(&self.bytes[self.offsets[part] as usize..]).expect("the checksum was right")
    }

    pub fn read_outline(&self) -> Outline {
        self.read(self.offsets.len() - 1)
    }
}

/// The code of `function`, which is the saved function `index` of its program.
pub(crate) fn read_code(function: &FunctionInfo, index: u32) -> Code {
    let program = function.program();
    let saved = program.saved.as_ref().expect("only a restored program has saved functions");
    let (own, mut bytecode, inner_functions): FunctionPart<Environment, Bytecode> = saved.read(index as usize);
    let environment = match (own, &function.deferred) {
        (Some(mut own), Some(deferred)) => {
            own.set_outer(function.outer.clone(), deferred);
            Arc::new(own)
        }
        _ => function.outer.clone(),
    };
    let restore_inner = |inner: Inner| {
        let mut info = FunctionInfo::new(program, inner.header, &environment, inner.deferred);
        info.saved_index = inner.saved_index;
        Arc::new(info)
    };
    bytecode.functions = inner_functions.into_iter().map(restore_inner).collect();
    Code { bytecode, environment }
}

/// A BigInt as its bytes.
pub(crate) mod big_integer {
    use num_bigint::BigInt;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(value: &BigInt, serializer: S) -> Result<S::Ok, S::Error> {
        value.to_signed_bytes_le().serialize(serializer)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Box<BigInt>, D::Error> {
        Ok(Box::new(BigInt::from_signed_bytes_le(&Vec::deserialize(deserializer)?)))
    }
}
