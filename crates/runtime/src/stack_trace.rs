//! The stack that an error captures: the running frames, and then the async functions that wait for them.
//!
//! Capturing copies a few words for each frame. The text of `stack` is made when that is first read.

use std::fmt;

use minijs_bytecode::Pc;
use minijs_heap::{Field, Gc};
use minijs_object::{Activation, CapturedStack, Closure, ForeignPlace, JsResult, Object, Template, Value, Vm};
use minijs_parser::{LineColumn, ProgramKind};

use crate::State;

/// `Error.stackTraceLimit` is taken to be at most this.
const MAX_CAPTURED_FRAMES: usize = 10_000;
/// How far a chain of promises is followed. It may be long, or a cycle, with no frame to show for it.
const MAX_FOLLOWED_PROMISES: usize = 100;

/// Gives the file, line and column that a trace shows for a place in a file, if they are others.
pub(crate) type SourceMapper = dyn Fn(&mut Vm, &str, LineColumn) -> JsResult<Option<(String, u32, u32)>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrameKind {
    Call,
    Construct,
    /// An async function that waits for the frame before it.
    Await,
    /// `Promise.all` or its like, which waits for the frame before it. The receiver is that one's index.
    Combinator,
}

/// One frame of a captured stack.
#[derive(Clone, Copy)]
pub struct CapturedFrame {
    /// What was running and where, unless the function is built in.
    pub place: Option<(Gc<Template>, Pc)>,
    pub foreign: Option<ForeignPlace>,
    pub callee: Option<Gc<Object>>,
    pub receiver: Value,
    pub kind: FrameKind,
}

impl minijs_heap::Trace for CapturedFrame {
    fn trace(&self, tracer: &mut minijs_heap::Tracer) {
        self.to_values().trace(tracer);
    }
}

impl CapturedFrame {
    const WORDS: usize = 4;

    /// The frames of a stack, innermost first.
    pub fn all_of(stack: &CapturedStack) -> impl Iterator<Item = Self> + '_ {
        let (frames, _) = stack.words.fields().as_chunks();
        frames.iter().map(|fields| Self::from_values(fields.each_ref().map(Field::get)))
    }

    fn to_values(self) -> [Value; Self::WORDS] {
        if let Some(ForeignPlace { source, function, offset, .. }) = self.foreign {
            return [source.to_value(), Value::int32((offset << 2) as i32), Value::NULL, Value::int32(function as i32)];
        }
        let (template, pc) = self.place.map_or((Value::NULL, 0), |(template, pc)| (template.into(), pc));
        [template, Value::int32((pc << 2 | self.kind as u32) as i32), self.callee.into(), self.receiver]
    }

    fn from_values([template, packed, callee, receiver]: [Value; Self::WORDS]) -> Self {
        let packed = packed.as_int32().unwrap_or(0) as u32;
        if let (Some(source), Some(function)) = (template.boxed(), receiver.as_int32()) {
            let foreign =
                Some(ForeignPlace { source, function: function as u32, offset: packed >> 2, is_optimized: false });
            return Self { place: None, foreign, callee: None, receiver: Value::UNDEFINED, kind: FrameKind::Call };
        }
        let place = template.downcast().map(|template| (template, packed >> 2));
        let kind =
            [FrameKind::Call, FrameKind::Construct, FrameKind::Await, FrameKind::Combinator][packed as usize & 3];
        Self { place, foreign: None, callee: callee.as_object(), receiver, kind }
    }

    pub fn line_column(&self) -> Option<LineColumn> {
        self.place.map(|(template, pc)| template.info().line_column_at(pc))
    }

    pub fn function_name(&self) -> Option<String> {
        let name = match self.place {
            Some((template, _)) => template.info().debug_name().to_string(),
            None if let Some(foreign) = self.foreign => foreign.function_name()?.to_owned(),
            None => self.callee?.declared_name()?,
        };
        (!name.is_empty()).then_some(name)
    }

    pub fn is_eval(&self) -> bool {
        self.place.is_some_and(|(template, _)| template.info().program().kind == ProgramKind::Eval)
    }

    /// Its line of a trace, with the place that the host's source mapper gives.
    pub fn mapped_line(&self, vm: &mut Vm) -> JsResult<String> {
        let text = self.to_string();
        let Some(mapper) = State::of(vm).source_mapper.clone() else { return Ok(text) };
        let (Some((template, _)), Some(place)) = (self.place, self.line_column()) else { return Ok(text) };
        let file = template.info().source().name().to_owned();
        let written = format!("{file}:{}:{}", place.line, place.column);
        Ok(match (mapper(vm, &file, place)?, text.rsplit_once(&written)) {
            (Some((file, line, column)), Some((before, after))) => format!("{before}{file}:{line}:{column}{after}"),
            _ => text,
        })
    }
}

