//! The options of inspection, and their form as the object that node's `util.inspect` takes and hands on.

use minijs_object::{Args, Attributes, Gc, JsResult, Native, Object, Value, Vm};

use super::primitive::Style;
use super::{custom_key, inspect};
use crate::idl::Dictionary;
use crate::support::record;

/// How much to show, and how.
#[derive(Clone, Copy, Debug)]
pub struct InspectOptions {
    /// Objects nested deeper than this are only named. It may be negative or infinite.
    pub depth: f64,
    pub colors: bool,
    /// How many elements of an array or a collection are shown.
    pub max_items: usize,
    pub max_string_length: usize,
    /// The width that lines are kept within, where they can be.
    pub line_width: usize,
    pub compact: Compact,
    /// Whether entries are sorted by their text, or the function to compare those with.
    pub sorted: Value,
    pub getters: Getters,
    /// Whether an object's own way of showing itself is used.
    pub custom: bool,
    /// Whether properties that are not enumerable are shown.
    pub show_hidden: bool,
    /// Whether a proxy is shown as its target and its handler.
    pub show_proxy: bool,
    /// Whether digits are grouped with `_`.
    pub numeric_separator: bool,
    /// Whether the value itself goes in brackets if it is an error with no frames, as those inside it do.
    pub brackets_error: bool,
    /// The object that these were read from, whose other properties custom inspectors are given too.
    pub source: Option<Gc<Object>>,
}

/// When an object's entries share a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compact {
    /// If they fit, and there are fewer levels than this inside the object.
    Levels(usize),
    /// If they fit. If not, the first and the last still share a line with the braces.
    Always,
}

/// Which getters are called for their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Getters {
    None,
    All,
    WithSetter,
    WithoutSetter,
}

impl Default for InspectOptions {
    fn default() -> Self {
        InspectOptions {
            depth: 2.0,
            colors: false,
            max_items: 100,
            max_string_length: 10_000,
            line_width: 80,
            compact: Compact::Levels(3),
            sorted: false.into(),
            getters: Getters::None,
            custom: true,
            show_hidden: false,
            show_proxy: false,
            numeric_separator: false,
            brackets_error: true,
            source: None,
        }
    }
}

/// A limit of `null` is none.
fn limit(vm: &mut Vm, value: Value) -> JsResult<f64> {
    if value.is_null() { Ok(f64::INFINITY) } else { value.to_number(vm) }
}

fn limit_value(limit: usize) -> Value {
    if limit == usize::MAX { f64::INFINITY.into() } else { limit.into() }
}

impl InspectOptions {
    /// These options, with the changes that an object of node's options asks for. Any other value asks for none.
    pub fn changed_by(mut self, vm: &mut Vm, source: Value) -> JsResult<Self> {
        let Some(object) = source.as_object() else { return Ok(self) };
        let given = Dictionary::of(vm, source)?;
        self.source = Some(object);
        for (name, flag) in [
            ("colors", &mut self.colors),
            ("customInspect", &mut self.custom),
            ("showHidden", &mut self.show_hidden),
            ("showProxy", &mut self.show_proxy),
            ("numericSeparator", &mut self.numeric_separator),
        ] {
            *flag = given.get(vm, name)?.map_or(*flag, Value::to_boolean);
        }
        for (name, count) in [
            ("maxArrayLength", &mut self.max_items),
            ("maxStringLength", &mut self.max_string_length),
            ("breakLength", &mut self.line_width),
        ] {
            if let Some(value) = given.get(vm, name)? {
                *count = limit(vm, value)? as usize;
            }
        }
        if let Some(depth) = given.get(vm, "depth")? {
            self.depth = limit(vm, depth)?;
        }
        if let Some(compact) = given.get(vm, "compact")? {
            self.compact = match compact.as_boolean() {
                Some(true) => Compact::Always,
                _ => Compact::Levels(compact.as_number().unwrap_or(0.0) as usize),
            };
        }
        if let Some(getters) = given.get(vm, "getters")? {
            self.getters = match getters.as_string().map(|text| text.to_rust_string()).as_deref() {
                Some("get") => Getters::WithoutSetter,
                Some("set") => Getters::WithSetter,
                _ if getters.to_boolean() => Getters::All,
                _ => Getters::None,
            };
        }
        self.sorted = given.get(vm, "sorted")?.unwrap_or(self.sorted);
        Ok(self)
    }

    /// The arguments for a custom inspector, `levels` down: the depth that is left, the options, and `inspect`.
    pub(super) fn custom_arguments(&self, vm: &mut Vm, levels: usize) -> JsResult<[Value; 3]> {
        static STYLIZE: Native = Native::function("stylize", 2, stylize);

        let depth = Value::number(self.depth - levels as f64);
        let compact = match self.compact {
            Compact::Always => true.into(),
            Compact::Levels(0) => false.into(),
            Compact::Levels(levels) => limit_value(levels),
        };
        let getters = match self.getters {
            Getters::None => false.into(),
            Getters::All => true.into(),
            Getters::WithSetter => vm.string("set").into(),
            Getters::WithoutSetter => vm.string("get").into(),
        };
        let fields = [
            ("stylize", vm.new_native_closure(&STYLIZE, &[self.colors.into()]).into()),
            ("showHidden", self.show_hidden.into()),
            ("depth", Value::number(self.depth)),
            ("colors", self.colors.into()),
            ("customInspect", self.custom.into()),
            ("showProxy", self.show_proxy.into()),
            ("maxArrayLength", limit_value(self.max_items)),
            ("maxStringLength", limit_value(self.max_string_length)),
            ("breakLength", limit_value(self.line_width)),
            ("compact", compact),
            ("sorted", self.sorted),
            ("getters", getters),
            ("numericSeparator", self.numeric_separator.into()),
        ];
        let options = record(vm, &fields);
        let inspect_key = vm.key("inspect");
        let mut function = None;
        if let Some(source) = self.source {
            options.copy_data_properties(vm, source.into(), &[inspect_key])?;
            function = source.get(vm, inspect_key)?.as_callable();
        }
        let function = function.unwrap_or_else(|| inspect_function(vm));
        Ok([depth, options.into(), function.into()])
    }
}

/// `stylize(text, style)`, which has captured whether colours are on.
fn stylize(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let style = args.get(1).as_string().and_then(|name| Style::named(&name.to_rust_string()));
    let Some(style) = style.filter(|_| args.captured(0).to_boolean()) else { return Ok(args.get(0)) };
    let text = args.get(0).to_rust_string(vm)?;
    vm.try_string(&style.paint(&text)).map(Value::from)
}

/// What stands for `util.inspect` where there is no such module.
fn inspect_function(vm: &mut Vm) -> Gc<Object> {
    static INSPECT: Native = Native::function("inspect", 2, |vm, args| {
        let options = InspectOptions::default().changed_by(vm, args.get(1))?;
        let text = inspect(vm, args.get(0), &options)?;
        vm.try_string(&text).map(Value::from)
    });

    let function = vm.new_native(&INSPECT);
    let key = vm.key("custom");
    let symbol = custom_key(vm).to_value(vm);
    function.add(vm, key, symbol, Attributes::DEFAULT);
    function
}
