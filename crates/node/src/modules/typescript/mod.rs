//! Strips the types from TypeScript. They become spaces, so errors and stack traces need no source map.

mod blanks;
mod eraser;

use minijs::{Error, Result};
use oxc_allocator::Allocator;
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

/// The parser recurses without a limit, so it gets a stack of its own, which is mapped only as far as it is used.
const STACK_PER_SOURCE_BYTE: usize = 4096;
const LARGEST_STACK: usize = 1 << 30;
const MAX_NESTING: usize = 20_000;

/// What is wrong with a program, and at which offset.
struct Problem {
    offset: usize,
    message: String,
    code: &'static str,
}

const INVALID: &str = "ERR_INVALID_TYPESCRIPT_SYNTAX";

/// Brackets in strings count too, which is near enough for a limit that is so far off.
fn check_nesting(source: &str) -> Result<(), Problem> {
    let mut depth = 0_usize;
    for (offset, byte) in source.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(Problem { offset, message: "The source is nested too deeply".to_owned(), code: INVALID });
        }
    }
    Ok(())
}

fn erase(source: &str) -> Result<String, Problem> {
    check_nesting(source)?;
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, source, SourceType::ts().with_unambiguous(true)).with_options(options).parse();
    if let Some(error) = parsed.diagnostics.errors().next() {
        let offset = error.labels.first().map_or(0, |label| label.offset() as usize);
        return Err(Problem { offset, message: error.message.to_string(), code: INVALID });
    }
    let mut eraser = eraser::Eraser { text: blanks::Blanks::new(source), refusal: None };
    eraser.visit_program(&parsed.program);
    match eraser.refusal {
        None => Ok(eraser.text.finish()),
        Some((offset, construct)) => Err(Problem {
            offset: offset as usize,
            message: format!("minijs only strips types from TypeScript, and {construct} needs more than that"),
            code: "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX",
        }),
    }
}

pub(crate) fn strip_types(name: &str, source: &str) -> Result<String> {
    let stack = (source.len() + 256).saturating_mul(STACK_PER_SOURCE_BYTE).min(LARGEST_STACK);
    stacker::grow(stack, || erase(source)).map_err(|problem| {
        let before = &source[..source.floor_char_boundary(problem.offset)];
        let line = 1 + before.matches('\n').count();
        let column = 1 + before.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        Error::syntax_error(format!("{} ({name}:{line}:{column})", problem.message)).with_code(problem.code)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In the expected text, `_` stands for a space that was something else.
    #[track_caller]
    fn check(source: &str, expected: &str) {
        assert_eq!(strip_types("a.ts", source).unwrap(), expected.replace('_', " "));
    }

    #[test]
    fn blanks_annotations_casts_and_marks() {
        check("let a!: T, b = f<T>(c! as T satisfies U);", "let a____, b = f___(c__________________);");
        check("function f<T>(this: T, a?: T, ...b: T[]): T {}", "function f___(________ a____, ...b_____)___ {}");
    }

    #[test]
    fn erases_declarations_of_types() {
        check("a\ntype T = 1\ninterface I {}", "a\n;_________\n;_____________");
        check("declare const a: 1; namespace N { type T = 1 }", ";__________________ ;_________________________");
        check("import { type A, b } from 'c'; export type { A }", "import { _______ b } from 'c'; ;________________");
    }

    #[test]
    fn erases_what_classes_have_of_types() {
        check(
            "abstract class A<T> extends B<T> implements C, D {}",
            "________ class A___ extends B___ _______________ {}",
        );
        check("class A { private static a?: T; f(): T; f?() {} }", "class A { ;______ static a____; ;______ f_() {} }");
    }

    #[test]
    fn does_not_join_what_a_line_end_kept_apart() {
        check("a as T\n(b)", "a____;\n(b)");
        check("class A { get: T\nf() {} }", "class A { get__;\nf() {} }");
        check("async <\nT>(a):\nT => a", "async (\n___a__\n) => a");
    }

    #[test]
    fn keeps_columns_after_wide_characters() {
        check("let a: 'é😀' = 1", "let a_______ = 1");
    }

    #[test]
    fn says_where_a_construct_needs_more_than_stripping() {
        let error = strip_types("a.ts", "let a;\n  enum E { A }").unwrap_err();
        assert_eq!(error.code(), Some("ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX"));
        assert!(error.message().ends_with("an enum needs more than that (a.ts:2:3)"), "{error}");
    }

    #[test]
    fn refuses_invalid_and_endlessly_nested_source() {
        assert_eq!(strip_types("a.ts", "let a: = 1").unwrap_err().code(), Some(INVALID));
        assert_eq!(strip_types("a.ts", &"(".repeat(1_000_000)).unwrap_err().code(), Some(INVALID));
    }
}
