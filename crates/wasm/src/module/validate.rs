//! Validation, which is the only pass over all of a module's code. A large module's is shared among threads.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use wasmparser::{
    FuncToValidate, FuncValidator, FuncValidatorAllocations, FunctionBody, Parser, ValidPayload, Validator,
    ValidatorResources,
};

use super::FEATURES;

/// The limit that the JavaScript API sets.
const MAX_MODULE_SIZE: usize = 1 << 30;
/// A thread is worth starting for this much code.
const BYTES_PER_THREAD: usize = 256 << 10;
const FUNCTIONS_PER_TURN: usize = 32;

pub struct Invalid {
    pub message: String,
    pub offset: u64,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} @+{}", self.message, self.offset)
    }
}

impl From<wasmparser::BinaryReaderError> for Invalid {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        Self { message: error.message().split_whitespace().collect::<Vec<_>>().join(" "), offset: error.offset() }
    }
}

type Unchecked<'a> = (FuncToValidate<ValidatorResources>, FunctionBody<'a>);

/// Says whether any function has a tail call. Once `stop` is set, it soon gives up with an error.
pub fn validate(bytes: &[u8], stop: &AtomicBool) -> Result<bool, Invalid> {
    if bytes.len() > MAX_MODULE_SIZE {
        return Err(Invalid { message: "the module is larger than 1 GB".into(), offset: MAX_MODULE_SIZE as u64 });
    }
    let mut validator = Validator::new_with_features(FEATURES);
    let mut parser = Parser::new(0);
    parser.set_features(FEATURES);
    let mut functions = Vec::new();
    for payload in parser.parse_all(bytes) {
        if let ValidPayload::Func(function, body) = validator.payload(&payload?)? {
            functions.push((function, body));
        }
    }
    let wanted = functions.iter().map(|(_, body)| body.as_bytes().len()).sum::<usize>() / BYTES_PER_THREAD;
    let threads = if wanted > 1 { wanted.min(std::thread::available_parallelism().map_or(1, usize::from)) } else { 1 };
    let queue = Mutex::new(functions.into_iter());
    let work = || validate_functions(&queue, stop);
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let joined =
            others.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work()].into_iter().chain(joined).collect()
    });
    let has_tail_calls = outcomes.iter().any(|outcome| matches!(outcome, Ok(true)));
    outcomes.into_iter().filter_map(Result::err).min_by_key(|error| error.offset).map_or(Ok(has_tail_calls), Err)
}

fn validate_functions(queue: &Mutex<std::vec::IntoIter<Unchecked>>, stop: &AtomicBool) -> Result<bool, Invalid> {
    let mut allocations = FuncValidatorAllocations::default();
    let mut has_tail_calls = false;
    loop {
        let turn: Vec<_> =
            queue.lock().expect("taking a turn cannot panic").by_ref().take(FUNCTIONS_PER_TURN).collect();
        if turn.is_empty() {
            return Ok(has_tail_calls);
        }
        for (function, body) in turn {
            if stop.load(Ordering::Relaxed) {
                return Err(Invalid { message: "validation was interrupted".into(), offset: body.range().start });
            }
            let mut validator = function.into_validator(allocations);
            has_tail_calls |= validate_body(&mut validator, &body)?;
            allocations = validator.into_allocations();
        }
    }
}

fn validate_body(validator: &mut FuncValidator<ValidatorResources>, body: &FunctionBody) -> wasmparser::Result<bool> {
    const TAIL_CALL_OPCODES: [u8; 3] = [0x12, 0x13, 0x15];
    let mut reader = body.get_binary_reader();
    validator.read_locals(&mut reader)?;
    let mut has_tail_calls = false;
    while let Some(opcode) = body.as_bytes().get(reader.current_position()) {
        has_tail_calls |= TAIL_CALL_OPCODES.contains(opcode);
        reader.visit_operator(&mut validator.visitor(reader.original_position()))??;
    }
    reader.finish_expression(&validator.visitor(reader.original_position()))?;
    Ok(has_tail_calls)
}
