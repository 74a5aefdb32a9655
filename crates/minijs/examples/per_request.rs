//! A pool of threads that gives each request a fresh engine, under limits. The library, of 1 MB, is compiled once.

use minijs::{CompiledScript, Engine, Options, Result};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

const REQUESTS: u32 = 200;
pub const RULES: u32 = 8000;

/// Stands for a bundle: many functions, of which one request needs few.
pub fn library() -> String {
    let rule = |id| {
        format!(
            "rule{id}(order) {{ const gross = order.items.reduce((sum, price) => sum + price, 0);
                return Math.round(gross * {id} / {RULES}); }},\n"
        )
    };
    let rules: String = (0..RULES).map(rule).collect();
    format!(
        "const rules = {{ {rules} }}; globalThis.handle = (id, items) => `discount ${{rules['rule' + id]({{ items }})}}`"
    )
}

pub fn serve(library: &CompiledScript, request: u32) -> Result<String> {
    let mut options = Options::default();
    options.heap_limit = Some(32 << 20);
    let mut engine = Engine::with_options(options)?;
    engine.set_deadline(Some(Instant::now() + Duration::from_secs(5)))?;
    engine.run_script::<()>(library)?;
    engine.global().call_method(&mut engine, "handle", (request * 37 % RULES, [120, 80, request]))
}

fn main() -> Result<()> {
    let library = CompiledScript::new("library.js", library())?;
    let next_request = AtomicU32::new(0);
    let work = || -> Result<()> {
        while let request @ ..REQUESTS = next_request.fetch_add(1, Ordering::Relaxed) {
            let response = serve(&library, request)?;
            if request % 50 == 0 {
                println!("request {request}: {response}");
            }
        }
        Ok(())
    };
    let started = Instant::now();
    std::thread::scope(|scope| {
        let pool: Vec<_> = (0..4).map(|_| scope.spawn(work)).collect();
        pool.into_iter().try_for_each(|thread| thread.join().expect("a worker does not panic"))
    })?;
    println!("{:.0} requests a second", f64::from(REQUESTS) / started.elapsed().as_secs_f64());
    Ok(())
}
