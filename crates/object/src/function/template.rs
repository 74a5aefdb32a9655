//! Templates: what all the closures of one function in one realm share.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use minijs_bytecode::FunctionInfo;
use minijs_heap::{ExternalBytes, Field, Gc, Header, Trace, Tracer, trace_fields};
use minijs_parser::ast::FunctionKind;
use minijs_parser::{Options, ParseErrorKind, Text};

use crate::realm::RealmShape;
use crate::{Chars, Code, Feedback, JsResult, JsString, Kind, Object, Realm, Shape, Value, Vm, cell_type};

/// An interrupt can wait while a function of at most this many bytes is compiled.
const QUICKLY_COMPILED_LENGTH: usize = 4 << 10;

/// The template of an inner function, once a closure of it has been made.
type Child = Field<Option<Gc<Template>>>;

/// Where a function's code comes from.
#[derive(Clone, Copy)]
pub enum Origin {
    /// A program. The referrer is its module, the name of the script that made it from a string, or `undefined`.
    Source { referrer: Value },
    /// The optimizer's own version, in JavaScript, of this built-in function.
    Builtin(Gc<Object>),
}

impl Trace for Origin {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Self::Source { referrer } => referrer.trace(tracer),
            Self::Builtin(builtin) => builtin.trace(tracer),
        }
    }
}

#[repr(C)]
pub struct Template {
    header: Header,
    /// Made, with the bytecode, on the first call.
    pub feedback: Field<Option<Gc<Feedback>>>,
    /// Optimized code that any closure may run, and that new ones start with while it is valid.
    pub code: Field<Option<Gc<Code>>>,
    /// Where new closures are entered: at `code`, or else in the interpreter.
    pub(crate) entry: Cell<crate::Entry>,
    pub tier: crate::TierState,
    pub(crate) realm: Gc<Realm>,
    origin: Origin,
    info: Arc<FunctionInfo>,
    /// What code from a string counts for toward the heap limit, for as long as any of its templates lives.
    charge: OnceCell<Rc<ExternalBytes>>,
    children: OnceCell<Box<[Child]>>,
    pub(crate) closure_count: Cell<u32>,
    closure_flags: u8,
    closure_shape: RealmShape,
}

cell_type!(Template, Kind::Template);
trace_fields!(Template { feedback, code, tier, realm, origin, children });

impl Template {
    pub fn new(vm: &mut Vm, info: Arc<FunctionInfo>, realm: Gc<Realm>, origin: Origin) -> Gc<Self> {
        let construct_flags = match info.kind() {
            FunctionKind::DerivedConstructor => Object::CONSTRUCTOR,
            _ if info.is_constructor() => Object::CONSTRUCTOR | Object::BASE_CONSTRUCTOR,
            _ => 0,
        };
        let closure_shape = match (info.is_async(), info.is_generator()) {
            (false, false) => RealmShape::Function,
            (false, true) => RealmShape::GeneratorFunction,
            (true, false) => RealmShape::AsyncFunction,
            (true, true) => RealmShape::AsyncGeneratorFunction,
        };
        vm.allocate(Self {
            header: Kind::Template.header(),
            feedback: Field::new(None),
            code: Field::new(None),
            entry: Cell::new(vm.interpreter_entry()),
            tier: crate::TierState::default(),
            realm,
            origin,
            info,
            charge: OnceCell::new(),
            children: OnceCell::new(),
            closure_count: Cell::new(0),
            closure_flags: Object::CALLABLE | construct_flags,
            closure_shape,
        })
    }

    #[inline(always)]
    pub fn info(&self) -> &Arc<FunctionInfo> {
        &self.info
    }

    #[inline(always)]
    pub fn realm(&self) -> Gc<Realm> {
        self.realm
    }

    /// Makes new closures start with `code`, or with `None` in the interpreter.
    pub fn share_code(&self, vm: &Vm, code: Option<Gc<Code>>) {
        self.entry.set(code.map_or(vm.interpreter_entry(), |code| code.entry()));
        self.code.set(self, code);
    }

