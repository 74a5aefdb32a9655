//! An engine's machine code: making it when it is first needed, and finding it again by address.

mod installed;
mod tiering;
mod worker;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use minijs_machine::{Backend, Refusal};
use minijs_object::{Entry, ForeignLayer, ForeignPlace, Frame, JsResult, Opaque, Throw, Trampoline, Vm};
use minijs_os::{CodeArena, address_space_limit, divert_faults};
use rustc_hash::FxHashMap;

use crate::layout::ENTRY_INNERMOST;
use crate::runtime::{Position, Transfer, frames};
use crate::translate::{Target, Wrapper};
use crate::types::DefinedType;

use installed::Assembly;
pub use installed::{Code, Role};
pub use tiering::{ModuleCode, Program};

/// How an engine runs WebAssembly.
pub struct Settings {
    /// Makes the back end for [`WasmRuntime`](crate::WasmRuntime), unless the processor is too old.
    pub backend: MakeBackend,
    /// Leave bounds checks to the processor, which takes a signal handler.
    pub guard_pages: bool,
    pub always_optimize: bool,
    /// How soon a function is hot, in about the number of calls of a small one.
    pub budget: Option<u32>,
    pub osr: bool,
    pub concurrent: bool,
    pub verify: bool,
    /// Whether `report` wants listings.
    pub listing: bool,
    pub report: Option<Reporter>,
}

type MakeBackend = Box<dyn Fn() -> Option<Arc<dyn Backend>>>;
type Reporter = Box<dyn Fn(&Compile)>;

/// A function that has been compiled, for traces and listings.
pub struct Compile<'a> {
    pub name: &'a str,
    pub url: &'a str,
    pub function: u32,
    pub is_optimized: bool,
    pub is_osr: bool,
    pub addresses: Range<usize>,
    pub time: Duration,
    pub listing: Option<&'a str>,
}

type Registry = RefCell<BTreeMap<usize, Rc<Code>>>;

/// This crate's part of an engine, once a module has been instantiated or a memory made.
pub struct Engine {
    settings: Rc<Settings>,
    arena: CodeArena,
    /// `None` if the processor is too old.
    target: Option<Arc<Target>>,
    /// All code, by its first address.
    registry: Rc<Registry>,
    wrappers: RefCell<FxHashMap<(Wrapper, &'static DefinedType), usize>>,
    queue: worker::Queue,
    pub transfer: Transfer,
    /// The frame that is taking an exit, and where.
    pub exit: Cell<Option<(usize, Position)>>,
}

/// Costs an engine that never runs WebAssembly next to nothing.
struct Layer {
    settings: Rc<Settings>,
    engine: OnceCell<Rc<Engine>>,
}

pub fn install(vm: &mut Vm, settings: Settings) {
    vm.set_foreign_layer(Rc::new(Layer { settings: Rc::new(settings), engine: OnceCell::new() }));
}

thread_local! {
    /// One for all engines, so that a signal handler has one range to look at.
    static ARENA: CodeArena = CodeArena::with_size((address_space_limit() / 16).min(1 << 30));
}

impl Engine {
    pub fn of(vm: &mut Vm) -> Rc<Self> {
        let layer: Rc<dyn Any> = vm.foreign_layer().expect("`WebAssembly` is only defined with its layer").clone();
        let layer = layer.downcast_ref::<Layer>().expect("there is one kind of foreign layer");
        layer.engine.get_or_init(|| Rc::new(Self::new(vm, layer.settings.clone()))).clone()
    }

    fn new(vm: &mut Vm, settings: Rc<Settings>) -> Self {
        let arena = ARENA.with(CodeArena::clone);
        let transfer = Transfer::default();
        let target = (settings.backend)().map(|backend| {
            let wants_guards = settings.guard_pages && address_space_limit() == usize::MAX;
            // SAFETY: the arena has only this crate's code, whose faults are accesses outside a memory.
            let divert = |code| unsafe { divert_faults(code, backend.routines().fault) };
            Arc::new(Target {
                has_guard_pages: wants_guards && arena.addresses().is_some_and(divert),
                transfer: transfer.address(),
                opaque_header: Opaque::header_bits(vm),
                verify: settings.verify,
                listing: settings.listing,
                backend,
            })
        });
        let (registry, wrappers, queue, exit) = Default::default();
        Self { settings, arena, target, registry, wrappers, queue, transfer, exit }
    }

