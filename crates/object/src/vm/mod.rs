//! The engine's state, which every operation is handed.

mod collect;
mod exception;
mod interrupt;
mod layers;
mod names;
mod owner;
mod panic;
mod pieces;
mod stack;

use crate::shape::Ancestors;
use std::cell::RefCell;

use minijs_heap::{Gc, Heap, HeapOptions};
use minijs_os::CodeArena;
use rustc_hash::FxHashMap;

pub use self::exception::Termination;
use self::exception::Unwinding;
pub use self::interrupt::InterruptHandle;
use self::interrupt::Interrupts;
pub use self::layers::{ForeignLayer, Interpreter, Layers, Library, Observer, Optimizer, Runtime, Thresholds};
pub use self::names::{Names, PrivateKeys, Symbols};
pub use self::owner::OwnedVm;
pub(crate) use self::owner::STACK_LIMIT_OFFSET;
pub use self::stack::ValueStack;
use crate::feedback::MegamorphicCache;
use crate::string::{InternTable, RecentStrings};
use crate::{Frame, JsString, Object, Protector, Realm, Shape, Symbol, Value, Watchpoint};

/// One engine: a heap, its realms, and what is running in them. It stays at one address, in its [`OwnedVm`].
///
/// The fields that machine code reads come first, where their offsets are short.
#[repr(C)]
pub struct Vm {
    /// The innermost frame, while Rust code runs.
    pub top_frame: *const Frame,
    /// What is being thrown, or the hole.
    pub(crate) exception: Value,
    /// Not next to `top_frame`: a call reads both just after they were written, and one wide load of two stores stalls.
    pub(crate) realm: Option<Gc<Realm>>,
    /// Where machine code puts the arguments for a stub.
    pub(crate) argument_area: [u64; 8],
    pub stack: ValueStack,
    pub heap: Heap,
    /// The strings of one Latin-1 character, each made on first use.
    pub(crate) char_strings: [Option<Gc<JsString>>; 256],
    /// Counted by optimized code that is made to deoptimize at intervals.
    pub checks_since_forced_exit: u32,
    /// The first half of the pair that an iterator has just given to optimized code, which reads it at once.
    pub stepped_key: Value,
    /// All that has come onto the chain of an object that was a prototype already.
    pub(crate) late_ancestors: Ancestors,
    /// The native frame of the foreign code that has just called Rust.
    pub foreign_frame: usize,

    pub names: Names,
    pub symbols: Symbols,
    pub private_keys: PrivateKeys,
    pub caches: Caches,
    pub builtins: BuiltinState,
    pub(crate) tables: Tables,
    pub(crate) layers: Layers,
    unwinding: Unwinding,
    interrupts: Interrupts,
    is_collection_paused: bool,
}

/// The caches that all megamorphic sites share.
#[derive(Default)]
pub struct Caches {
    pub load: MegamorphicCache,
    pub store: MegamorphicCache,
    pub(crate) merges: crate::shape::MergeCache,
}

/// What the built-in functions keep for the whole engine.
#[derive(Default)]
pub struct BuiltinState {
    /// Where the machine code of hot regular expressions goes. Without it they are only interpreted.
    pub regexp_code: Option<CodeArena>,
    /// The objects whose `join`, or the like, is in progress, so that a cycle can be cut.
    pub joining: Vec<Gc<Object>>,
    /// Whether `Error.prepareStackTrace` is running.
    pub is_formatting_stack: bool,
    /// The language tag that the host has chosen for `Intl`.
    pub default_locale: Option<String>,
}

/// What the object model shares among all realms.
pub(crate) struct Tables {
    pub(crate) protectors: [Option<Gc<Watchpoint>>; Protector::COUNT],
    pub(crate) interned: RefCell<InternTable>,
    pub(crate) recent_strings: RefCell<RecentStrings>,
    /// Held weakly.
    pub(crate) symbol_registry: RefCell<FxHashMap<Gc<JsString>, Gc<Symbol>>>,
    /// The root shapes of objects with no prototype.
    pub(crate) orphan_roots: Vec<Gc<Shape>>,
    /// Held weakly: see [`ArrayBuffer::add_view`](crate::ArrayBuffer::add_view).
    pub(crate) young_views: RefCell<Vec<Gc<crate::TypedArray>>>,
    /// Flattening cannot fail, so no rope is longer than what the heap can always take.
    pub(crate) max_rope_length: usize,
}

/// How much of a thread's stack is left for Rust code that runs past the limit, to throw or to collect.
const STACK_RESERVE: usize = if cfg!(debug_assertions) { 256 << 10 } else { 96 << 10 };

impl Vm {
    /// An engine with one realm, which is the running one. It fails if the system gives no address space.
    pub fn create(options: HeapOptions, layers: Layers) -> Option<OwnedVm> {
        let heap = Heap::new(options)?;
        let tables = Tables {
            protectors: [None; Protector::COUNT],
            interned: RefCell::new(InternTable::new()),
            recent_strings: RefCell::default(),
            symbol_registry: RefCell::default(),
            orphan_roots: Vec::new(),
            young_views: RefCell::default(),
            max_rope_length: max_rope_length(&heap),
        };
        let mut vm = OwnedVm::new(Self {
            top_frame: std::ptr::null(),
            realm: None,
            exception: Value::HOLE,
            argument_area: [0; 8],
            stack: ValueStack::default(),
            heap,
            char_strings: [None; 256],
            checks_since_forced_exit: 0,
            stepped_key: Value::UNDEFINED,
            late_ancestors: Ancestors::default(),
            foreign_frame: 0,
            names: Names::default(),
            symbols: Symbols::default(),
            private_keys: PrivateKeys::default(),
            caches: Caches::default(),
            builtins: BuiltinState::default(),
            tables,
            layers,
            unwinding: Unwinding::default(),
            interrupts: Interrupts::default(),
            is_collection_paused: false,
        });
        vm.connect_interrupts();
        vm.set_stack_limit(minijs_os::thread_stack().start + STACK_RESERVE);
        vm.create_common_keys();
        for index in 0..Protector::COUNT {
            vm.tables.protectors[index] = Some(Watchpoint::new(&mut vm));
        }
        let realm = Realm::new(&mut vm);
        vm.set_realm(realm);
        Some(vm)
    }

    /// The most code units that a string made by joining two others may have.
    #[inline]
    pub fn max_rope_length(&self) -> usize {
        self.tables.max_rope_length
    }

    /// Changes the heap's limit, with full effect from the next collection.
    pub fn set_heap_limit(&mut self, limit: Option<usize>) {
        self.heap.set_options(HeapOptions { limit, ..self.heap.options() });
        self.tables.max_rope_length = max_rope_length(&self.heap);
    }
}

fn max_rope_length(heap: &Heap) -> usize {
    JsString::MAX_LENGTH.min(heap.overdraft() / size_of::<u16>())
}
