//! The objects that the lazy helpers return. Each behaves as a generator whose body is an [`Adapter`].

use std::cell::{Cell, OnceCell};

use minijs_heap::{Gc, Header, Trace};
use minijs_object::definition::{method, next_method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Value, Vm, payload};

const NEXT: &str = "Iterator Helper.prototype.next";

pub static ITERATOR_HELPER: Definition =
    Definition::object(Intrinsic::IteratorHelperPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        next_method(NEXT, |vm, args| step(vm, args.this()).map(|item| vm.step_result(item)), step),
        method("Iterator Helper.prototype.return", 0, close),
        to_string_tag("Iterator Helper"),
    ]);

/// What one kind of helper does. Neither method is called while the other runs, or after an end or a throw.
pub trait Adapter: Trace + 'static {
    /// `owner` is the cell that holds this, for the write barrier.
    fn step(&self, vm: &mut Vm, owner: Gc<Header>) -> JsResult<Option<Value>>;

    /// Closes the iterators that it has open.
    fn close(&self, vm: &mut Vm) -> JsResult<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unstarted,
    Suspended,
    Running,
    Finished,
}

struct Helper {
    state: Cell<State>,
    /// Set once the object is made, since a collection on the way there would not look inside the box.
    adapter: OnceCell<Box<dyn Adapter>>,
}

payload!(Helper, "Iterator Helper", { adapter });

pub fn new_helper(vm: &mut Vm, adapter: impl Adapter) -> Value {
    let prototype = vm.intrinsic(Intrinsic::IteratorHelperPrototype);
    let helper = vm.new_payload(prototype, Helper { state: Cell::new(State::Unstarted), adapter: OnceCell::new() });
    helper.adapter.get_or_init(|| Box::new(adapter));
    helper.to_value()
}

impl Helper {
    fn adapter(&self) -> &dyn Adapter {
        &**self.adapter.get().expect("set with the object")
    }

    /// Tells whether there is anything left to do.
    fn can_resume(&self, vm: &mut Vm) -> JsResult<bool> {
        match self.state.get() {
            State::Running => Err(vm.type_error("Generator is already running")),
            state => Ok(state != State::Finished),
        }
    }
}

fn step(vm: &mut Vm, helper: Value) -> JsResult<Option<Value>> {
    let helper = helper.this_payload::<Helper>(vm, NEXT)?;
    if !helper.can_resume(vm)? {
        return Ok(None);
    }
    helper.state.set(State::Running);
    let item = helper.adapter().step(vm, helper.erase());
    helper.state.set(if matches!(item, Ok(Some(_))) { State::Suspended } else { State::Finished });
    item
}

fn close(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let helper = args.this_payload::<Helper>(vm)?;
    if helper.can_resume(vm)? {
        helper.state.set(if helper.state.get() == State::Unstarted { State::Finished } else { State::Running });
        let closed = helper.adapter().close(vm);
        helper.state.set(State::Finished);
        closed?;
    }
    Ok(vm.step_result(None))
}
