//! `Symbol`.

use minijs_object::definition::{getter, method, to_string_tag};
use minijs_object::{Args, Attributes, Definition, Gc, Intrinsic, JsResult, Native, Symbol, Value, Vm};

pub static SYMBOL: Definition =
    Definition::class(Intrinsic::Symbol, Intrinsic::SymbolPrototype, &Native::constructor("Symbol", 0, construct))
        .statics(&[method("Symbol.for", 1, symbol_for), method("Symbol.keyFor", 1, key_for)])
        .members(&[
            method("Symbol.prototype.toString", 0, |vm, args| {
                this_symbol(vm, args)?.descriptive_string(vm).map(Value::from)
            }),
            method("Symbol.prototype.valueOf", 0, value_of),
            getter("Symbol.prototype.description", |vm, args| Ok(description(this_symbol(vm, args)?))),
            to_string_tag("Symbol"),
            method("Symbol.prototype[Symbol.toPrimitive]", 1, value_of).with(Attributes::CONFIGURABLE),
        ])
        .finish(add_well_known_symbols);

fn add_well_known_symbols(vm: &mut Vm) {
    let constructor = vm.intrinsic(Intrinsic::Symbol);
    for (name, symbol) in vm.symbols.entries() {
        let key = vm.key(name);
        constructor.add(vm, key, symbol.to_raw_value(), Attributes::NONE);
    }
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.new_target().is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = args.get(0).defined().map(|description| description.to_js_string(vm)).transpose()?;
    Ok(Symbol::new(vm, description).into())
}

fn symbol_for(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let key = args.get(0).to_js_string(vm)?;
    Ok(Symbol::registered(vm, key).into())
}

fn key_for(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = args.get(0);
    let symbol = value.as_symbol().ok_or_else(|| vm.type_error(format!("{} is not a symbol", value.describe())))?;
    Ok(if symbol.is_registered() { description(symbol) } else { Value::UNDEFINED })
}

fn description(symbol: Gc<Symbol>) -> Value {
    symbol.description().map_or(Value::UNDEFINED, Value::from)
}

fn this_symbol(vm: &mut Vm, args: Args) -> JsResult<Gc<Symbol>> {
    args.this().unwrapped().as_symbol().ok_or_else(|| args.wrong_receiver(vm, "Symbol"))
}

fn value_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    this_symbol(vm, args).map(Value::from)
}
