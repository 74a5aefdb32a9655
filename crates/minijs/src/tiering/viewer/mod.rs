//! The page that `--trace-turbo` writes: every compile as JSON, inside a viewer that needs no network.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use minijs_bytecode::Pc;
use minijs_heap::Gc;
use minijs_object::{Feedback, Template, Value};
use minijs_runtime::Deoptimization;
use minijs_turbo::Journal;
use minijs_turbo::graph::Origin;
use minijs_turbo::journal::{BlockRecord, Rewrite};
use serde_json::{Value as Json, json};

/// Gathers the compiles, and writes the page when it is dropped.
pub(super) struct Viewer {
    path: PathBuf,
    /// As JSON text, which takes far less memory than a tree. Each has its later events beside it.
    compiles: Vec<(String, Vec<Json>)>,
    /// The index of each function's record, which many compiles may share.
    functions: HashMap<String, usize>,
}

/// One compile, while the heap still holds its templates.
pub(super) struct Compile<'a> {
    pub template: Gc<Template>,
    pub kind: &'static str,
    pub osr_entry: Option<Pc>,
    pub journal: &'a Journal,
    /// The cells that the graph refers to.
    pub cells: &'a [Value],
    /// The listing of the machine code, or why there is none.
    pub code: &'a str,
}

impl Viewer {
    pub fn new(path: PathBuf) -> Self {
        Self { path, compiles: Vec::new(), functions: HashMap::new() }
    }

    /// Gives the number by which later events name the compile.
    pub fn add_compile(&mut self, compile: &Compile) -> usize {
        let &Compile { template, journal, .. } = compile;
        let kept: Vec<_> =
            compile.cells.iter().filter_map(|cell| Some(cell.downcast::<Feedback>()?.template)).collect();
        let find = |address| kept.iter().find(|template| template.address() as u64 == address);
        let templates: Vec<_> = journal
            .units
            .iter()
            .map(|unit| *find(unit.template).expect("a graph keeps each unit's feedback"))
            .collect();
        let place = |origin: Origin| {
            let position = templates[origin.unit.0 as usize].info().line_column_at(origin.pc);
            json!([origin.unit.0, position.line, position.column])
        };
        let phases = journal.phases.iter().enumerate().map(|(index, phase)| {
            let rewrites = journal.rewrites.iter().filter(|rewrite| rewrite.phase == index);
            json!({
                "name": phase.name,
                "blocks": phase.blocks.iter().map(|block| block_json(block, &place)).collect::<Json>(),
                "rewrites": rewrites.map(|rewrite| rewrite_json(rewrite, &place)).collect::<Json>(),
            })
        });
        let inlining = journal.inlining.iter().map(|decision| {
            let refusal = decision.outcome.err().map(|refusal| refusal.text());
            json!({ "callee": decision.callee, "place": place(decision.call), "refusal": refusal })
        });
        let loops = journal
            .loops
            .iter()
            .map(|decision| json!({ "place": place(decision.header), "text": decision.to_string() }));
        let record = json!({
            "kind": compile.kind,
            "loopLine": compile.osr_entry.map(|pc| template.info().line_column_at(pc).line),
            "units": templates.iter().map(|&template| self.function_index(template)).collect::<Json>(),
            "phases": phases.collect::<Json>(),
            "inlining": inlining.collect::<Json>(),
            "loops": loops.collect::<Json>(),
            "code": compile.code,
        });
        self.compiles.push((record.to_string(), Vec::new()));
        self.compiles.len() - 1
    }

    pub fn add_deoptimization(&mut self, compile: usize, exit: &Deoptimization) {
        let info = exit.template.info();
        let kind = if exit.is_lazy { "lazy" } else { "eager" };
        let position = info.line_column_at(exit.pc);
        let place = format!("{}:{}:{}", info.source().name(), position.line, position.column);
        self.compiles[compile].1.push(format!("{kind}: {}, at {place}", exit.reason).into());
    }

    fn function_index(&mut self, template: Gc<Template>) -> usize {
        let info = template.info();
        let source = info.source();
        let range = info.source_range();
        let start = source.line_column(range.start);
        let record = json!({
            "name": info.debug_name().to_string(),
            "file": source.name(),
            "line": start.line,
            "column": start.column,
            "text": source.text(range),
        });
        let next = self.functions.len();
        *self.functions.entry(record.to_string()).or_insert(next)
    }

    fn page(&self) -> String {
        let mut functions: Vec<_> = self.functions.iter().collect();
        functions.sort_by_key(|&(_, index)| index);
        let functions: Vec<_> = functions.into_iter().map(|(record, _)| record.as_str()).collect();
        let (compiles, exits): (Vec<_>, Vec<_>) =
            self.compiles.iter().map(|(record, exits)| (record.as_str(), exits)).unzip();
        let data = format!(
            r#"{{"functions":[{}],"compiles":[{}],"deoptimizations":{}}}"#,
            functions.join(","),
            compiles.join(","),
            json!(exits)
        );
        // With no `<` in it, no source text can end the element or open a comment.
        let data = data.replace('<', "\\u003c");
        format!(
            "{}<style>\n{}</style>\n<script id=\"trace\" type=\"application/json\">{data}</script>\n<script>\n{}{}</script>\n",
            include_str!("page.html"),
            include_str!("page.css"),
            include_str!("graph.js"),
            include_str!("page.js"),
        )
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        if let Err(error) = std::fs::write(&self.path, self.page()) {
            _ = writeln!(std::io::stderr(), "minijs: cannot write '{}': {error}", self.path.display());
        }
    }
}

fn block_json(block: &BlockRecord, place: &impl Fn(Origin) -> Json) -> Json {
    let nodes = block.nodes.iter().map(|node| {
        let inputs: Json = node.inputs.iter().map(|input| input.index()).collect();
        json!({ "id": node.id.index(), "text": node.text, "type": node.ty, "inputs": inputs, "place": place(node.origin) })
    });
    let successors: Json = block.successors.iter().map(|successor| successor.0).collect();
    json!({ "head": block.head, "cold": block.cold, "successors": successors, "nodes": nodes.collect::<Json>() })
}

fn rewrite_json(rewrite: &Rewrite, place: &impl Fn(Origin) -> Json) -> Json {
    json!({
        "reducer": rewrite.reducer,
        "node": rewrite.node.index(),
        "before": rewrite.before,
        "result": rewrite.result.map(|result| result.index()),
        "constant": rewrite.constant,
        "added": [rewrite.added.start, rewrite.added.end],
        "place": place(rewrite.origin),
    })
}
