//! Runs scripts that misbehave in one engine, which outlives them all.

use minijs::{Engine, Options, Value};
use std::time::Duration;

fn main() -> minijs::Result<()> {
    let mut options = Options::default();
    options.time_limit = Some(Duration::from_millis(200));
    options.heap_limit = Some(16 << 20);
    let mut engine = Engine::with_options(options)?;
    for script in ["for (;;);", "new ArrayBuffer(1e9)", "(function f() { f() })()", "null.x", "[1, 2].map(n => n * 2)"]
    {
        match engine.eval::<Value>(script) {
            Ok(value) => println!("{script:26} {}", engine.inspect(&value, false)?),
            Err(error) => println!("{script:26} {error}"),
        }
    }
    Ok(())
}