    pub fn has_guard_pages(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.has_guard_pages)
    }

    /// Readies the engine to run code, and gives the address that stands in for a function that has none yet.
    pub fn prepare(&self, vm: &mut Vm) -> JsResult<usize> {
        let routines = self.target.as_ref().ok_or_else(|| refuse(vm, Refusal::OldProcessor))?.backend.routines();
        // SAFETY: a back end's trampoline passes five integer arguments on, which is what an entry takes.
        vm.set_trampoline(unsafe { std::mem::transmute::<usize, Trampoline>(routines.trampoline) });
        Ok(routines.detour)
    }

    fn target(&self) -> &Arc<Target> {
        self.target.as_ref().expect("an instance is only made where there is a back end")
    }

    /// The code that has this address.
    pub fn code_at(&self, address: usize) -> Rc<Code> {
        self.registry.borrow().range(..=address).next_back().expect("running code is registered").1.clone()
    }

    fn install(&self, assembly: &Assembly, role: Role) -> Result<Range<usize>, Refusal> {
        let code = Code::new(&self.arena, assembly, role)?;
        let addresses = code.addresses();
        self.registry.borrow_mut().insert(addresses.start, Rc::new(code));
        Ok(addresses)
    }

    fn wrapper(&self, vm: &mut Vm, wrapper: Wrapper, ty: &'static DefinedType) -> JsResult<usize> {
        if let Some(&address) = self.wrappers.borrow().get(&(wrapper, ty)) {
            return Ok(address);
        }
        let role = if wrapper == Wrapper::ToJs { Role::Import } else { Role::Entry };
        let assembly = Assembly::new(self.target(), wrapper.translate(self.target(), ty), wrapper != Wrapper::FromRust);
        let address = assembly.and_then(|assembly| self.install(&assembly, role)).map_err(|why| refuse(vm, why))?.start;
        self.wrappers.borrow_mut().insert((wrapper, ty), address);
        Ok(address)
    }

    /// The way into functions of a type.
    pub fn entry(&self, vm: &mut Vm, wrapper: Wrapper, ty: &'static DefinedType) -> JsResult<Entry> {
        assert!(wrapper != Wrapper::ToJs);
        // SAFETY: those wrappers are called as entries are, and live as long as the engine.
        self.wrapper(vm, wrapper, ty).map(|address| unsafe { std::mem::transmute::<usize, Entry>(address) })
    }
}

fn refuse(vm: &mut Vm, refusal: Refusal) -> Throw {
    vm.range_error(format!("A WebAssembly function cannot be compiled, since {refusal}"))
}

impl ForeignLayer for Layer {
    fn places<'a>(&'a self, entry: &'a Frame) -> Box<dyn Iterator<Item = ForeignPlace> + 'a> {
        // SAFETY: a frame with the foreign site is an entry's, which has this word after its header.
        let innermost = unsafe { *((std::ptr::from_ref(entry).addr() + ENTRY_INNERMOST as usize) as *const usize) };
        let Some(engine) = self.engine.get().filter(|_| innermost != 0) else { return Box::new(std::iter::empty()) };
        // SAFETY: the word is set only while that frame waits.
        Box::new(unsafe { frames(engine, innermost) }.filter_map(|frame| {
            let Role::Function { source, index, is_optimized } = frame.code.role else { return None };
            let exit = engine.exit.get().filter(|&(start, _)| start == frame.start);
            let position = exit.map_or_else(|| frame.position(), |(_, position)| position);
            let place = ForeignPlace { source, function: index, offset: position.offset(), is_optimized };
            (!position.has(Position::HANDS_OVER)).then_some(place)
        }))
    }
}
