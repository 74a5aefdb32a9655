//! Any source text is either refused or compiled, every function of it, to bytecode that the analyses accept.
#![no_main]

use minijs_bytecode::{Liveness, LoopAnalysis};
use minijs_parser::{Options, ParseErrorKind, ProgramKind, Source, SourceOrigin};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for kind in [ProgramKind::Script, ProgramKind::Module] {
        let source = Source::new("fuzz.js", text).into();
        if minijs_parser::check(&source, kind, Options::default()).is_err() {
            continue;
        }
        // What the pre-parser has accepted can only be too large.
        let is_too_large = |error: &minijs_parser::ParseError| assert_eq!(error.kind, ParseErrorKind::TooLarge, "{error}");
        let top_level = minijs_bytecode::compile(&source, kind, SourceOrigin::Host, Options::default());
        let mut functions: Vec<_> = top_level.inspect_err(is_too_large).into_iter().collect();
        while let Some(function) = functions.pop() {
            let Ok(bytecode) = function.compile().inspect_err(is_too_large) else { continue };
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
