//! Runs a script in the interpreter to gather feedback, and then optimizes one of its functions.

use std::cell::RefCell;

use minijs_heap::HeapOptions;
use minijs_object::{Closure, Realm, Vm};
use minijs_parser::{ProgramKind, Source};
use minijs_runtime::{LiveFrame, LoopWatcher, install_tiering, parse, run_program};
use minijs_turbo::{Journal, Options, Request, Specialization, Start};

pub struct Compile(pub Journal);

/// The listing of one phase.
pub struct Graph(pub String);

pub fn options() -> Options {
    Options { verify: true, record: true, ..Options::default() }
}

pub fn engine() -> minijs_object::OwnedVm {
    Vm::create(HeapOptions::default(), minijs_interpreter::layers(&minijs_builtins::StandardLibrary)).unwrap()
}

pub fn run(vm: &mut Vm, script: &str) -> minijs_object::Value {
    let program = parse(vm, Source::new("test.js", script), ProgramKind::Script).expect("the script parses");
    run_program(vm, program).expect("the script does not throw")
}

/// Optimizes the closure that is the script's result.
pub fn compile_in(vm: &mut Vm, script: &str, for_one_closure: bool, options: Options) -> Compile {
    let closure = run(vm, script).downcast::<Closure>().expect("the script ends with a function");
    let feedback = closure.template.ensure_feedback(vm).unwrap();
    let specialization = if for_one_closure { Specialization::Context(closure) } else { Specialization::Generic };
    Compile(
        minijs_turbo::specialize(vm, Request { feedback, start: Start::Call, specialization }, options)
            .0
            .schedule()
            .journal,
    )
}

pub fn specialized(script: &str) -> Compile {
    compile_in(&mut engine(), script, true, options())
}

pub fn generic(script: &str) -> Compile {
    compile_in(&mut engine(), script, false, options())
}

/// As [`specialized`], where the global `foreign` is the result of a script that has run in another realm.
pub fn with_foreign(foreign: &str, script: &str) -> Compile {
    let mut vm = engine();
    let realm = Realm::new(&mut vm);
    let value = vm.in_realm(realm, |vm| run(vm, foreign));
    let key = vm.key("foreign");
    vm.global_object().set(&mut vm, key, value).unwrap();
    compile_in(&mut vm, script, true, options())
}

thread_local! {
    static OSR: RefCell<(bool, Option<Journal>)> = const { RefCell::new((false, None)) };
}

/// Optimizes the first loop to make a hundred turns, for OSR.
pub fn osr(script: &str, for_the_frame: bool) -> Compile {
    let mut vm = engine();
    OSR.set((for_the_frame, None));
    let watch = |vm: &mut Vm, frame: &LiveFrame| {
        frame.feedback.back_edges.fire_after(u64::MAX);
        OSR.with_borrow_mut(|(for_the_frame, journal)| {
            let specialization = if *for_the_frame {
                Specialization::Frame(frame.callee, frame.registers)
            } else {
                Specialization::Generic
            };
            let request = Request { feedback: frame.feedback, start: Start::Loop(frame.pc), specialization };
            journal.get_or_insert_with(|| minijs_turbo::specialize(vm, request, options()).0.schedule().journal);
        });
    };
    install_tiering(&mut vm, std::rc::Rc::new(LoopWatcher { back_edges: 100, watch }));
    run(&mut vm, script);
    Compile(OSR.take().1.expect("a loop is hot"))
}

impl Compile {
    pub fn after(&self, phase: &str) -> Graph {
        Graph(self.0.phases.iter().find(|found| found.name == phase).expect("the phase ran").listing.clone())
    }

    pub fn inlined(&self) -> Graph {
        self.after("inlining")
    }

    pub fn scheduled(&self) -> Graph {
        self.after("scheduling")
    }
}

impl Graph {
    #[track_caller]
    pub fn has(self, text: &str) -> Self {
        assert!(self.0.contains(text), "no `{text}` in:\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        self.has_times(text, 0)
    }

    #[track_caller]
    pub fn has_times(self, text: &str, count: usize) -> Self {
        assert_eq!(self.0.matches(text).count(), count, "the count of `{text}` in:\n{}", self.0);
        self
    }

    /// The part from the first loop header on.
    #[track_caller]
    pub fn loops(self) -> Self {
        Self(self.0[self.0.find(" Loop from").expect("there is a loop")..].to_string())
    }
}
