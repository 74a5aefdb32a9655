//! The globals that the shell gives to each of its realms.

mod io;
mod realms;
mod test_runner;
mod timers;

use crate::flags::Flags;
use crate::output;
use minijs::{Call, Console, ConsoleStream, Context, Global, IntoJs, Realm, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;
use timers::Timers;

/// What the globals of all realms share.
pub struct Host {
    pub flags: Flags,
    pub timers: Timers,
    colors: bool,
    /// By the number that `Realm` knows each by.
    realms: RefCell<Vec<Option<Realm>>>,
    /// `Realm.shared`.
    shared: RefCell<Value>,
    /// The arguments of `testRunner.waitUntilDone` that still wait.
    unfinished: RefCell<Vec<Value>>,
}

impl Host {
    pub fn new(flags: &Flags, first_realm: Realm) -> Self {
        Host {
            flags: flags.clone(),
            timers: Timers::default(),
            colors: output::wants_colors(&std::io::stdout()),
            realms: RefCell::new(vec![Some(first_realm)]),
            shared: RefCell::new(Value::UNDEFINED),
            unfinished: RefCell::default(),
        }
    }

    /// Prints what `-p` evaluated to, as `console.log` would.
    pub fn print_result(&self, context: &mut Context, value: &Value) -> Result<()> {
        let text = match value.type_of() {
            minijs::Type::String => value.to_rust(context)?,
            _ => context.inspect(value, self.colors)?,
        };
        output::write(&(text + "\n"))
    }
}

impl Console for Host {
    fn write(&self, stream: ConsoleStream, text: &str) -> Result<()> {
        match stream {
            ConsoleStream::Output => output::write(text)?,
            ConsoleStream::Error => output::write_error(text),
        }
        Ok(())
    }

    fn colors(&self, stream: ConsoleStream) -> bool {
        self.colors && (stream == ConsoleStream::Output || output::wants_colors(&std::io::stderr()))
    }
}

/// Gives `target` a method that is called with the shared state.
fn define<T: IntoJs + 'static>(
    context: &mut Context,
    host: &Rc<Host>,
    target: &Value,
    name: &str,
    body: fn(&mut Context, &Rc<Host>, &Call) -> Result<T>,
) -> Result<()> {
    let host = host.clone();
    let function = context.new_variadic_function(name, move |context, call| body(context, &host, call))?;
    target.define(context, name, function)
}

/// Gives `target` a new empty object under `name`.
fn namespace(context: &mut Context, target: &Value, name: &str) -> Result<Value> {
    let object = context.new_object()?;
    target.define(context, name, &object).map(|()| object)
}

/// Defines the globals that the shell has in common with node, in the current realm.
pub fn install_web(context: &mut Context, host: &Rc<Host>) -> Result<()> {
    context.install_console(host.clone())?;
    for &global in Global::ALL {
        context.install(global)?;
    }
    let global = context.global();
    let tag = global.get::<Value>(context, "Symbol")?.get::<Value>(context, "toStringTag")?;
    if host.flags.expose_gc {
        define(context, host, &global, "gc", collect_garbage)?;
    }
    global.define(context, tag, "global")
}

/// Defines the shell's globals in the current realm.
pub fn install(context: &mut Context, host: &Rc<Host>) -> Result<()> {
    install_web(context, host)?;
    let global = context.global();
    io::install(context, host, &global)?;
    timers::install(context, host, &global)?;
    realms::install(context, host, &global)?;
    test_runner::install(context, host, &global)
}

fn collect_garbage(context: &mut Context, _: &Rc<Host>, _: &Call) -> Result<()> {
    context.collect_garbage();
    Ok(())
}
