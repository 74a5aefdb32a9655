//! Calls in both directions.

use minijs::{Engine, Value};

fn main() -> minijs::Result<()> {
    let mut engine = Engine::new();
    let shout = engine.new_function("shout", |text: String| text.to_uppercase())?;
    engine.set_global("shout", shout)?;
    let greet: Value = engine.eval("name => shout(`hello, ${name}!`)")?;
    println!("{}", greet.call::<String>(&mut engine, ("world",))?);
    Ok(())
}
