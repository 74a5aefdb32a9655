//! What a host pays to make an engine, and for a call in each direction.

use std::hint::black_box;

use criterion::Criterion;

const CREATE: &str = "embedding/create-and-eval";
const INTO_SCRIPT: &str = "embedding/call-into-script";
const INTO_HOST: &str = "embedding/1000-calls-into-host";

const ADD: &str = "(a, b) => a + b";
const CALL_HOST: &str = "(add) => { let sum = 0; for (let i = 0; i < 1000; i++) sum = add(sum, i); return sum; }";

fn measure<T>(criterion: &mut Criterion, group: &str, engine: &str, mut work: impl FnMut() -> T) {
    criterion.benchmark_group(group).bench_function(engine, |bencher| bencher.iter(&mut work));
}

pub fn minijs(criterion: &mut Criterion) {
    use minijs::{Engine, Value};

    measure(criterion, CREATE, "minijs", || Engine::new().eval::<f64>("6 * 7").unwrap());

    let mut engine = Engine::new();
    let add: Value = engine.eval(ADD).unwrap();
    measure(criterion, INTO_SCRIPT, "minijs", || add.call::<f64>(&mut engine, black_box((1.5, 2.0))).unwrap());

    let host_add = engine.new_function("add", |a: f64, b: f64| a + b).unwrap();
    let caller: Value = engine.eval(CALL_HOST).unwrap();
    measure(criterion, INTO_HOST, "minijs", || caller.call::<f64>(&mut engine, (host_add.clone(),)).unwrap());
}

#[cfg(feature = "rquickjs")]
pub fn rquickjs(criterion: &mut Criterion) {
    use rquickjs::{Context, Function, Runtime};

    let new_context = || Context::full(&Runtime::new().unwrap()).unwrap();
    measure(criterion, CREATE, "rquickjs", || new_context().with(|context| context.eval::<f64, _>("6 * 7").unwrap()));

    new_context().with(|context| {
        let add: Function = context.eval(ADD).unwrap();
        measure(criterion, INTO_SCRIPT, "rquickjs", || add.call::<_, f64>(black_box((1.5, 2.0))).unwrap());

        let host_add = Function::new(context.clone(), |a: f64, b: f64| a + b).unwrap();
        let caller: Function = context.eval(CALL_HOST).unwrap();
        measure(criterion, INTO_HOST, "rquickjs", || caller.call::<_, f64>((host_add.clone(),)).unwrap());
    });
}
