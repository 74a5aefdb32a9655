//! A plugin that awaits the host's async functions on tokio, under a deadline that spans all its awaits.

use minijs::{Engine, Error, Result, Value};
use std::time::{Duration, Instant};

const PLUGIN: &str = "({
    async total(items) {
        const prices = await Promise.all(items.map(item => priceOf(item).catch(() => 0)));
        return prices.reduce((sum, price) => sum + price);
    },
    async poll() {
        for (;;) await priceOf('tea');
    },
})";

async fn price_of(item: String) -> Result<f64> {
    tokio::time::sleep(Duration::from_millis(10)).await;
    match item.as_str() {
        "tea" => Ok(3.5),
        "cake" => Ok(4.25),
        _ => Err(Error::new(format!("We do not sell {item}"))),
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut engine = Engine::new();
    let price_of = engine.new_async_function("priceOf", price_of)?;
    engine.set_global("priceOf", price_of)?;
    let plugin: Value = engine.eval(PLUGIN)?;

    let total = plugin.call_method(&mut engine, "total", (["tea", "cake", "soup"],))?;
    println!("total: {}", engine.resolve_async::<f64>(&total).await?);

    let endless = plugin.call_method(&mut engine, "poll", ())?;
    engine.set_deadline(Some(Instant::now() + Duration::from_millis(100)))?;
    if let Err(error) = engine.resolve_async::<()>(&endless).await {
        println!("poll: {error}");
    }
    Ok(())
}
