//! A module of Rust functions, values and a class, which a script imports.

use minijs::{Class, Engine, HostClass, Instance, NativeModule, Result, Value};

const SCRIPT: &str = "
    import { Vector, parse, unit } from 'host:geometry';

    const path = new Vector(1, 2).plus(parse('2,2'));
    path.scale(2);
    export default `${path.length} ${unit}`;";

struct Vector {
    x: f64,
    y: f64,
}

impl HostClass for Vector {}

impl Vector {
    fn parse(text: String) -> Result<Vector> {
        let (x, y) = text.split_once(',').unwrap_or((&text, "0"));
        Ok(Vector { x: x.parse()?, y: y.parse()? })
    }

    fn plus(&self, other: Instance<Vector>) -> Result<Vector> {
        let other = other.borrow()?;
        Ok(Vector { x: self.x + other.x, y: self.y + other.y })
    }

    fn scale(&mut self, factor: f64) {
        self.x *= factor;
        self.y *= factor;
    }
}

fn main() -> Result<()> {
    let vector = Class::<Vector>::new("Vector")
        .constructor(|x: f64, y: f64| Vector { x, y })
        .method("plus", Vector::plus)
        .method("scale", Vector::scale)
        .getter("length", |this: &Vector| this.x.hypot(this.y));
    let geometry = NativeModule::new().value("Vector", vector).function("parse", Vector::parse).value("unit", "cm");

    let mut engine = Engine::new();
    engine.define_module("host:geometry", geometry)?;
    let evaluation = engine.eval_module("main", SCRIPT)?;
    let exports: Value = engine.resolve(&evaluation)?;
    println!("{}", exports.get::<String>(&mut engine, "default")?);
    Ok(())
}
