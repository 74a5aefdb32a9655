//! Conversions of collections, times and errors, and what a host can ask about a value.

use crate::{stressed_engine, thrown};
use minijs::{Context, Engine, IntoJs, Result, Value, fallible};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, SystemTime};

fn shown(engine: &mut Engine, value: impl IntoJs) -> String {
    let value = engine.new_value(value).unwrap();
    engine.inspect(&value, false).unwrap()
}

#[test]
fn tuples_slices_and_arrays_are_arrays() -> Result<()> {
    let mut engine = stressed_engine();
    assert_eq!(shown(&mut engine, (1, "a", &[true][..], [0.5; 2])), "[ 1, 'a', [ true ], [ 0.5, 0.5 ] ]");
    assert_eq!(engine.eval::<(u8, String, [bool; 1])>("[1, 'a', [true]]")?, (1, "a".into(), [true]));
    assert_eq!(engine.eval::<(u8, u8)>("[1, 2, 3]").unwrap_err().message(), "Expected 2 items, but got 3");
    Ok(())
}

#[test]
fn maps_are_objects_unless_their_keys_need_a_map() -> Result<()> {
    let mut engine = stressed_engine();
    engine.eval::<()>("Map.prototype.set = Set.prototype.add = null")?;
    assert_eq!(shown(&mut engine, BTreeMap::from([(1, "a"), (2, "b")])), "{ '1': 'a', '2': 'b' }");
    assert_eq!(shown(&mut engine, HashMap::from([((1, 2), "a")])), "Map(1) { [ 1, 2 ] => 'a' }");
    assert_eq!(shown(&mut engine, BTreeSet::from(["a", "b"])), "Set(2) { 'a', 'b' }");
    engine.set_global("odd", HashMap::from([("__proto__", [1])]))?;
    assert!(engine.eval::<bool>("Object.hasOwn(odd, '__proto__') && !(odd instanceof Array)")?);

    let mut engine = stressed_engine();
    assert_eq!(engine.eval::<HashMap<String, u8>>("({ a: 1, [Symbol()]: 2 })")?, HashMap::from([("a".into(), 1)]));
    assert_eq!(engine.eval::<BTreeMap<i8, u8>>("({ 1: 2, '-3': 4 })")?, BTreeMap::from([(1, 2), (-3, 4)]));
    assert_eq!(engine.eval::<BTreeMap<(u8, u8), u8>>("new Map([[[1, 2], 3]])")?, BTreeMap::from([((1, 2), 3)]));
    assert_eq!(engine.eval::<BTreeSet<u8>>("new Set([2, 1])")?, BTreeSet::from([1, 2]));
    for source in ["[1]", "new Set([1])", "({ a: 1 })", "new Map([['1', 1]])"] {
        assert_eq!(engine.eval::<HashMap<u8, u8>>(source).unwrap_err().name(), Some("TypeError"));
    }
    Ok(())
}

#[test]
fn times_are_dates() -> Result<()> {
    let mut engine = stressed_engine();
    let epoch = SystemTime::UNIX_EPOCH;
    assert_eq!(shown(&mut engine, epoch + Duration::from_micros(1_500_900)), "1970-01-01T00:00:01.500Z");
    assert_eq!(shown(&mut engine, epoch - Duration::from_micros(1)), "1969-12-31T23:59:59.999Z");
    assert_eq!(engine.eval::<SystemTime>("new Date(-2500)")?, epoch - Duration::from_millis(2500));
    assert_eq!(engine.eval::<SystemTime>("new Date(NaN)").unwrap_err().name(), Some("RangeError"));
    assert_eq!(engine.eval::<SystemTime>("0").unwrap_err().name(), Some("TypeError"));
    assert!(engine.new_value(epoch + Duration::from_secs(1 << 50)).is_err());
    Ok(())
}

