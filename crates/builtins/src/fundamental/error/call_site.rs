//! The objects that describe frames to `Error.prepareStackTrace`.

use minijs_object::definition::method;
use minijs_object::{Args, Definition, Intrinsic, JsResult, Value, Vm, payload};
use minijs_runtime::{CapturedFrame, FrameKind};

struct CallSite(CapturedFrame);

payload!(CallSite, "CallSite", { 0 });

pub(super) fn new(vm: &mut Vm, frame: CapturedFrame) -> Value {
    let prototype = vm.intrinsic(Intrinsic::CallSitePrototype);
    vm.new_payload(prototype, CallSite(frame)).into()
}

/// Each method is a function of the frame.
macro_rules! methods {
    ($($name:literal => |$vm:pat_param, $frame:pat_param| $answer:expr,)*) => {
        &[$(method(concat!("CallSite.prototype.", $name), 0, |vm, args| ask(vm, args, |$vm, $frame| $answer)),)*]
    };
}

pub static PROTOTYPE: Definition = Definition::object(Intrinsic::CallSitePrototype).members(methods! {
    "getColumnNumber" => |_, frame| line_and_column(frame).map_or(Value::NULL, |(_, column)| column.into()),
    "getEnclosingColumnNumber" => |_, frame| function_start(frame).map_or(Value::NULL, |(_, column)| column.into()),
    "getEnclosingLineNumber" => |_, frame| function_start(frame).map_or(Value::NULL, |(line, _)| line.into()),
    "getEvalOrigin" => |vm, frame| if frame.is_eval() { file_name(vm, frame) } else { Value::UNDEFINED },
    "getFileName" => |vm, frame| file_name(vm, frame),
    "getFunction" => |_, frame| frame.callee.filter(|_| is_sloppy(frame) || frame.kind == FrameKind::Combinator).map_or(Value::UNDEFINED, Value::from),
    "getFunctionName" => |vm, frame| text_or_null(vm, frame.function_name()),
    "getLineNumber" => |_, frame| line_and_column(frame).map_or(Value::NULL, |(line, _)| line.into()),
    "getMethodName" => |vm, frame| text_or_null(vm, frame.function_name().filter(|_| is_method_call(frame))),
    "getPosition" => |_, frame| position(frame).unwrap_or(0).into(),
    "getPromiseIndex" => |_, frame| if frame.kind == FrameKind::Combinator { frame.receiver } else { Value::NULL },
    "getScriptNameOrSourceURL" => |vm, frame| text_or_null(vm, frame.place.map(|(template, _)| template.info().source().display_name().to_owned())),
    "getThis" => |vm, frame| receiver(vm, frame),
    "getTypeName" => |vm, frame| type_name(vm, frame),
    "isAsync" => |_, frame| matches!(frame.kind, FrameKind::Await | FrameKind::Combinator).into(),
    "isConstructor" => |_, frame| (frame.kind == FrameKind::Construct).into(),
    "isEval" => |_, frame| frame.is_eval().into(),
    "isNative" => |_, frame| (frame.place.is_none() && frame.foreign.is_none()).into(),
    "isPromiseAll" => |_, frame| (frame.kind == FrameKind::Combinator && frame.function_name().as_deref() == Some("all")).into(),
    "isToplevel" => |_, frame| (!is_method_call(frame) && frame.kind != FrameKind::Construct).into(),
    "toString" => |vm, frame| vm.string(&frame.to_string()).into(),
});

fn ask(vm: &mut Vm, args: Args, answer: fn(&mut Vm, CapturedFrame) -> Value) -> JsResult<Value> {
    let site = args.this_payload::<CallSite>(vm)?;
    Ok(answer(vm, site.0))
}

fn text_or_null(vm: &mut Vm, text: Option<String>) -> Value {
    text.map_or(Value::NULL, |text| vm.string(&text).into())
}

fn file_name(vm: &mut Vm, frame: CapturedFrame) -> Value {
    let script = frame.place.map(|(template, _)| template.info().source().name().to_owned());
    text_or_null(vm, script.or_else(|| Some(frame.foreign?.module().url().to_owned())))
}

/// A module in binary is one line.
fn line_and_column(frame: CapturedFrame) -> Option<(u32, u32)> {
    frame.line_column().map(|place| (place.line, place.column)).or_else(|| Some((1, frame.foreign?.offset + 1)))
}

/// The line and column at which the running function starts.
fn function_start(frame: CapturedFrame) -> Option<(u32, u32)> {
    let (template, _) = frame.place?;
    let start = template.info().source().line_column(template.info().source_range().start);
    Some((start.line, start.column))
}

/// How many code units of the source come before the frame's place.
fn position(frame: CapturedFrame) -> Option<usize> {
    let (template, pc) = frame.place?;
    let source = template.info().source();
    let start = source.line_range(1).start;
    Some(source.utf16(start..template.info().bytecode()?.position_at(pc).max(start)).len())
}

/// Strict functions give away neither themselves nor their receivers.
fn is_sloppy(frame: CapturedFrame) -> bool {
    frame.place.is_some_and(|(template, _)| !template.info().is_strict())
}

fn is_method_call(frame: CapturedFrame) -> bool {
    frame.kind == FrameKind::Call
        && !frame.receiver.is_nullish()
        && frame.receiver.kind() != Some(minijs_object::Kind::Global)
}

fn receiver(vm: &mut Vm, frame: CapturedFrame) -> Value {
    match frame.receiver {
        _ if !is_sloppy(frame) => Value::UNDEFINED,
        receiver if receiver.is_nullish() => vm.global_object().into(),
        receiver => receiver,
    }
}

fn type_name(vm: &mut Vm, frame: CapturedFrame) -> Value {
    let object = frame.receiver.as_object().or_else(|| frame.receiver.primitive_prototype(vm));
    text_or_null(vm, object.filter(|_| is_method_call(frame)).and_then(|object| object.constructor_name()))
}
