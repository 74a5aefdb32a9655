//! Source in; the resolver's decisions, source ranges or the error out.

use crate::*;

const OPTIONS: Options<'_> = Options { natives: Some(|name| name == "Known"), stop: None };

/// The trees of all the functions of a source, each before those inside it.
fn trees_of(source: Source, kind: ProgramKind, origin: SourceOrigin<'_>) -> Result<Vec<SyntaxTree>, ParseError> {
    let source = &Arc::new(source);
    let (outline, top_level) = parse(source, kind, origin, OPTIONS)?;
    let unit = Unit { source, kind, outline: &outline, options: OPTIONS };
    let mut trees = vec![top_level];
    let mut next = 0;
    while let Some(tree) = trees.get(next) {
        let mut inner = Vec::new();
        for function in &tree.arenas.functions {
            if let Some(deferred) = &function.deferred {
                inner.push(parse_function(unit, &tree.environment, deferred, &function.header)?);
            }
        }
        trees.extend(inner);
        next += 1;
    }
    assert_eq!(trees.len(), outline.function_count());
    Ok(trees)
}

fn parse_as(text: &str, kind: ProgramKind) -> Result<Vec<SyntaxTree>, ParseError> {
    trees_of(Source::new("test.js", text), kind, SourceOrigin::Host)
}

#[track_caller]
fn script(text: &str) -> Vec<SyntaxTree> {
    parse_as(text, ProgramKind::Script).unwrap_or_else(|error| panic!("{text:.200}: {error}"))
}

