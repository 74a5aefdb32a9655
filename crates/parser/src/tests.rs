//! Source in; the resolver's decisions, source ranges or the error out.

use crate::*;

fn parse_as(text: &str, kind: ProgramKind) -> Result<Rc<Program>, ParseError> {
    parse(Source::new("test.js", text), kind, Options { natives: Some(|name| name == "Known"), stop: None })
}

fn script(text: &str) -> Rc<Program> {
    parse_as(text, ProgramKind::Script).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// How the last reference to `name` is resolved.
fn resolution(program: &Program, name: &str) -> String {
    let index = program.arenas.references.iter().rposition(|reference| program.text(reference.name).is(name));
    let id = RefId(index.expect("the name occurs") as u32);
    let mut words = vec!["dynamic"; program.dynamic_scopes(id).count()];
    match program[id].binding {
        Binding::Global => words.push("global"),
        Binding::Variable(variable) => words.push(match program[variable].location {
            Location::Slot(_) if program[variable].immutable => "immutable slot",
            Location::Slot(_) => "slot",
            Location::Cell(_) => "cell",
            _ => "register",
        }),
    }
    words.extend(program[id].needs_check.then_some("checked"));
    words.join(" ")
}

#[track_caller]
fn check_x(body: &str, expected: &str) {
    assert_eq!(resolution(&script(&format!("function outer(p) {{ {body} }}")), "x"), expected, "{body}");
}

#[track_caller]
fn check_error(text: &str, expected: &str) {
    assert_eq!(parse_as(text, ProgramKind::Script).expect_err(text).to_string(), format!("test.js:{expected}"));
}

#[test]
fn only_captured_variables_go_to_contexts() {
    check_x("var x; x", "register");
    check_x("x", "global");
    check_x("{ let x } x", "global");
    check_x("{ function x() {} } x", "register");
    check_x("'use strict'; { function x() {} } x", "global");
    check_x("var x = 1; () => x", "immutable slot");
}

#[test]
fn a_slot_is_immutable_only_with_one_write_for_each_context() {
    check_x("var x = 1; x++; () => x", "slot");
    check_x("var x = 1; var x = 2; () => x", "slot");
    check_x("while (p) var x = 1; () => x", "slot");
    check_x("for (var x of p); () => x", "slot");
    check_x("for (let x of p) () => x", "immutable slot");
    check_x("{ function x() {} } () => x", "slot");
    check_x("let x = 1; eval(p); () => x", "slot");
    check_x("(function (x) { p(arguments); () => x })", "slot");
    check_x("(function (x) { arguments[0] + arguments.length; () => x })", "immutable slot");
    check_x("(function (x) { arguments[0](); x })", "slot");
}

#[test]
fn dead_zone_checks_stay_only_where_they_can_fail() {
    check_x("let x = 1; x", "register");
    check_x("const x = () => x", "immutable slot");
    check_x("const x = 1; function f() { x }", "immutable slot checked");
    check_x("switch (p) { case 0: let x = 1; case 1: x }", "register checked");
    check_x("(class x { m() { x } })", "immutable slot");
    check_x("(class x extends x {})", "register checked");
}

#[test]
fn with_and_sloppy_eval_make_lookups_dynamic() {
    check_x("var x; with (p) with (p) x", "dynamic dynamic register");
    check_x("with (p) { let x; x }", "register");
    check_x("eval(p); x", "dynamic global");
    check_x("'use strict'; eval(p); x", "global");
    check_x("(function x() { eval(p); x })", "dynamic immutable slot");
}

#[test]
fn direct_eval_sees_the_scopes_around_it() {
    let caller = script("function f(a) { let b; eval(a) }");
    let scope = *caller.eval_sites.keys().next().unwrap();
    let eval = |text: &str| parse_direct_eval(Source::new("eval", text), &caller, scope, Options::default());
    let program = eval("var a, c; b; new.target").unwrap();
    assert_eq!(resolution(&program, "b"), "slot checked");
    assert_eq!(resolution(&program, "c"), "dynamic global");
    assert_eq!(program.declarations.vars.len(), 1);
    assert_eq!(eval("var b").unwrap_err().message, "Identifier 'b' has already been declared");
    assert_eq!(eval("super.x").unwrap_err().message, "'super' keyword unexpected here");
}

#[test]
fn modules_keep_imports_and_exports_in_cells() {
    let text = "import { a, b } from 'm'; export { b }; export let c = a; let d; export * from 'm'; d";
    let program = parse_as(text, ProgramKind::Module).unwrap();
    assert_eq!(["a", "c", "d"].map(|name| resolution(&program, name)), ["cell checked", "cell", "register"]);
    let entries = &program.module;
    assert_eq!((entries.requests.len(), entries.indirect_exports.len(), entries.local_exports.len()), (1, 1, 1));
    assert_eq!(entries.requests[0].position, 21);
}

#[test]
fn source_ranges_are_exact() {
    for (before, function, after) in [
        ("'é😀';\r\n", "async function* f(/* 😀 */) {}", " "),
        ("f(", "x => /a/g", " , 1)"),
        ("f(", "x => a[0]", " /* c */)"),
        ("y = ", "x => a.b", "  // c\n;"),
        ("y = ", "async x => `${a}`", " ;"),
        ("y = ", "(x) => (a)", " "),
        ("f(", "of => of", ", async(1))"),
        ("({ ", "get [a]() {}", " })"),
        ("({ ", "async *m() {}", " })"),
        ("class A { static /* c */ ", "async m() {}", " }"),
        ("; ", "class /* class */ A extends class {} { x = {}; y = `}` }", " {}"),
        ("y = ", "class { constructor() {} x = class {} }", "\n{}"),
    ] {
        let program = script(&format!("{before}{function}{after}"));
        let texts: Vec<_> =
            program.functions().map(|id| program.source.text(program[id].source_range.clone())).collect();
        assert!(texts.iter().any(|text| text == function), "{function} is not among {texts:?}");
    }
}

#[test]
fn valid_programs_that_boa_refuses_are_accepted() {
    for text in [
        "f(of => 1, async => 2); async(1); x = async",
        "var using; using[0]; using: for (using of x) break using",
        "[(a), ...(b.c)] = ({ a: (b), [k]: c = 1, 0: [d] } = x)",
        "({ [k]: a = 1, [l]: { b } }) => a; for ([(a)] of x);",
        "f() = 1; f()++; --f(); f() += 1; for (f() in x);",
        "async function f() {\n await using a = b; for (using c of d); for (await using e of f); }",
        "--> a comment",
        "var let; let",
        r"/\p{WSpace}/u",
        "async () => { for (let { a } of async(b)); for (await using of of c); }",
        "%Known(a %Other(b), '%Other()')",
    ] {
        script(text);
    }
    for text in ["let a; export { a }\n", "export {}", "export default async x => 1", "export default async () => {}"] {
        let program = parse_as(text, ProgramKind::Module).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert!(program.functions().skip(1).all(|function| program.text(program[function].name).is("default")));
    }
}

#[test]
fn errors_are_worded_and_placed() {
    check_error("'😀'; a b", "1:9: Unexpected identifier 'b'");
    check_error("f(of => 1);\nf(]", "2:3: Unexpected token ']'");
    check_error("let a;\nlet a;", "2:5: Identifier 'a' has already been declared");
    check_error("this.#x", "1:6: Private field '#x' must be declared in an enclosing class");
    check_error("%Unknown()", "1:1: Unknown is not defined");
    check_error("'use strict'; f() = 1", "1:15: Invalid left-hand side in assignment");
    check_error("x = /(/g", "1:5: Invalid regular expression: /(/g: Unterminated group");
    check_error("({ ...a, } = b)", "1:7: Rest element must be last element");
    check_error("for (({ x }) of y);", "1:7: Invalid left-hand side in for-loop");
    check_error("function* yield() { 'use strict' }", "1:11: Unexpected strict mode reserved word");
    check_error("return", "1:1: Illegal return statement");
}

#[test]
fn the_repl_tells_incomplete_input_from_wrong_input() {
    let kind = |text| parse_as(text, ProgramKind::Repl).err().map(|error| error.kind);
    for text in ["f(", "`a", "/* a", "if (a) {", "1 +"] {
        assert_eq!(kind(text), Some(ParseErrorKind::Incomplete), "{text}");
    }
    for text in ["f(]", "}", "'a", "return 1", "/a"] {
        assert_eq!(kind(text), Some(ParseErrorKind::Syntax), "{text}");
    }
    assert!(parse_as("let a = await b", ProgramKind::Repl).unwrap()[Program::TOP_LEVEL].is_async);
}

#[test]
fn the_parts_of_a_dynamic_function_must_each_be_valid() {
    let accepts = |parameters: &str, body: &str| {
        let [parameters, body] = [parameters, body].map(|text| text.encode_utf16().collect::<Vec<_>>());
        let function = DynamicFunction { is_async: false, is_generator: false, parameters: &parameters, body: &body };
        parse_dynamic_function(function, Options::default()).is_ok()
    };
    assert!(accepts("a, b // c", "return a // d"));
    assert!(!accepts("/*", "*/) {"));
    assert!(!accepts("", "}); (function () {"));
    assert!(!accepts("", "}, function () {"));
}

#[test]
fn source_of_any_shape_parses_or_is_refused() {
    script(&format!("{}1{}", "(".repeat(1_000), ")".repeat(1_000)));
    script(&format!("{};", "if (a) b; else ".repeat(5_000)));
    script(&format!("x = (a{})", "+a".repeat(200_000)));
    let variables: String = (0..100_000).map(|index| format!("var v{index};")).collect();
    assert_eq!(resolution(&script(&format!("function f() {{ {variables} }}")), "v99999"), "immutable slot");
    for text in ["[".repeat(1_000_000), format!("a{}", ".a".repeat(2_000_000))] {
        assert_eq!(parse_as(&text, ProgramKind::Script).unwrap_err().kind, ParseErrorKind::TooLarge);
    }
}

/// The program of `text` if it parses when cut into pieces of this length, and how many there were.
fn in_pieces(text: &str, kind: ProgramKind, length: u32) -> (Option<String>, usize) {
    let source = Rc::new(Source::new("test.js", text));
    let cuts = Cuts::new(source.bytes(), length, Options::default());
    let program = run_with_cuts(&source, &cuts, kind, Options::default(), Origin::Host).ok();
    let print = |program: Rc<Program>| format!("{:?} {:?} {:?}", program.arenas, program.declarations, program.module);
    (program.map(print), cuts.pieces.len())
}

const WHOLE: u32 = u32::MAX;

#[test]
fn a_source_in_pieces_gives_the_program_that_it_gives_whole() {
    for (kind, text) in [
        (ProgramKind::Script, "a(); 'use strict'; with (a) b; if (a) b; else c; do a; while (b); let é = '😀'; é.x"),
        (ProgramKind::Script, "function f(a) { 'a'; 'use strict'; var b = a\n const c = b; return () => { c; this } }"),
        (ProgramKind::Script, "async function* f() { await a; yield b; try { c } catch (e) { d; e } ; f(of => 1); }"),
        (
            ProgramKind::Script,
            "x = { 1: function () { a; b }, 2() { c; d } }; class A { #a; m() { this.#a; super.b } }",
        ),
        (
            ProgramKind::Module,
            "import a from 'm'; let b = 1; export { a, b as c }\nexport function f() { import.meta; b }",
        ),
        (
            ProgramKind::Module,
            "export { a }; await b; var a; export { c } from 'm'; export default a; export { a as d }",
        ),
    ] {
        let (program, count) = in_pieces(text, kind, 1);
        assert!(count > 2 && program.is_some(), "{text}");
        assert_eq!(program, in_pieces(text, kind, WHOLE).0, "{text}");
    }
}

#[test]
fn errors_that_span_pieces_are_found() {
    for (kind, text) in [
        (ProgramKind::Script, "let a; b; { var a }"),
        (ProgramKind::Script, "function f(a = 1) { b; let a; c }"),
        (ProgramKind::Script, "function f() { 'use strict'; a; with (b); c }"),
        (ProgramKind::Script, "function* f() { a; var yield; b }"),
        (ProgramKind::Script, "a; x = {} function f() {}"),
        (ProgramKind::Script, "function f() { a; if (b) }"),
        (ProgramKind::Script, "() => { a; new.target; b }"),
        (ProgramKind::Module, "function f() {} function f() {}"),
        (ProgramKind::Module, "function f() { a; var await; b }"),
        (ProgramKind::Module, "let a; export { b }; a"),
        (ProgramKind::Module, "let a; export { a }; export { a }"),
        (ProgramKind::Module, "export default 1; export { default as a };"),
    ] {
        let (program, count) = in_pieces(text, kind, 1);
        assert!(count > 1 && program.is_none(), "{text}");
    }
}

#[test]
fn a_wrong_cut_or_an_error_leaves_the_last_word_to_the_whole_text() {
    let statements = "a.b(c);\n".repeat(20_000);
    let program = script(&format!("({{ m() {{ {statements} super.x }} }})"));
    assert!(program.arenas.statements.len() > 20_000);
    check_error(&format!("{statements}let a; {statements} let a"), "40001:6: Identifier 'a' has already been declared");
}

#[test]
fn a_raised_flag_stops_parsing() {
    let options = Options { natives: None, stop: Some(&AtomicBool::new(true)) };
    let error = parse(Source::new("test.js", "a + b"), ProgramKind::Script, options).unwrap_err();
    assert_eq!(error.kind, ParseErrorKind::Stopped);
}
