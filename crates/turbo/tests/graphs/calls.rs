//! The call reducer, and doing without arguments objects.

use crate::check::{Graph, specialized};

/// The final graph of `f`, which has run with these arguments and may call `g`.
fn reduced(f: &str, arguments: &str) -> Graph {
    specialized(&format!("function g(a, b) {{ return a - b; }} var f = {f}; f({arguments}); f({arguments}); f"))
        .scheduled()
}

#[test]
fn call_becomes_a_direct_call_and_inlines() {
    reduced("() => g.call(null, 44, 2)", "").has("Return 42");
}

#[test]
fn a_replaced_call_method_is_not_reduced() {
    specialized("function g() { return 1; } g.call = () => 42; var f = () => g.call(); f(); f")
        .scheduled()
        .has("Return 42");
}

#[test]
fn bound_functions_are_unwrapped() {
    reduced("(h => () => h(2))(g.bind(null, 44))", "").has("Return 42");
}

#[test]
fn arguments_and_rest_parameters_are_forwarded() {
    for inner in [
        "function () { return g.apply(this, arguments); }",
        "function (a) { return g.apply(this, arguments); }",
        "function () { return Reflect.apply(g, this, arguments); }",
        "(...all) => g.apply(null, all)",
        "(a, ...rest) => g(a, ...rest)",
        "function () { return arguments[0] - arguments.length; }",
    ] {
        reduced(&format!("(h => () => h(44, 2))({inner})"), "").has("Return 42").lacks("Call");
    }
}

#[test]
fn an_assignment_to_a_mapped_parameter_is_forwarded_too() {
    reduced("(h => () => h(0, 2))(function (a) { a = 44; return g.apply(this, arguments); })", "").has("Return 42");
}

#[test]
fn arguments_that_are_changed_or_let_out_are_made() {
    for change in ["arguments[0] = 1", "arguments.length = 1", "globalThis.leak = arguments"] {
        reduced(&format!("(h => () => h(44, 2))(function () {{ {change}; return g.apply(this, arguments); }})"), "")
            .has("CallSlowPath");
    }
}

#[test]
fn the_outermost_functions_arguments_are_read_from_its_frame() {
    reduced("function (i) { return arguments[i] + arguments.length; }", "1, 2").has("Argv").lacks("CollectArguments");
    reduced("function () { return arguments; }", "").has("CollectArguments");
}

#[test]
fn math_functions_become_operators() {
    reduced("x => Math.floor(Math.sqrt(Math.abs(x)))", "1.5")
        .has("Float64Sqrt")
        .has("Float64Round(Down)")
        .lacks("Call");
    reduced("(x, y) => Math.min(x, y)", "1, 2").has("Select(Int32)").lacks("Float64");
    reduced("() => Math.abs({})", "").has("Call <function Math.abs>");
}

#[test]
fn characters_are_read_in_line() {
    reduced("(s, i) => s.charCodeAt(i) + s.charAt(i).length", "'ab', 1").has("StringCharCode").lacks("Call <");
}

#[test]
fn push_and_pop_are_done_in_line() {
    reduced("a => { a.push(1); return a.pop(); }", "[]").has("StoreElement").lacks("Call <");
    reduced("a => a.push(1, 2)", "[]").has("StoreElement").lacks("Call <");
    reduced("a => a.push(1, 2, 3, 4, 5)", "[]").has("Call <function Array.prototype.push>");
}

#[test]
fn for_of_over_an_array_needs_no_iterator() {
    reduced("a => { let sum = 0; for (const x of a) sum += x; return sum; }", "[1, 2]").lacks("Call").lacks("Allocate");
    let script = "Object.getPrototypeOf([].values()).return = null; function f(a) { for (const x of a); } f([1]); f";
    specialized(script).scheduled().has("Call");
}

#[test]
fn callbacks_of_array_methods_are_inlined() {
    for call in [
        "forEach(x => x ^ 42)",
        "map(x => x ^ 42)",
        "filter(x => x ^ 42)",
        "reduce((s, x) => s ^ 42, 0)",
        "some(x => !(x ^ 42))",
    ] {
        let graph = reduced(&format!("a => a.{call}"), "[1, 2]").lacks("Call <").lacks("Call v").lacks("CallSlowPath");
        assert!(call.starts_with("forEach") || graph.0.contains(", 42"), "{}", graph.0);
    }
}

#[test]
fn map_is_called_when_a_species_could_be_seen() {
    let script = "Array.prototype.constructor = function () {}; function f(a) { return a.map(x => x); } f([1]); f";
    specialized(script).scheduled().has("Call <function Array.prototype.map>");
}
