//! The chain of frames that all tiers share, and the walk along it.

use minijs_bytecode::{Opcode, Pc};
use minijs_heap::{Gc, Header};

use crate::{Code, ForeignPlace, Object, Template, Value, Vm};

minijs_os::managed! {
    /// How every function is called. `argv` is the callee, `this`, then `argc` arguments; `new_target` is undefined for a
    /// plain call. A throw returns [`Value::EXCEPTION`]. Machine code needs more in registers, which a [`Trampoline`] sees to.
    pub type Entry = unsafe fn(
        vm: *mut Vm,
        argv: *const Value,
        argc: usize,
        new_target: Value,
        caller: *const Frame,
    ) -> Value;
}

minijs_os::managed! {
    /// Calls `entry` with the other arguments, in the way that its machine code needs. A back end provides it.
    pub type Trampoline = unsafe fn(
        vm: *mut Vm,
        argv: *const Value,
        argc: usize,
        new_target: Value,
        caller: *const Frame,
        entry: Entry,
    ) -> Value;
}

/// The head of every native, interpreted and optimized frame.
#[repr(C)]
pub struct Frame {
    pub caller: *const Frame,
    /// The callee, `this`, then the actual arguments.
    pub argv: *const Value,
    pub argc: u32,
    /// An interpreted frame's pc, or the index of an optimized frame's call site.
    pub site: u32,
    /// Nothing for a native frame, the [`Template`] of an interpreted one, the [`Code`] of an optimized one.
    pub code: Option<Gc<Header>>,
}

/// One function's activation, which may have been inlined into another's frame.
#[derive(Clone, Copy, Default)]
pub struct Activation {
    /// What is running and where, unless the function is native.
    pub place: Option<(Gc<Template>, Pc)>,
    /// The function and its receiver as it was passed. They are not known for an inlined call.
    pub callee: Option<Gc<Object>>,
    pub receiver: Option<Value>,
    /// The code of the frame, if that is optimized.
    pub code: Option<Gc<Code>>,
    /// Set, with nothing else, if the function is not JavaScript's.
    pub foreign: Option<ForeignPlace>,
}

impl Activation {
    /// Whether traces show it. They leave out bound functions, proxies and the built-in ways to forward a call.
    pub fn is_shown(&self) -> bool {
        let is_shown =
            |native: &crate::Native| !native.path.is_empty() && !native.id.is_some_and(|id| id.forwards_call());
        self.place.is_some()
            || self.foreign.is_some()
            || self.callee.and_then(|callee| callee.native()).is_some_and(is_shown)
    }

    /// Whether the activation is in the middle of a `new`.
    pub fn is_constructing(&self) -> bool {
        let opcode = |(template, pc): (Gc<Template>, Pc)| {
            Some(template.info().bytecode()?.instructions.get(pc as usize)?.opcode())
        };
        matches!(self.place.and_then(opcode), Some(Opcode::Construct | Opcode::ConstructSpread))
    }
}

impl Frame {
    /// The site of a native frame from which foreign code was entered.
    pub const FOREIGN: u32 = u32::MAX;

    /// The callee, `this`, then the actual arguments.
    #[inline]
    pub fn arguments(&self) -> &[Value] {
        // SAFETY: by the calling convention, they live as long as the frame.
        unsafe { std::slice::from_raw_parts(self.argv, self.argc as usize + 2) }
    }

    pub fn optimized_code(&self) -> Option<Gc<Code>> {
        Value::from(self.code?).downcast()
    }

    /// The activations in this frame, innermost first.
    pub fn activations(&self) -> impl Iterator<Item = Activation> + use<> {
        let code = self.optimized_code();
        let template = self.code.and_then(|cell| Value::from(cell).downcast());
        let places = code.map_or_else(
            || template.map(|template| (template, self.site)).into_iter().collect(),
            |code| code.places_at(self.site),
        );
        let callee = self.arguments()[0].as_object();
        let receiver = self.arguments()[1].present();
        let count = places.len().max(1);
        (0..count).map(move |index| {
            let is_outermost = index + 1 == count;
            let (callee, receiver) = if is_outermost { (callee, receiver) } else { (None, None) };
            let place = places.get(index).copied();
            match place.and_then(|(template, _)| template.builtin()) {
                Some(builtin) => Activation { place: None, callee: Some(builtin), receiver, code, foreign: None },
                None => Activation { place, callee, receiver, code, foreign: None },
            }
        })
    }
}

impl Vm {
    /// Does `work` as if a function were running: a built-in one, or a closure at the instruction given. `argv` is the
    /// function and its receiver.
    #[inline(always)]
    pub fn with_frame<T>(
        &mut self,
        argv: &[Value; 2],
        place: Option<(Gc<Template>, Pc)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        /// Unlinks the frame however `work` ends.
        struct Linked<'a>(&'a mut Vm, *const Frame);
        impl Drop for Linked<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.top_frame = self.1;
            }
        }
        let (code, site) = place.map_or((None, 0), |(template, pc)| (Some(template.erase()), pc));
        let frame = Frame { caller: self.top_frame, argv: argv.as_ptr(), argc: 0, site, code };
        self.top_frame = &raw const frame;
        let linked = Linked(self, frame.caller);
        work(linked.0)
    }

    /// The frames, innermost first.
    pub fn stack_frames(&self) -> impl Iterator<Item = &Frame> {
        // SAFETY: while Rust code runs, `top_frame` heads a chain of live frames.
        std::iter::successors(unsafe { self.top_frame.as_ref() }, |frame| unsafe { frame.caller.as_ref() })
    }

    /// The activations, innermost first, with inlined calls expanded.
    pub fn activations(&self) -> impl Iterator<Item = Activation> {
        self.stack_frames().flat_map(|frame| {
            let layer = self.foreign_layer().filter(|_| frame.site == Frame::FOREIGN && frame.code.is_none());
            let places = layer.into_iter().flat_map(|layer| layer.places(frame));
            places.map(|place| Activation { foreign: Some(place), ..Activation::default() }).chain(frame.activations())
        })
    }
}
