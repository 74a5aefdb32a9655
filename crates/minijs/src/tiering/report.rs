//! The traces and listings of the optimizer. A closed output is no reason to stop the script, so errors are dropped.

use minijs_os::Patient;
use std::fmt::Arguments;
use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::time::Instant;

use minijs_bytecode::Pc;
use minijs_heap::Gc;
use minijs_object::{Code, Template, Value};
use minijs_runtime::Deoptimization;
use minijs_turbo::codegen::{self, Assembly};
use minijs_turbo::{Journal, Start};

use super::Optimizer;
use super::compile::{Label, Urgency};
use super::viewer::Compile;
use super::worker::Output;

/// `name (file:line:column)`.
fn place(template: Gc<Template>, pc: Pc) -> String {
    let info = template.info();
    let name = info.debug_name().to_string();
    let position = info.line_column_at(pc);
    let name = if name.is_empty() { "<anonymous>" } else { &name };
    format!("{name} ({}:{}:{})", info.source().name(), position.line, position.column)
}

fn title(template: Gc<Template>, label: Label) -> String {
    let osr = match label.start {
        Start::Call => "",
        Start::Loop(_) => " for OSR",
        Start::Resumption(_) => " for resuming",
    };
    format!("{}: {} code{osr}", place(template, label.start.pc().unwrap_or(0)), label.kind)
}

impl Optimizer {
    fn trace(&self, is_wanted: bool, tag: &str, line: impl FnOnce() -> String) {
        if is_wanted {
            trace(self.started, tag, &line());
        }
    }

    pub(super) fn is_listed(&self, template: Gc<Template>) -> bool {
        self.tuning.filter.as_ref().is_none_or(|name| *name == template.info().debug_name().to_string())
    }

    pub(super) fn report_compile(&self, template: Gc<Template>, label: Label, assembly: &Assembly) {
        self.trace(self.tuning.trace_optimization, "opt", || {
            let reason = match label.urgency {
                Urgency::Asked => "asked for",
                Urgency::Hot if self.tuning.always_optimize => "always",
                Urgency::Hot => "hot",
            };
            let light = if assembly.has_budget() { ", light" } else { "" };
            let [front, back] = label.times.map(|time| time.as_secs_f64() * 1e3);
            let vectorized = match assembly.vectorized_loops {
                0 => String::new(),
                1 => ", 1 loop vectorized".into(),
                count => format!(", {count} loops vectorized"),
            };
            format!(
                "{}, {reason}{light}{vectorized}, {} bytes in {front:.2} + {back:.2} ms",
                title(template, label),
                assembly.size()
            )
        });
        if let Some(listing) = assembly.listing.as_ref().filter(|_| self.tuning.print_code) {
            print(format_args!("--- {}\n{listing}", title(template, label)));
        }
    }

    pub(super) fn add_to_perf_map(&self, code: Gc<Code>, label: Label) {
        if self.tuning.perf_map {
            add_to_perf_map(codegen::addresses(&code), &title(code.template(), label));
        }
    }

    pub(super) fn trace_abandoned(&self, template: Gc<Template>, reason: &str) {
        self.trace(self.tuning.trace_optimization, "opt", || {
            format!("{}: no code, since {reason}", place(template, 0))
        });
    }

    pub(super) fn trace_osr(&self, code: Gc<Code>) {
        self.trace(self.tuning.trace_osr, "osr", || {
            let Label { kind, start, .. } = Label::of(code);
            let reason = if start.is_osr() { "in a hot loop" } else { "on resuming" };

            format!("{}: entering {kind} code {reason}", place(code.template(), start.pc().unwrap_or(0)))
        });
    }

    /// Adds a compile to the graph viewer, if there is one that wants it.
    pub(super) fn view_compile(
        &self,
        template: Gc<Template>,
        label: Label,
        output: &Output,
        cells: &[Value],
    ) -> Option<usize> {
        let viewer = self.viewer.as_ref().filter(|_| self.is_listed(template))?;
        let code = &match &output.assembly {
            Ok(assembly) => assembly.listing.clone().unwrap_or_default(),
            Err(refusal) => format!("No code, since {refusal}"),
        };
        let (kind, osr_entry) = (label.kind, label.start.pc());
        let journal = &output.journal;
        Some(viewer.borrow_mut().add_compile(&Compile { template, kind, osr_entry, journal, cells, code }))
    }

    pub(super) fn trace_deoptimization(&self, exit: &Deoptimization) {
        if let Some(viewer) = &self.viewer
            && let Some(compile) = codegen::label::<Label>(&exit.code).and_then(|label| label.viewed_as)
        {
            viewer.borrow_mut().add_deoptimization(compile, exit);
        }
        self.trace(self.tuning.trace_deoptimization, "deopt", || {
            let outermost = exit.code.template();
            let inlined =
                if exit.template == outermost { String::new() } else { format!(" inlined in {}", place(outermost, 0)) };
            format!(
                "{}{inlined}: {}, {}",
                place(exit.template, exit.pc),
                if exit.is_lazy { "lazy" } else { "eager" },
                exit.reason
            )
        });
    }

    pub(super) fn print_graph(&self, template: Gc<Template>, label: Label, journal: &Journal) {
        if !self.tuning.print_graph {
            return;
        }
        for decision in &journal.inlining {
            let outcome = decision
                .outcome
                .map_or_else(|refusal| format!("not inlined: {}", refusal.text()), |()| "inlined".into());
            print(format_args!("--- {}: call of {} {outcome}\n", title(template, label), decision.callee));
        }
        for decision in &journal.loops {
            print(format_args!("--- {}: a loop {decision}\n", title(template, label)));
        }
        for phase in &journal.phases {
            print(format_args!("--- {} after {}\n{}", title(template, label), phase.name, phase.listing));
        }
    }
}

pub fn print(text: Arguments) {
    _ = Patient(std::io::stdout()).write_fmt(text);
}

pub fn trace(started: Instant, tag: &str, line: &str) {
    _ = writeln!(Patient(std::io::stderr()), "[{tag}] {line}, at {:.1} ms", started.elapsed().as_secs_f64() * 1e3);
}

/// Names code for Linux `perf`, in the file where that looks for such names.
pub fn add_to_perf_map(addresses: Range<usize>, title: &str) {
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let line = format!("{:x} {:x} {title}\n", addresses.start, addresses.len());
    _ = File::options().create(true).append(true).open(path).and_then(|mut map| map.write_all(line.as_bytes()));
}
