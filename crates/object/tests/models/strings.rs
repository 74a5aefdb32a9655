//! Ropes, slices, append buffers and interning, against vectors of code units.

use minijs_object::{Chars, Gc, JsString, StringBuilder, Vm};
use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Debug, Clone)]
enum Step {
    Literal(Vec<u16>),
    Concat(Index, Index),
    /// Appends to the newest string and reads the result, which is what grows a buffer in place.
    AppendAndRead(Index),
    Slice(Index, Index, Index),
    Flatten(Index),
    Intern(Index),
    Build(Index, Index),
}

fn step() -> impl Strategy<Value = Step> {
    let index = any::<Index>;
    prop_oneof![
        prop::collection::vec(48..52u16, 0..3).prop_map(Step::Literal),
        prop::collection::vec(0..256u16, 0..200).prop_map(Step::Literal),
        prop::collection::vec(250..258u16, 0..20).prop_map(Step::Literal),
        (index(), index()).prop_map(|(left, right)| Step::Concat(left, right)),
        index().prop_map(Step::AppendAndRead),
        index().prop_map(Step::AppendAndRead),
        (index(), index(), index()).prop_map(|(string, from, to)| Step::Slice(string, from, to)),
        index().prop_map(Step::Flatten),
        index().prop_map(Step::Intern),
        (index(), index()).prop_map(|(left, right)| Step::Build(left, right)),
    ]
}

fn apply(vm: &mut Vm, strings: &[Gc<JsString>], models: &[Vec<u16>], step: Step) -> (Gc<JsString>, Vec<u16>) {
    let pick = |index: Index| (*index.get(strings), index.get(models).clone());
    let concat = |vm: &mut Vm, (left, head): (_, Vec<u16>), (right, tail): (_, Vec<u16>)| {
        if head.len() + tail.len() > 5000 {
            (right, tail)
        } else {
            (vm.concat(left, right).unwrap(), [head, tail].concat())
        }
    };
    match step {
        Step::Literal(units) => (vm.string_from_utf16(&units), units),
        Step::Concat(left, right) => concat(vm, pick(left), pick(right)),
        Step::AppendAndRead(tail) => {
            let newest = (strings[strings.len() - 1], models[models.len() - 1].clone());
            let (string, model) = concat(vm, newest, pick(tail));
            (string.flat(vm).string(), model)
        }
        Step::Slice(string, from, to) => {
            let (string, model) = pick(string);
            let start = from.index(model.len() + 1);
            let end = start + to.index(model.len() - start + 1);
            (string.substring(vm, start, end), model[start..end].to_vec())
        }
        Step::Flatten(string) => (pick(string).0.flat(vm).string(), pick(string).1),
        Step::Intern(string) => (pick(string).0.intern(vm), pick(string).1),
        Step::Build(left, right) => {
            let mut builder = StringBuilder::new();
            builder.push_string(pick(left).0);
            builder.push_string(pick(right).0);
            builder.truncate(5000);
            (builder.finish(vm).unwrap(), pick(left).1.into_iter().chain(pick(right).1).take(5000).collect())
        }
    }
}

#[test]
fn strings_keep_their_code_units() {
    crate::check_steps(step(), 60, |vm, steps| {
        let mut strings = vm.root(vec![vm.empty_string()]);
        let mut models = vec![Vec::new()];
        for step in steps {
            let (string, model) = apply(vm, &strings, &models, step);
            strings.push(string);
            models.push(model);
        }
        for (string, model) in strings.iter().zip(&models) {
            assert_eq!(&string.to_utf16(), model);
        }
        for (string, model) in strings.iter().zip(&models) {
            assert_eq!(string.hash(vm), Chars::Utf16(model).hash());
            assert_eq!(string.intern(vm), vm.intern_chars(Chars::Utf16(model)));
            assert_eq!(string.compare(vm, strings[1]), Ok(model.cmp(&models[1])));
            assert_eq!(string.equals(vm, strings[1]), *model == models[1]);
        }
    });
}

#[test]
fn a_deep_rope_flattens_whichever_way_it_leans() {
    let mut vm = Vm::create(Default::default(), Default::default()).unwrap();
    let (left, right) = (vm.string("<"), vm.string(">"));
    let mut rope = vm.empty_string();
    for _ in 0..50_000 {
        rope = vm.concat(left, rope).and_then(|opened| vm.concat(opened, right)).unwrap();
    }
    assert!(rope.flat(&mut vm).chars() == ("<".repeat(50_000) + &">".repeat(50_000)).as_str());
}