    /// What its imports are relative to: see [`Origin::Source`].
    pub fn referrer(&self) -> Value {
        match self.origin {
            Origin::Source { referrer } => referrer,
            Origin::Builtin(_) => Value::UNDEFINED,
        }
    }

    /// The built-in function that this stands in for, if it is one that the optimizer has written in JavaScript.
    pub fn builtin(&self) -> Option<Gc<Object>> {
        match self.origin {
            Origin::Source { .. } => None,
            Origin::Builtin(builtin) => Some(builtin),
        }
    }

    /// The feedback, which is made, with the bytecode, if this is the function's first call.
    pub fn ensure_feedback(&self, vm: &mut Vm) -> JsResult<Gc<Feedback>> {
        if let Some(feedback) = self.feedback.get() {
            return Ok(feedback);
        }
        let stop = (self.info.source_range().len() > QUICKLY_COMPILED_LENGTH).then(|| vm.termination_flag());
        let bytecode = match self.info.compile_with(Options { natives: None, stop }) {
            Ok(bytecode) => bytecode,
            Err(error) if error.kind == ParseErrorKind::Stopped => return Err(vm.stop_compiling()),
            Err(error) => return Err(vm.range_error(error.message)),
        };
        vm.notify(|observer| observer.on_first_run(&self.info));
        let feedback = vm.in_realm(self.realm, |vm| Feedback::new(vm, self.gc(), bytecode))?;
        self.feedback.set(self, Some(feedback));
        Ok(feedback)
    }

    /// The template of a function in this one's bytecode, which must have been generated.
    #[inline]
    pub fn child(&self, vm: &mut Vm, index: usize) -> Gc<Self> {
        self.children.get().and_then(|children| children[index].get()).unwrap_or_else(|| self.make_child(vm, index))
    }

    #[cold]
    fn make_child(&self, vm: &mut Vm, index: usize) -> Gc<Self> {
        let functions = &self.info.bytecode().expect("only compiled code makes closures").functions;
        let child = self.relative(vm, functions[index].clone());
        self.children.get_or_init(|| functions.iter().map(|_| Field::new(None)).collect())[index]
            .set(self, Some(child));
        child
    }

    /// A template of the same function that shares no feedback with this one.
    pub fn fresh_copy(&self, vm: &mut Vm) -> Gc<Self> {
        self.relative(vm, self.info.clone())
    }

    /// A new template for a function of the same program.
    fn relative(&self, vm: &mut Vm, info: Arc<FunctionInfo>) -> Gc<Self> {
        let template = Self::new(vm, info, self.realm, self.origin);
        if let Some(charge) = self.charge.get() {
            template.charge.get_or_init(|| charge.clone());
        }
        template
    }

    /// Makes a new top level, and the templates that will come from it, count as `bytes` of the heap.
    pub fn charge(&self, bytes: ExternalBytes) {
        self.charge.get_or_init(|| Rc::new(bytes));
    }

    /// How many closures have been made, outside optimized code at least. It saturates.
    #[inline]
    pub fn closure_count(&self) -> u32 {
        self.closure_count.get()
    }

    #[inline]
    pub fn count_closure(&self) {
        self.closure_count.set(self.closure_count.get().saturating_add(1));
    }

    /// The header flags of its closures.
    #[inline]
    pub fn closure_flags(&self) -> u8 {
        self.closure_flags
    }

    /// The lazy shape that its closures start with.
    #[inline]
    pub fn closure_shape(&self, vm: &mut Vm) -> Gc<Shape> {
        self.realm.shape(vm, self.closure_shape)
    }
}

impl Vm {
    /// Ends the script, now that the parser has noticed a request for that.
    pub fn stop_compiling(&mut self) -> crate::Throw {
        self.interrupt_handle().cancel_termination();
        self.terminate(crate::Termination::Interrupted)
    }

    /// The interned string for a name or literal of a program.
    pub fn intern_text(&mut self, text: Text) -> Gc<JsString> {
        self.intern_chars(match text {
            Text::Latin1(bytes) => Chars::Latin1(bytes),
            Text::Utf16(units) => Chars::Utf16(units),
        })
    }
}
