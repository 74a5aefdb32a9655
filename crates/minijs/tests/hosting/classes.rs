//! Classes, and the values that their instances trace.

use crate::{block_on, stressed_engine, thrown, turns};
use minijs::{Class, Context, Engine, Error, HostClass, Instance, Result, Traced, Tracer, Value, fallible};
use std::cell::RefCell;
use std::rc::Rc;

struct Counter(i32);

impl HostClass for Counter {}

impl Counter {
    fn new(start: Option<i32>) -> Result<Self> {
        if start == Some(13) { Err(Error::range_error("unlucky")) } else { Ok(Counter(start.unwrap_or(0))) }
    }

    fn add(&mut self, step: i32) {
        self.0 += step;
    }

    fn plus(&self, other: Instance<Counter>) -> Result<Counter> {
        Ok(Counter(self.0 + other.borrow()?.0))
    }
}

fn engine_with_counter() -> Result<Engine> {
    let class = Class::<Counter>::new("Counter")
        .constructor(Counter::new)
        .method("add", Counter::add)
        .method("plus", Counter::plus)
        .method("itself", |this: Instance<Counter>| this)
        .method("read", |_: &Counter, context: &mut Context, callback: Value| callback.call::<Value>(context, ()))
        .method("write", |_: &mut Counter, context: &mut Context, callback: Value| callback.call::<()>(context, ()))
        .method("addAll", |this: &mut Counter, steps: Vec<i32>| this.0 += steps.iter().sum::<i32>())
        .method("scale", fallible(|this: &Counter, text: String| text.parse::<i32>().map(|factor| this.0 * factor)))
        .async_method("addLater", async |this: Instance<Counter>, step: i32| {
            turns(1).await;
            this.borrow_mut()?.add(step);
            Ok(this)
        })
        .getter("count", |this: &Counter| this.0)
        .setter("count", |this: &mut Counter, count: i32| this.0 = count)
        .static_function("ten", || Counter(10))
        .static_value("ZERO", Counter(0));
    let mut engine = stressed_engine();
    engine.set_global("Counter", class)?;
    Ok(engine)
}

#[test]
fn a_class_has_the_members_that_it_was_given() -> Result<()> {
    let mut engine = engine_with_counter()?;
    let source = "const c = new Counter(1); c.add(2); c.count *= 2;
        [c.count, c.plus(c).count, c.scale('3'), Counter.ten().count, Counter.ZERO.count, Counter.length, c.add.length]";
    assert_eq!(engine.eval::<Vec<i32>>(source)?, [6, 12, 18, 10, 0, 1, 1]);
    assert!(engine.eval::<bool>("c.itself() === c && c.plus(c) instanceof Counter && !Object.keys(c).length")?);
    let promise = engine.eval("c.addLater(4).then(same => same === c && c.count)")?;
    assert_eq!(block_on(engine.resolve_async::<i32>(&promise))?, 10);
    engine.eval::<Instance<Counter>>("c")?.borrow_mut()?.0 = -1;
    assert_eq!(engine.eval::<i32>("c.count")?, -1);
    Ok(())
}

#[test]
fn scripts_extend_a_class() -> Result<()> {
    let source = "class Named extends Counter { #name = 'n'; show() { return this.#name + this.count } }
        const named = new Named(4); named.add(1); named.show()";
    assert_eq!(engine_with_counter()?.eval::<String>(source)?, "n5");
    Ok(())
}

#[test]
fn misuse_of_a_class_throws() -> Result<()> {
    struct Token;
    impl HostClass for Token {}

    let mut engine = engine_with_counter()?;
    assert_eq!(thrown(&mut engine, "new Counter(13)"), "RangeError: unlucky");
    assert_eq!(
        thrown(&mut engine, "Counter()"),
        "TypeError: Class constructor Counter cannot be invoked without 'new'"
    );
    assert_eq!(thrown(&mut engine, "new Counter().scale('x')"), "Error: invalid digit found in string");
    let wrong_receiver = "TypeError: Expected an instance of Counter, but got object";
    assert_eq!(thrown(&mut engine, "Counter.prototype.count"), wrong_receiver);
    assert_eq!(engine.new_value(Token).unwrap_err().message(), "No class has been made for Token in this realm");
    engine.set_global("Token", Class::<Token>::new("Token"))?;
    engine.set_global("token", Token)?;
    assert_eq!(thrown(&mut engine, "new Token"), "TypeError: Token cannot be constructed by a script");
    assert_eq!(thrown(&mut engine, "new Counter().add.call(token, 1)"), wrong_receiver);
    Ok(())
}

#[test]
fn entering_an_instance_that_is_borrowed_is_a_type_error() -> Result<()> {
    let mut engine = engine_with_counter()?;
    assert_eq!(engine.eval::<i32>("const c = new Counter(1); c.read(() => c.count)")?, 1);
    for source in ["c.read(() => c.add(1))", "c.write(() => c.count)", "c.write(() => c.add(1))"] {
        assert_eq!(thrown(&mut engine, source), "TypeError: This Counter is in use by a call that has not returned");
    }
    // Arguments are converted before the borrow.
    assert_eq!(engine.eval::<i32>("c.addAll((function* () { yield c.count; c.add(1) })()); c.count")?, 3);
    Ok(())
}

