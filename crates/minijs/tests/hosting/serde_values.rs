//! `Serde`, beside what JSON gives for the same data.

use crate::stressed_engine;
use minijs::{Engine, ErrorKind, Result, Serde, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(u8),
    Line(i8, i8),
    Square { side: Option<u16> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Event {
    Key { code: u32, pressure: f64 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Either {
    Whole(i32),
    Text(String),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Record {
    shapes: Vec<Shape>,
    by_number: BTreeMap<i32, (char, ())>,
    by_shape: BTreeMap<Shape, BTreeMap<bool, f32>>,
    event: Event,
    either: [Either; 2],
    bytes: Vec<u8>,
    #[serde(rename = "__proto__")]
    nothing: Option<String>,
    #[serde(flatten)]
    rest: BTreeMap<String, f64>,
}

fn read<T: DeserializeOwned>(engine: &mut Engine, source: &str) -> Result<T> {
    engine.eval(source).map(|Serde(data)| data)
}

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(engine: &mut Engine, data: T, shown: &str) {
    let value = engine.new_value(Serde(&data)).unwrap();
    assert_eq!(engine.inspect(&value, false).unwrap(), shown);
    assert_eq!(value.to_rust::<Serde<T>>(engine).unwrap().0, data);
}

#[test]
fn what_json_can_carry_converts_as_through_json() -> Result<()> {
    let record = Record {
        shapes: vec![Shape::Dot, Shape::Circle(1), Shape::Line(-1, 2), Shape::Square { side: None }],
        by_number: BTreeMap::from([(-1, ('é', ())), (7, ('😀', ()))]),
        by_shape: BTreeMap::from([(Shape::Dot, BTreeMap::from([(true, 0.1), (false, 3.4e38)]))]),
        event: Event::Key { code: 13, pressure: 1.0 },
        either: [Either::Whole(2), Either::Text("two".into())],
        bytes: vec![1, 2],
        nothing: None,
        rest: BTreeMap::from([("extra".into(), 0.5)]),
    };
    let mut engine = stressed_engine();
    engine.set_global("direct", Serde(&record))?;
    engine.set_global("text", serde_json::to_string(&record)?)?;
    let [direct, parsed]: [String; 2] = engine.eval("[direct, JSON.parse(text)].map(it => JSON.stringify(it))")?;
    assert_eq!(direct, parsed);
    assert_eq!(read::<Record>(&mut engine, "JSON.parse(text)")?, record);

    let source =
        "({ date: new Date(0), skipped: undefined, method() {}, [Symbol()]: 1, wrapped: [Object(1), Object('s')],
        holes: [, undefined, () => {}, Symbol(), NaN, -0, 1e21], get computed() { return 2 }, raw: JSON.rawJSON('1.5'),
        own: { toJSON: key => key }, gone: { toJSON() {} }, proxy: new Proxy([1], {}), error: new Error('x') })";
    let text: String = engine.eval(&format!("JSON.stringify{source}"))?;
    assert_eq!(engine.eval::<serde_json::Value>(source)?, serde_json::from_str::<serde_json::Value>(&text)?);
    assert_eq!(read::<Shape>(&mut engine, "({ Dot: null, other: undefined })")?, Shape::Dot);
    assert_eq!(read::<Vec<Option<u8>>>(&mut engine, "[NaN, Infinity, 1]")?, [None, None, Some(1)]);
    Ok(())
}

#[test]
fn every_double_arrives_exactly() -> Result<()> {
    let mut engine = Engine::new();
    assert_eq!(read::<f64>(&mut engine, "0.01 * 1.19")?, 0.01 * 1.19);
    let mut bits = 1_u64;
    let random = std::iter::repeat_with(|| {
        bits = bits.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        f64::from_bits(bits)
    });
    let prices = (0..2000).map(|cents| f64::from(cents) * 0.01 * 1.19);
    let edges = [-0.0, f64::MAX, f64::MIN_POSITIVE, 5e-324, 2f64.powi(63), 2f64.powi(64), -(2f64.powi(63)), 1e21];
    let doubles: Vec<f64> = random.filter(|double| double.is_finite()).take(2000).chain(prices).chain(edges).collect();
    let bits_of = |doubles: &[f64]| doubles.iter().map(|double| double.to_bits()).collect::<Vec<_>>();

    let sent = engine.new_value(Serde(&doubles))?;
    assert_eq!(bits_of(&sent.to_rust::<Vec<f64>>(&mut engine)?), bits_of(&doubles));
    assert_eq!(bits_of(&sent.to_rust::<Serde<Vec<f64>>>(&mut engine)?.0), bits_of(&doubles));
    let json: serde_json::Value = sent.to_rust(&mut engine)?;
    assert_eq!(serde_json::from_value::<Vec<f64>>(json)?, doubles);
    Ok(())
}

#[test]
fn what_json_cannot_carry_goes_there_and_back() -> Result<()> {
    let engine = &mut stressed_engine();
    assert_round_trip(engine, ((1_u64 << 53) - 1, i64::MIN), "[ 9007199254740991, -9223372036854775808n ]");
    assert_round_trip(engine, u128::MAX, "340282366920938463463374607431768211455n");
    assert_round_trip(engine, (f32::INFINITY, Some(f64::NEG_INFINITY)), "[ Infinity, -Infinity ]");
    assert_round_trip(engine, CString::new("hi").unwrap(), "Uint8Array(2) [ 104, 105 ]");
    assert_round_trip(engine, BTreeMap::from([(Shape::Circle(1), 2)]), "Map(1) { { Circle: 1 } => 2 }");

    assert!(read::<f64>(engine, "NaN")?.is_nan());
    assert_eq!(read::<(u8, f64, u128)>(engine, "[5n, 6n, 2 ** 70]")?, (5, 6.0, 1 << 70));
    assert_eq!(read::<BTreeMap<u8, u8>>(engine, "new Map([[1, 2], ['3', 4]])")?, BTreeMap::from([(1, 2), (3, 4)]));
    let lists = "[new Set([1]), Uint8Array.of(2), Uint8Array.of(3).buffer, Float64Array.of(4), BigInt64Array.of(5n)]";
    assert_eq!(read::<Vec<Vec<u8>>>(engine, lists)?, [[1], [2], [3], [4], [5]]);
    assert_eq!(
        engine.eval::<serde_json::Value>("new Map([['a', 2n ** 63n]])")?,
        serde_json::json!({ "a": 1_u64 << 63 })
    );
    Ok(())
}

#[test]
fn an_error_names_its_field() {
    type Drawing = BTreeMap<String, Vec<Shape>>;
    let mut engine = stressed_engine();
    for (source, message) in [
        (
            "({ top: ['Dot', { Square: { side: -1 } }] })",
            "top[1].Square.side: invalid value: integer `-1`, expected u16",
        ),
        ("({ 'a b': null })", "[\"a b\"]: invalid type: null, expected a sequence"),
        ("({ top: [{ Line: [1, 2, 3] }] })", "top[0].Line: invalid length 3, expected 2 elements"),
        ("({ top: [{}] })", "top[0]: invalid length 0, expected an object whose only key names a variant"),
    ] {
        assert_eq!(read::<Drawing>(&mut engine, source).unwrap_err().to_string(), format!("TypeError: {message}"));
    }
    let circular = read::<serde_json::Value>(&mut engine, "var a = { list: [] }; a.list.push(a); a").unwrap_err();
    assert_eq!(circular.to_string(), "TypeError: list[0]: the structure is circular");
    let thrown = read::<Drawing>(&mut engine, "({ get top() { throw new RangeError('no') } })").unwrap_err();
    assert_eq!(thrown.to_string(), "RangeError: no");
    let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\xFF");
    let unwritable = engine.new_value(Serde(BTreeMap::from([("files", [std::path::Path::new(path)])]))).unwrap_err();
    assert_eq!(unwritable.message(), "files[0]: path contains invalid UTF-8 characters");
}

#[test]
fn nesting_is_bounded_only_by_the_stack() -> Result<()> {
    let mut engine = Engine::new();
    let nest: Value = engine.eval("depth => { let value = []; while (--depth) value = [value]; return value }")?;
    let deep: serde_json::Value = nest.call(&mut engine, (300,))?;
    engine.set_global("deep", deep)?;
    assert_eq!(engine.eval::<usize>("JSON.stringify(deep).length")?, 600);
    assert_eq!(nest.call::<serde_json::Value>(&mut engine, (100_000,)).unwrap_err().name(), Some("RangeError"));

    #[derive(Debug, Deserialize)]
    struct Endless(#[expect(dead_code)] Option<Box<Endless>>);
    assert_eq!(read::<Endless>(&mut engine, "1").unwrap_err().name(), Some("RangeError"));
    assert_eq!(read::<Vec<()>>(&mut engine, "Array(2 ** 32 - 1)").unwrap_err().name(), Some("RangeError"));
    Ok(())
}

#[test]
fn a_long_conversion_keeps_the_time_limit() -> Result<()> {
    let mut engine = Engine::new();
    let holes: Value = engine.eval("Array(2 ** 27)")?;
    engine.set_time_limit(Some(std::time::Duration::from_millis(10)))?;
    assert_eq!(holes.to_rust::<Serde<Vec<()>>>(&mut engine).unwrap_err().kind(), ErrorKind::TimeLimit);
    Ok(())
}

#[test]
fn a_panic_of_a_serde_type_is_the_hosts_and_spares_the_engine() -> Result<()> {
    struct Explosive;

    impl Serialize for Explosive {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("boom")
        }
    }

    let mut engine = stressed_engine();
    let panic = catch_unwind(AssertUnwindSafe(|| engine.new_value(Serde([Explosive])))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"boom"));
    assert_eq!(engine.eval::<i32>("6 * 7")?, 42);
    Ok(())
}