#[test]
fn strings_can_cross_as_code_units() -> Result<()> {
    let mut engine = stressed_engine();
    let lone = engine.new_utf16_string(&[0x61, 0xD800])?;
    assert_eq!(lone.to_utf16(&engine)?, [0x61, 0xD800]);
    assert_eq!(engine.new_latin1_string(b"caf\xE9")?.to_rust::<String>(&mut engine)?, "café");
    let narrow = engine.new_utf16_string(&[0x61, 0xE9])?;
    assert!(engine.new_value("aé")?.same_value(&mut engine, &narrow)?);
    Ok(())
}

#[test]
fn the_builtin_class_of_a_value_cannot_be_imitated() -> Result<()> {
    let mut engine = Engine::new();
    let source = "[
        ...[Date, RegExp, Map, Set, WeakMap, WeakSet, Array, Error, ArrayBuffer, SharedArrayBuffer, Float32Array, Number,
            String, Boolean, Function, Object].map(type => [type.name, new type]),
        ...[new Map().keys(), new Set().keys(), (function* () {})(), (async function* () {})(), async () => {},
            function* () {}, async function* () {}, Promise.resolve(), Object(1n), Object(Symbol()), new WeakRef({}),
            new DataView(new ArrayBuffer(1))].map(value => [value[Symbol.toStringTag], value]),
        ['Error', new TypeError], ['Proxy', new Proxy(() => {}, {})], ['Arguments', (function () { return arguments })()],
        ['Function', Math.max.bind()], ['Object', { [Symbol.toStringTag]: 'Map' }], ['Object', Date.prototype], [null, 1],
    ]";
    for (class, value) in engine.eval::<Vec<(Option<String>, Value)>>(source)? {
        assert_eq!(value.builtin_class(&engine)?, class.as_deref());
    }
    Ok(())
}

#[test]
fn other_errors_are_thrown_with_their_text_and_ours_pass_through() -> Result<()> {
    let mut engine = stressed_engine();
    let common = engine.new_function("common", |text: String| Ok(text.parse::<u8>()?))?;
    engine.set_global("common", common)?;
    assert_eq!(thrown(&mut engine, "common('')"), "Error: cannot parse integer from empty string");

    let chained = fallible(|text: String| anyhow::Context::context(text.parse::<u8>(), "bad port"));
    let chained = engine.new_function("chained", chained)?;
    engine.set_global("chained", chained)?;
    assert_eq!(thrown(&mut engine, "chained('x')"), "Error: bad port: invalid digit found in string");

    let boxed = fallible(|context: &mut Context, work: Value| -> Result<(), Box<dyn std::error::Error>> {
        Ok(work.call(context, ())?)
    });
    let boxed = engine.new_function("boxed", boxed)?;
    engine.set_global("boxed", boxed)?;
    assert!(engine.eval::<bool>("var token = {}; try { boxed(() => { throw token }) } catch (e) { e === token }")?);
    Ok(())
}

#[cfg(feature = "anyhow")]
#[test]
fn an_exception_passes_through_anyhow() -> Result<()> {
    let mut engine = stressed_engine();
    let inner = |context: &mut Context, work: Value| -> anyhow::Result<()> { Ok(work.call(context, ())?) };
    let relay = engine.new_function("relay", move |context: &mut Context, work: Value| Ok(inner(context, work)?))?;
    engine.set_global("relay", relay)?;
    assert!(engine.eval::<bool>("var token = {}; try { relay(() => { throw token }) } catch (e) { e === token }")?);
    Ok(())
}

#[test]
fn a_rejected_promise_is_given_with_its_reason() -> Result<()> {
    let mut engine = stressed_engine();
    let rejected: Value = engine.eval("Promise.reject(1).catch(() => {}); Promise.reject('why')")?;
    let (promise, reason) = engine.take_rejected_promise()?.unwrap();
    assert!(promise.same_value(&mut engine, &rejected)?);
    assert_eq!(reason.to_rust::<String>(&mut engine)?, "why");
    assert!(engine.take_rejected_promise()?.is_none());
    Ok(())
}
