//! The engine's state, which every operation is handed.

mod collect;
mod exception;
mod hooks;
mod interrupt;
mod jobs;
mod names;
mod pieces;
mod stack;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;

use minijs_heap::{Gc, Heap, HeapOptions};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::exception::Termination;
pub use self::hooks::Hooks;
pub use self::interrupt::InterruptHandle;
pub use self::jobs::{CleanupQueue, Job};
pub use self::names::{Names, PrivateKeys, Symbols};
pub use self::stack::ValueStack;
use crate::feedback::MegamorphicCache;
use crate::string::InternTable;
use crate::{
    Definitions, Frame, JsString, Object, Promise, Protector, Realm, Shape, Symbol, Tiering, Value, Watchpoint,
};

type InterruptListener = Box<dyn Fn(&Vm)>;
type FunctionListener = Box<dyn Fn(&minijs_bytecode::FunctionInfo)>;

/// One engine: a heap, its realms, and what is running in them. It stays at one address, in its box.
#[repr(C)]
pub struct Vm {
    /// The lowest address that the native stack may reach, or `usize::MAX` while an interrupt is pending.
    pub(crate) stack_limit: AtomicUsize,
    /// The innermost frame, while Rust code runs.
    pub top_frame: *const Frame,
    pub(crate) realm: Option<Gc<Realm>>,
    /// What is being thrown, or the hole.
    pub(crate) exception: Value,
    pub stack: ValueStack,
    pub heap: Heap,
    /// The strings of one Latin-1 character, each made on first use.
    pub(crate) char_strings: [Option<Gc<JsString>>; 256],
    pub names: Names,
    pub symbols: Symbols,
    pub private_keys: PrivateKeys,
    pub hooks: Hooks,
    /// Called at the first poll after [`InterruptHandle::request_callback`].
    pub on_interrupt: Option<InterruptListener>,
    /// Told of each function as it is about to run for the first time.
    pub on_first_run: Option<FunctionListener>,
    /// Where the machine code of hot regular expressions goes. Without it they are only interpreted.
    pub regexp_code: Option<minijs_heap::CodeArena>,
    pub tiering: Tiering,
    /// The state behind the tiering hooks.
    pub optimizer: Option<std::rc::Rc<dyn std::any::Any>>,
    pub load_cache: MegamorphicCache,
    pub store_cache: MegamorphicCache,
    /// Flattening cannot fail, so no rope is longer than what the heap can always take.
    pub max_rope_length: usize,
    /// Turns on `%Name(...)` calls, and tells which names exist.
    pub natives: Option<fn(&str) -> bool>,
    pub module_loader: Option<std::rc::Rc<dyn crate::ModuleLoader>>,
    pub(crate) protectors: [Option<Gc<Watchpoint>>; Protector::COUNT],
    pub(crate) definitions: &'static Definitions,
    pub(crate) interned: RefCell<InternTable>,
    /// Held weakly.
    pub(crate) symbol_registry: RefCell<FxHashMap<Gc<JsString>, Gc<Symbol>>>,
    /// The root shapes of objects with no prototype.
    pub(crate) orphan_roots: Vec<Gc<Shape>>,
    pub(crate) jobs: VecDeque<Job>,
    /// Counts the queue of jobs toward the heap limit, once it is long.
    jobs_memory: Option<minijs_heap::ExternalBytes>,
    /// The promise that the running job will settle, from which stack traces find who waits for it.
    pub(crate) job_promise: Option<Gc<Promise>>,
    /// Promises that were rejected with no handler, some of which may have one by now.
    pub(crate) rejected_promises: Vec<Gc<Promise>>,
    /// The targets of weak references that the running job has touched.
    kept_objects: FxHashSet<Value>,
    cleanups: CleanupQueue,
    /// The objects whose `join`, or the like, is in progress, so that a cycle can be cut.
    pub joining: Vec<Gc<Object>>,
    /// Whether `Error.prepareStackTrace` is running.
    pub is_formatting_stack: bool,
    /// The word of the value that a `throw` statement last threw, and where that statement is.
    last_throw: Option<(u64, Gc<crate::Template>, u32)>,
    termination: Option<Termination>,
    real_stack_limit: usize,
    is_collection_paused: bool,
    /// Counted by optimized code that is made to deoptimize at intervals.
    pub checks_since_forced_exit: u32,
    interrupts: InterruptHandle,
}

/// How much of a thread's stack is left for Rust code that runs past the limit, to throw or to collect.
const STACK_RESERVE: usize = if cfg!(debug_assertions) { 256 << 10 } else { 96 << 10 };

impl Vm {
    /// An engine with one realm, which is the running one. It fails if the system gives no address space.
    pub fn new(options: HeapOptions, definitions: &'static Definitions, hooks: Hooks) -> Option<Box<Self>> {
        let heap = Heap::new(options)?;
        let max_rope_length = JsString::MAX_LENGTH.min(heap.overdraft() / size_of::<u16>());
        let mut vm = Box::new(Self {
            stack_limit: AtomicUsize::new(0),
            top_frame: std::ptr::null(),
            realm: None,
            exception: Value::HOLE,
            stack: ValueStack::default(),
            heap,
            char_strings: [None; 256],
            names: Names::default(),
            symbols: Symbols::default(),
            private_keys: PrivateKeys::default(),
            hooks,
            on_interrupt: None,
            on_first_run: None,
            regexp_code: None,
            tiering: Tiering::default(),
            optimizer: None,
            load_cache: MegamorphicCache::default(),
            store_cache: MegamorphicCache::default(),
            max_rope_length,
            natives: None,
            module_loader: None,
            protectors: [None; Protector::COUNT],
            definitions,
            interned: RefCell::new(InternTable::new()),
            symbol_registry: RefCell::default(),
            orphan_roots: Vec::new(),
            jobs: VecDeque::new(),
            jobs_memory: None,
            job_promise: None,
            rejected_promises: Vec::new(),
            kept_objects: FxHashSet::default(),
            cleanups: CleanupQueue::default(),
            joining: Vec::new(),
            is_formatting_stack: false,
            last_throw: None,
            termination: None,
            real_stack_limit: 0,
            is_collection_paused: false,
            checks_since_forced_exit: 0,
            interrupts: InterruptHandle::default(),
        });
        vm.connect_interrupts();
        vm.set_stack_limit(minijs_heap::thread_stack().start + STACK_RESERVE);
        vm.create_common_keys();
        for index in 0..Protector::COUNT {
            vm.protectors[index] = Some(Watchpoint::new(&mut vm));
        }
        let realm = Realm::new(&mut vm);
        vm.set_realm(realm);
        Some(vm)
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.disconnect_interrupts();
    }
}