/// How the last use of `name`, in the innermost function that has one, is resolved.
fn resolution(trees: &[SyntaxTree], name: &str) -> String {
    let last_use = |tree: &SyntaxTree| {
        tree.arenas.expressions.iter().rev().find_map(|expression| match expression.kind {
            ast::ExprKind::Identifier(id) if tree.text(tree[id].name).is(name) => Some(id),
            _ => None,
        })
    };
    let (tree, id) = trees.iter().rev().find_map(|tree| Some((tree, last_use(tree)?))).expect("the name occurs");
    let mut words = vec!["dynamic"; tree.dynamic_scopes(id).count()];
    match tree[id].binding {
        Binding::Global => words.push("global"),
        Binding::Variable(variable) => words.push(match tree[variable].location {
            Location::Slot(_) if tree[variable].immutable => "immutable slot",
            Location::Slot(_) => "slot",
            Location::Cell(_) => "cell",
            _ => "register",
        }),
    }
    words.extend(tree[id].needs_check.then_some("checked"));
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
fn functions_that_are_not_parsed_yet_capture_exactly_what_they_use() {
    check_x("var x = 1; (function () { () => { x = 2 } })", "slot");
    check_x("var x = 1; () => { [x] = p }", "slot");
    check_x("var x = 1; () => { for ({ x } of p); }", "slot");
    check_x("var x = 1; (a = x) => a", "immutable slot");
    check_x("let x = 1; () => () => eval('x = 2'); x", "slot");
    check_x("{ function x() {} } () => () => x", "slot");
    check_x("let x = 1; (function () { { let x; { function x() {} } } () => x })", "immutable slot");
    check_x("for (let x of [() => x]);", "immutable slot checked");
    for shadowing in ["x => 0", "(x = 1) => 0", "([x] = p) => 0", "(function x() { x })", "(class x { m() { x } })"] {
        let trees = script(&format!("function outer(p) {{ var x = 1; {shadowing}; x }}"));
        assert_eq!(resolution(&trees[..2], "x"), "register", "{shadowing}");
    }
    let trees = script("function outer() { { let x; () => x } { let x; x } }");
    assert_eq!(resolution(&trees[..2], "x"), "register");
}

#[test]
fn dead_zone_checks_stay_only_where_they_can_fail() {
    check_x("let x = 1; x", "register");
    check_x("const x = () => x", "immutable slot");
    check_x("const x = 1; function f() { x }", "immutable slot checked");
    check_x("switch (p) { case 0: let x = 1; case 1: x }", "register checked");
    check_x("(class x { m() { x } })", "immutable slot");
    check_x("() => () => x; let x", "immutable slot checked");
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
    let origin = SourceOrigin::DirectEval(&caller[1].environment, &caller[1].eval_sites[0]);
    let eval = |text: &str| trees_of(Source::new("eval", text), ProgramKind::Eval, origin);
    let program = eval("var a, c; b; new.target").unwrap();
    assert_eq!(resolution(&program, "b"), "slot");
    assert_eq!(resolution(&program, "c"), "dynamic global");
    assert_eq!(program[0].declarations.vars.len(), 1);
    assert_eq!(eval("var b").unwrap_err().message, "Identifier 'b' has already been declared");
    assert_eq!(eval("super.x").unwrap_err().message, "'super' keyword unexpected here");
}

#[test]
fn modules_keep_imports_and_exports_in_cells() {
    let text = "import { a, b } from 'm'; export { b }; export let c = a; let d; export * from 'm'; d";
    let program = parse_as(text, ProgramKind::Module).unwrap();
    assert_eq!(["a", "c", "d"].map(|name| resolution(&program, name)), ["cell checked", "cell", "register"]);
    let entries = &program[0].module;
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
        let text = format!("{before}{function}{after}");
        let trees = script(&text);
        let ranges = trees[0].arenas.functions.iter().map(|function| function.header.source_range.clone());
        let texts: Vec<_> = ranges.map(|range| &text[range.start as usize..range.end as usize]).collect();
        assert!(texts.contains(&function), "{function} is not among {texts:?}");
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
        "const a = 1\n, b = 2; if (a) b\n; else c",
        "let => let; let: for (;;) break let; (function let() {}); let / 2; for (let.a in []);",
        "x => /=/; f = function () {} / 2; a++ / 2; function* g() { (yield) / 2; yield /=/ }",
        "class A extends B { 'constructor'() { super().a`b`; new super.c; } get\n*g() {} async\nx; static }",
        "class A { #a; m() { #a in b in c } }",
        "%Known(a %Other(b), '%Other()')",
    ] {
        script(text);
    }
    for text in ["let a; export { a }\n", "export {}", "export default async x => 1", "export default async () => {}"] {
        let program = parse_as(text, ProgramKind::Module).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert!(program[1..].iter().all(|tree| tree.text(tree[SyntaxTree::ROOT].header.name).is("default")));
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
    check_error("var { ...a, } = b", "1:10: Rest element must be last element");
    check_error("for (({ x }) of y);", "1:6: Invalid left-hand side in for-loop");
    check_error("function* yield() { 'use strict' }", "1:11: Unexpected strict mode reserved word");
    check_error("function f() { () => { let a; let a } }", "1:35: Identifier 'a' has already been declared");
    check_error("function* f() { class A { x = yield 1 } }", "1:31: Unexpected strict mode reserved word");
    check_error(
        "function f() { await g() }",
        "1:16: await is only valid in async functions and the top level bodies of modules",
    );
    check_error("var [a b] = []", "1:8: Unexpected identifier 'b'");
    check_error("new a?.b()", "1:6: Invalid optional chain from new expression");
    check_error("f(a b)", "1:3: missing ) after argument list");
    check_error("({ a = 1 })", "1:6: Invalid shorthand property initializer");
    check_error("class A { set c() {} }", "1:16: Setter must have exactly one formal parameter.");
    check_error("function f(a, a) { 'use strict' }", "1:15: Duplicate parameter name not allowed in this context");
    check_error("import a from 'b'", "1:1: Cannot use import statement outside a module");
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
    assert!(parse_as("let a = await b", ProgramKind::Repl).unwrap()[0][SyntaxTree::ROOT].header.is_async);
}

#[test]
fn the_parts_of_a_dynamic_function_must_each_be_valid() {
    let accepts = |parameters: &str, body: &str| {
        let [parameters, body] = [parameters, body].map(|text| text.encode_utf16().collect::<Vec<_>>());
        let function = DynamicFunction { is_async: false, is_generator: false, parameters: &parameters, body: &body };
        let (source, origin) = function.to_source();
        trees_of(source, ProgramKind::Script, origin).is_ok()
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
    script(&format!("{}[{}].a{} = 1", "(".repeat(3_000), "a,".repeat(10_000), ")".repeat(3_000)));
    script(&format!("a{}", ".a".repeat(40_000)));
    script(&format!("x = function () {{}} / a{}", "||a".repeat(40_000)));
    script(&format!("{};", (0..10_000).map(|index| format!("l{index}:")).collect::<String>()));
    script(&format!("x = {}a{}", "[".repeat(3_000), "]".repeat(3_000)));
    script(&format!("{}a", "a => ".repeat(1_000)));
    let variables: String = (0..100_000).map(|index| format!("var v{index};")).collect();
    assert_eq!(resolution(&script(&format!("function f() {{ {variables} }}")), "v99999"), "immutable slot");
    for text in ["[".repeat(1_000_000), format!("a{}", ".a".repeat(2_000_000))] {
        assert_eq!(parse_as(&text, ProgramKind::Script).unwrap_err().kind, ParseErrorKind::TooLarge);
    }
}

#[test]
fn a_long_body_keeps_its_jumps_and_declarations_across_its_parts() {
    let statements = "a.b(c)\n".repeat(2_000);
    check_x(&format!("l: for (;;) {{ let x; {statements} if (a) break; continue l; {statements} x }}"), "register");
    check_error(&format!("{statements}let a; {statements} let a"), "4001:6: Identifier 'a' has already been declared");
}

#[test]
fn a_raised_flag_stops_parsing() {
    let options = Options { natives: None, stop: Some(&AtomicBool::new(true)) };
    let error = check(&Source::new("test.js", "a + b").into(), ProgramKind::Script, options).unwrap_err();
    assert_eq!(error.kind, ParseErrorKind::Stopped);
}
