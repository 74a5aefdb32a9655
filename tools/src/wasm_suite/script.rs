//! Turns a `.wast` script into calls of the functions in `commands.js`.

use std::fmt::Write;

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wast::core::{AbstractHeapType, HeapType, NanPattern, V128Pattern, WastArgCore, WastRetCore};
use wast::lexer::Lexer;
use wast::parser::{self, ParseBuffer};
use wast::token::Id;
use wast::{QuoteWat, QuoteWatTest, Wast, WastArg, WastDirective, WastExecute, WastInvoke, WastRet};

pub fn to_js(text: &str) -> Result<String> {
    let mut lexer = Lexer::new(text);
    lexer.allow_confusing_unicode(true);
    let buffer = ParseBuffer::new_with_lexer(lexer)?;
    let mut program = [include_str!("bits.js"), include_str!("commands.js")].concat();
    let (mut line, mut counted) = (1, 0);
    for directive in parser::parse::<Wast>(&buffer)?.directives {
        let offset = directive.span().offset();
        line += text[std::mem::replace(&mut counted, offset)..offset].matches('\n').count();
        if let Some((name, arguments)) = command(directive)? {
            writeln!(program, "run({line}, commands.{name}, {arguments});")?;
        }
    }
    Ok(program + "finish();\n")
}

fn name(id: Option<Id>) -> Value {
    json!(id.map(|id| id.name()))
}

fn binary(module: &mut QuoteWat) -> Result<String> {
    Ok(BASE64_STANDARD.encode(module.encode()?))
}

/// An assertion about the text format says nothing about an engine, and gives no command.
fn command(directive: WastDirective) -> Result<Option<(&'static str, Value)>> {
    Ok(Some(match directive {
        WastDirective::Module(mut module) => ("module", json!([name(module.name()), binary(&mut module)?])),
        WastDirective::ModuleDefinition(mut module) => ("define", json!([name(module.name()), binary(&mut module)?])),
        WastDirective::ModuleInstance { instance, module, .. } => ("instance", json!([name(instance), name(module)])),
        WastDirective::Register { name: alias, module, .. } => ("register", json!([alias, name(module)])),
        WastDirective::AssertInvalid { mut module, .. } => ("invalid", json!([binary(&mut module)?])),
        WastDirective::AssertMalformed { mut module, .. } => match module.to_test()? {
            QuoteWatTest::Binary(bytes) => ("invalid", json!([BASE64_STANDARD.encode(bytes)])),
            QuoteWatTest::Text(_) => return Ok(None),
        },
        WastDirective::AssertUnlinkable { module, .. } => {
            ("throws", json!([action(WastExecute::Wat(module))?, "LinkError"]))
        }
        WastDirective::AssertTrap { exec, .. } => ("throws", json!([action(exec)?, "RuntimeError"])),
        WastDirective::AssertException { exec, .. } => ("throws", json!([action(exec)?, "Exception"])),
        WastDirective::AssertExhaustion { call, .. } => ("throws", json!([invocation(&call)?, "RangeError"])),
        WastDirective::Invoke(call) => ("perform", json!([invocation(&call)?])),
        WastDirective::AssertReturn { exec, results, .. } => {
            let expected = results.iter().map(|result| match result {
                WastRet::Core(result) => pattern(result),
                _ => bail!("a result belongs to the component model"),
            });
            ("returns", json!([action(exec)?, expected.collect::<Result<Vec<_>>>()?]))
        }
        other => bail!("the directive at byte {} is not supported", other.span().offset()),
    }))
}

fn action(execution: WastExecute) -> Result<Value> {
    Ok(match execution {
        WastExecute::Invoke(call) => invocation(&call)?,
        WastExecute::Wat(mut module) => json!({ "binary": BASE64_STANDARD.encode(module.encode()?) }),
        WastExecute::Get { module, global, .. } => json!({ "instance": name(module), "name": global }),
    })
}