/// Holds values, and a witness that counts the live ones. It may report values that others share.
struct Node {
    values: Vec<Traced>,
    shared: Rc<RefCell<Vec<Traced>>>,
}

impl HostClass for Node {
    fn trace(&self, tracer: &mut Tracer) {
        self.values.iter().chain(&*self.shared.borrow()).for_each(|value| tracer.visit(value));
    }
}

fn engine_with_nodes(mut engine: Engine) -> Result<(Engine, Rc<RefCell<Vec<Traced>>>)> {
    let shared = Rc::<RefCell<Vec<Traced>>>::default();
    let weak = Rc::downgrade(&shared);
    let class = Class::<Node>::new("Node")
        .constructor(move |values: Vec<Traced>| Node { values, shared: weak.upgrade().unwrap() })
        .method("push", |this: &mut Node, value: Traced| this.values.push(value))
        .method("copy", |this: &Node| Node { values: this.values.clone(), shared: this.shared.clone() })
        .method("at", |this: &Node, index: usize| this.values.get(index).cloned());
    engine.set_global("Node", class)?;
    Ok((engine, shared))
}

#[test]
fn a_cycle_through_host_data_is_collected() -> Result<()> {
    let (mut engine, witness) = engine_with_nodes(Engine::new())?;
    let source = "for (let i = 0; i < 500; i++) {
        const ring = [], first = new Node([ring]);
        first.push(() => first);
        ring.push(first.copy());
    }";
    engine.eval::<()>(source)?;
    engine.collect_garbage();
    // The stack is scanned conservatively, so a few dead ones may linger.
    assert!(Rc::strong_count(&witness) < 50);
    Ok(())
}

#[test]
fn traced_values_live_as_long_as_an_instance_or_the_host_has_them() -> Result<()> {
    let (mut engine, _witness) = engine_with_nodes(stressed_engine())?;
    let source = "var chain = new Node([{ text: 'end' }]);
        for (let i = 0; i < 20; i++) { const next = new Node([]); next.push([chain.copy()]); chain = next }";
    engine.eval::<()>(source)?;
    let loose: Traced = engine.eval("({ text: 'loose' })")?;
    let held: Rc<RefCell<Node>> = engine.eval("new Node([{ text: 'held' }])")?;
    let copied = engine.eval::<Instance<Node>>("new Node([{ text: 'copied' }])")?.borrow()?.values[0].clone();
    engine.eval::<()>("for (let i = 0; i < 50; i++) new Node([{}])")?;
    engine.collect_garbage();
    assert_eq!(engine.eval::<String>("for (let i = 0; i < 20; i++) chain = chain.at(0)[0]; chain.at(0).text")?, "end");
    for (traced, text) in [(&loose, "loose"), (&held.borrow().values[0], "held"), (&copied, "copied")] {
        assert_eq!(traced.get(&engine)?.get::<String>(&mut engine, "text")?, text);
    }
    drop(engine);
    assert_eq!(loose.get(&Engine::new()).unwrap_err().message(), "The value belongs to another engine");
    Ok(())
}

#[test]
fn a_wrong_trace_gives_errors_and_never_a_freed_value() -> Result<()> {
    let (mut engine, shared) = engine_with_nodes(stressed_engine())?;
    let mut other = Engine::new();
    let mut values: Vec<Traced> = engine.eval("Array.from({ length: 30 }, (_, id) => ({ id }))")?;
    values.push(other.eval("({ id: 30 })")?);
    shared.replace(values);
    // Dead instances claim what the host still has.
    for _ in 0..5 {
        engine.eval::<()>("for (let i = 0; i < 3; i++) new Node([])")?;
        engine.collect_garbage();
    }
    let mut lost = 0;
    for (id, traced) in shared.borrow()[..30].iter().enumerate() {
        match traced.get(&engine) {
            Ok(value) => assert_eq!(value.get::<usize>(&mut engine, "id")?, id),
            Err(error) => lost += usize::from(error.message().contains("was collected")),
        }
    }
    assert!(lost > 0);
    assert_eq!(shared.borrow()[30].get(&other)?.get::<usize>(&mut other, "id")?, 30);
    Ok(())
}

#[test]
fn a_trace_that_panics_keeps_its_values() -> Result<()> {
    let (mut engine, shared) = engine_with_nodes(Engine::new())?;
    engine.eval::<()>("var node = new Node([{ text: 'kept' }])")?;
    let makes_trace_panic = shared.borrow_mut();
    engine.collect_garbage();
    drop(makes_trace_panic);
    assert_eq!(engine.eval::<String>("node.at(0).text")?, "kept");
    Ok(())
}
