//! Any source text is either refused or compiled, every function of it, to bytecode that the analyses accept.
#![no_main]

use minijs_bytecode::{FunctionInfo, Liveness, LoopAnalysis};
use minijs_parser::{Options, ProgramKind, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for kind in [ProgramKind::Script, ProgramKind::Module] {
        let Ok(program) = minijs_parser::parse(Source::new("fuzz.js", text), kind, Options::default()) else {
            continue;
        };
        let mut functions = vec![FunctionInfo::top_level(program)];
        while let Some(function) = functions.pop() {
            let Ok(bytecode) = function.compile() else { continue };
            assert_eq!(LoopAnalysis::new(bytecode).loops().len(), bytecode.loops.len());
            let liveness = Liveness::new(bytecode);
            assert!(
                liveness.live_in(0).iter().all(|live| live.0 < bytecode.locals_end),
                "a temporary is live at entry"
            );
            functions.extend(bytecode.functions.iter().cloned());
        }
    }
});