fn invocation(call: &WastInvoke) -> Result<Value> {
    let arguments = call.args.iter().map(|argument| {
        let WastArg::Core(argument) = argument else { bail!("an argument belongs to the component model") };
        Ok(match argument {
            WastArgCore::I32(value) => exactly("i32", (*value as u32).into()),
            WastArgCore::I64(value) => exactly("i64", (*value as u64).into()),
            WastArgCore::F32(value) => exactly("f32", value.bits.into()),
            WastArgCore::F64(value) => exactly("f64", value.bits.into()),
            WastArgCore::V128(value) => exactly("v128", u128::from_le_bytes(value.to_le_bytes())),
            WastArgCore::RefNull(_) => json!({ "type": "null" }),
            WastArgCore::RefExtern(host) | WastArgCore::RefHost(host) => json!({ "type": "host", "host": host }),
        })
    });
    Ok(json!({ "instance": name(call.module), "name": call.name, "args": arguments.collect::<Result<Vec<_>>>()? }))
}

fn exactly(ty: &str, bits: u128) -> Value {
    masked(ty, (bits, u128::MAX))
}

/// A value matches if it has these bits wherever the mask has a 1.
fn masked(ty: &str, (bits, mask): (u128, u128)) -> Value {
    json!({ "type": ty, "bits": format!("{bits:#x}"), "mask": format!("{mask:#x}") })
}

/// The bits and the mask of a float of this width.
fn float<T>(pattern: &NanPattern<T>, width: u32, bits: impl Fn(&T) -> u128) -> (u128, u128) {
    let all = u128::MAX >> (128 - width);
    let quiet_nan = if width == 32 { 0x7FC0_0000 } else { 0x7FF8 << 48 };
    match pattern {
        NanPattern::Value(value) => (bits(value), all),
        NanPattern::CanonicalNan => (quiet_nan, all >> 1),
        NanPattern::ArithmeticNan => (quiet_nan, quiet_nan),
    }
}

fn lanes<const COUNT: usize>(lanes: [(u128, u128); COUNT]) -> Value {
    let width = 128 / COUNT;
    let lane_mask = u128::MAX >> (128 - width);
    let join = |(bits, mask): (u128, u128), lane: (u128, u128)| {
        (bits << width | lane.0 & lane_mask, mask << width | lane.1 & lane_mask)
    };
    masked("v128", lanes.into_iter().rev().fold((0, 0), join))
}

fn pattern(expected: &WastRetCore) -> Result<Value> {
    let single = |lane: &NanPattern<wast::token::F32>| float(lane, 32, |value| value.bits.into());
    let double = |lane: &NanPattern<wast::token::F64>| float(lane, 64, |value| value.bits.into());
    let integer = |lane: i64| (lane as u128, u128::MAX);
    let of_type = |ty: &str| json!({ "type": ty });
    Ok(match expected {
        WastRetCore::I32(value) => exactly("i32", (*value as u32).into()),
        WastRetCore::I64(value) => exactly("i64", (*value as u64).into()),
        WastRetCore::F32(value) => masked("f32", single(value)),
        WastRetCore::F64(value) => masked("f64", double(value)),
        WastRetCore::V128(V128Pattern::I8x16(values)) => lanes(values.map(i64::from).map(integer)),
        WastRetCore::V128(V128Pattern::I16x8(values)) => lanes(values.map(i64::from).map(integer)),
        WastRetCore::V128(V128Pattern::I32x4(values)) => lanes(values.map(i64::from).map(integer)),
        WastRetCore::V128(V128Pattern::I64x2(values)) => lanes(values.map(integer)),
        WastRetCore::V128(V128Pattern::F32x4(values)) => lanes(values.each_ref().map(single)),
        WastRetCore::V128(V128Pattern::F64x2(values)) => lanes(values.each_ref().map(double)),
        WastRetCore::RefNull(
            Some(HeapType::Abstract { ty: AbstractHeapType::Exn | AbstractHeapType::NoExn, .. }) | None,
        ) => of_type("any null"),
        WastRetCore::RefNull(_) => of_type("null"),
        WastRetCore::RefExtern(Some(host)) | WastRetCore::RefHost(host) => json!({ "type": "host", "host": host }),
        WastRetCore::RefExtern(None) | WastRetCore::RefAny | WastRetCore::RefEq => of_type("not null"),
        WastRetCore::RefFunc(_) => of_type("function"),
        WastRetCore::RefArray | WastRetCore::RefStruct => of_type("object"),
        WastRetCore::RefI31 | WastRetCore::RefI31Shared => of_type("number"),
        WastRetCore::Either(choices) => {
            let choices = choices.iter().map(pattern).collect::<Result<Vec<_>>>()?;
            json!({ "type": choices[0]["type"], "either": choices })
        }
    })
}
