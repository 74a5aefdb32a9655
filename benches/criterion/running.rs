//! The speed of warm code in each tier. A workload is a function that repeats its work as often as its argument says.

use criterion::{Criterion, Throughput};
use minijs::Value;

use crate::engine_with;

const REPEATS: u32 = 10_000;

pub const WORKLOADS: [(&str, &str); 5] = [
    (
        "integers",
        "(count) => { let hash = 0; for (let i = 0; i < count; i++) hash = (hash * 31 + (i ^ (i >> 3))) | 0; return hash; }",
    ),
    (
        "doubles",
        "(count) => { let sum = 0; for (let i = 0; i < count; i++) sum += Math.sqrt(i + 0.5) / 3; return sum; }",
    ),
    (
        "calls",
        "const gcd = (a, b) => (b === 0 ? a : gcd(b, a % b));
         (count) => { let sum = 0; for (let i = 0; i < count; i++) sum += gcd(i, 360); return sum; }",
    ),
    (
        "properties",
        "class Square { side = 2; area() { return this.side * this.side; } }
         class Rectangle { width = 2; height = 3; area() { return this.width * this.height; } }
         const shapes = [new Square(), new Rectangle()];
         (count) => { let sum = 0; for (let i = 0; i < count; i++) sum += shapes[i & 1].area(); return sum; }",
    ),
    (
        "elements",
        "const cells = Array.from({ length: 256 }, (_, i) => i);
         (count) => { for (let i = 0; i < count; i++) cells[i & 255] ^= cells[(i * 7) & 255]; return cells[1]; }",
    ),
];

/// What is allocated, and how many of them stay reachable.
const ALLOCATIONS: [(&str, &str, u32); 5] = [
    ("objects", "{ x: i, y: count }", 16),
    ("arrays", "[i, count, i]", 16),
    ("closures", "() => i", 16),
    ("strings", "'item ' + i", 16),
    ("surviving-objects", "{ x: i, y: count }", 1 << 18),
];

pub fn execution(criterion: &mut Criterion) {
    for (name, source) in WORKLOADS {
        measure_tiers(criterion, &format!("execution/{name}"), source);
    }
}

pub fn allocation(criterion: &mut Criterion) {
    for (name, expression, kept) in ALLOCATIONS {
        let source = format!(
            "const kept = []; let next = 0;
             (count) => {{ for (let i = 0; i < count; i++) kept[next++ & ({kept} - 1)] = {expression}; return next; }}"
        );
        measure_tiers(criterion, &format!("allocation/{name}"), &source);
    }
}

fn measure_tiers(criterion: &mut Criterion, name: &str, source: &str) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(REPEATS.into()));
    for (tier, optimize) in [("interpreter", false), ("optimized", true)] {
        let mut engine = engine_with(|tuning| tuning.optimize = optimize);
        let function: Value = engine.eval(source).unwrap();
        group.bench_function(tier, |bencher| bencher.iter(|| function.call::<f64>(&mut engine, (REPEATS,)).unwrap()));
    }
}
