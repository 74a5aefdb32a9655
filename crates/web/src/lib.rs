//! Internal to minijs, with no stable API: console, structuredClone and other globals of the web.

use minijs_object::*;

#[derive(Default)]
pub struct InspectOptions {
    pub colors: bool,
}

pub fn inspect(vm: &mut Vm, value: Value, _: &InspectOptions) -> JsResult<String> {
    match value.as_object() {
        Some(error) if error.kind() == Kind::Error => error.get(vm, vm.names.stack)?.to_rust_string(vm),
        Some(object) => match object.peek(vm, vm.names.message) {
            Some(message) => Ok(format!("{}: {}", object.constructor_name().unwrap_or_default(), message.describe())),
            None => value.to_rust_string(vm),
        },
        None => Ok(value.describe()),
    }
}

pub trait ConsoleSink {
    fn write(&self, vm: &mut Vm, is_error: bool, text: &str) -> JsResult<()>;
    fn colors(&self, vm: &mut Vm, is_error: bool) -> JsResult<bool>;
}

struct Console {
    sink: Box<dyn ConsoleSink>,
}
payload!(Console, "Console", {});

pub fn install_console(vm: &mut Vm, sink: Box<dyn ConsoleSink>) -> JsResult<()> {
    static LOG: Native = Native::function("console.log", 0, |vm, args| {
        let texts: JsResult<Vec<_>> = args.all().iter().map(|&value| inspect(vm, value, &Default::default())).collect();
        let console = args.captured(0).boxed::<Console>().expect("it captures its console");
        console.sink.write(vm, false, &(texts?.join(" ") + "\n")).map(|()| Value::UNDEFINED)
    });
    let state = Boxed::new(vm, Console { sink }).to_value();
    let (console, log) = (vm.new_object(), vm.new_native_closure(&LOG, &[state]));
    let (log_key, console_key) = (vm.key("log"), vm.key("console"));
    console.set(vm, log_key, log.into())?;
    vm.global_object().define_or_throw(vm, console_key, &PropertyDescriptor::data(console.into(), Attributes::HIDDEN))
}

/// The bytes of a buffer or of a view of one.
pub fn bytes_of(vm: &mut Vm, value: Value) -> Option<&mut [u8]> {
    if let Some(array) = value.downcast::<TypedArray>() {
        return Some(array.bytes_mut(vm));
    }
    match value.downcast::<DataView>() {
        Some(view) => Some(&mut view.buffer.bytes_mut(vm)[view.range().unwrap_or_default()]),
        None => Some(value.downcast::<ArrayBuffer>()?.bytes_mut(vm)),
    }
}