/// A line of a trace, without its `at`. It says nothing of the receiver, which an inlined call does not keep, so that
/// it is the same in every tier.
impl fmt::Display for CapturedFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.foreign {
            return match place.function_name() {
                Some(name) => write!(f, "{name} ({place})"),
                None => write!(f, "{place}"),
            };
        }
        let prefix = match self.kind {
            FrameKind::Call => "",
            FrameKind::Construct => "new ",
            FrameKind::Await | FrameKind::Combinator => "async ",
        };
        let (Some((template, _)), Some(LineColumn { line, column })) = (self.place, self.line_column()) else {
            let path = self.callee.and_then(|callee| callee.native()).map_or("", |native| native.path);
            return match self.kind {
                FrameKind::Combinator => write!(f, "{prefix}{path} (index {:?})", self.receiver),
                _ => write!(f, "{prefix}{} (<anonymous>)", path.replace(".prototype", "")),
            };
        };
        let place = format!("{}:{line}:{column}", template.info().source().display_name());
        match self.function_name() {
            Some(name) => write!(f, "{prefix}{name} ({place})"),
            None if self.kind == FrameKind::Construct => write!(f, "new <anonymous> ({place})"),
            None => write!(f, "{prefix}{place}"),
        }
    }
}

fn runs(activation: &Activation, function: Gc<Object>) -> bool {
    let template = function.downcast::<Closure>().map(|closure| closure.template);
    activation.callee.map_or_else(
        || activation.place.is_some_and(|(running, _)| Some(running) == template),
        |callee| callee == function,
    )
}

/// The words of at most `limit` frames, without those from the innermost call of `hidden` inwards.
pub(crate) fn capture(vm: &Vm, hidden: Option<Gc<Object>>, limit: usize) -> Vec<Value> {
    // `new.target` need not be running, and then only the constructor that is making the error is left out.
    let skipped = hidden.map_or(0, |hidden| vm.activations().position(|call| runs(&call, hidden)).unwrap_or(0) + 1);
    let mut activations = vm.activations().skip(skipped).peekable();
    let running = std::iter::from_fn(move || {
        let Activation { place, foreign, callee, receiver, .. } = activations.find(Activation::is_shown)?;
        let is_constructor = activations.peek().is_some_and(Activation::is_constructing);
        let kind = if is_constructor { FrameKind::Construct } else { FrameKind::Call };
        Some(CapturedFrame { place, foreign, callee, receiver: receiver.unwrap_or_default(), kind })
    });
    let first_waiter = State::of(vm).jobs.running_promise.and_then(|promise| promise.waiter());
    let waiters = std::iter::successors(first_waiter, |(_, next)| (*next)?.waiter());
    let waiting = waiters.take(MAX_FOLLOWED_PROMISES).filter_map(|(frame, _)| frame);
    let frames = running.chain(waiting).take(limit.min(MAX_CAPTURED_FRAMES));
    frames.flat_map(CapturedFrame::to_values).collect()
}
