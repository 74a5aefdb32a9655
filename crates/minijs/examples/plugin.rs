//! A plugin as a module: it imports from the host, is handed serde data and a host object, and answers asynchronously.

use minijs::{Engine, Error, ModuleLoader, Result, Serde, Value};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

const PLUGIN: &str = "
    import { total } from 'host:math';

    export async function summarize(orders, audit) {
        audit.record(`saw ${orders.length} orders`);
        return { revenue: total(orders.map(order => order.price)) };
    }";

#[derive(Serialize)]
struct Order {
    price: f64,
}

#[derive(Debug, Deserialize)]
struct Summary {
    revenue: f64,
}

#[derive(Default)]
struct Audit(RefCell<Vec<String>>);

struct HostModules;

impl ModuleLoader for HostModules {
    fn load(&self, name: &str) -> Result<String> {
        match name {
            "host:math" => Ok("export const total = list => list.reduce((sum, n) => sum + n, 0)".into()),
            _ => Err(Error::new(format!("There is no module '{name}'"))),
        }
    }
}

fn main() -> Result<()> {
    let mut engine = Engine::new();
    engine.set_module_loader(HostModules);
    let evaluation = engine.eval_module("plugin", PLUGIN)?;
    let plugin: Value = engine.resolve(&evaluation)?;

    let audit = engine.new_host_object(&Value::UNDEFINED, Audit::default())?;
    let record = engine.new_variadic_function("record", |context, call| {
        let entry = call.argument(context, 0)?;
        call.this().host_data::<Audit>(context)?.0.borrow_mut().push(entry);
        Ok(())
    })?;
    audit.define(&mut engine, "record", record)?;

    let orders = [Order { price: 12.5 }, Order { price: 30.0 }];
    let answer = plugin.call_method(&mut engine, "summarize", (Serde(orders), &audit))?;
    let Serde(summary): Serde<Summary> = engine.resolve(&answer)?;
    println!("revenue {}, audit {:?}", summary.revenue, audit.host_data::<Audit>(&engine)?.0.borrow());
    Ok(())
}
