// A helper takes from its source only on demand, and closes it exactly when it gives up on it.
let log = [];
function* source(name, count) {
  try {
    for (let i = 0; i < count; i++) yield (log.push(name + i), i);
    log.push(`${name} ended`);
  } finally {
    log.push(`${name} closed`);
  }
}
function check(expected, expectedLog, found) {
  assertEquals([expected, expectedLog], [found, log.join()]);
  log = [];
}

const pipeline = source("a", 9).drop(1).filter((n) => n % 2).map((n, index) => n * 10 + index).take(2);
check(undefined, "", undefined);
check([10, 31], "a0,a1,a2,a3,a closed", pipeline.toArray());
check(1, "a0,a1,a closed", source("a", 9).find((n) => n > 0));
check(1, "a0,a1,a ended,a closed", source("a", 2).reduce((a, b) => a + b));
check([0], "a0,b0,b closed,a closed", [...source("a", 9).flatMap(() => source("b", 9)).take(1)]);
check([0, 0], "a0,a ended,a closed,b0,b closed", [...Iterator.concat(source("a", 1), source("b", 9)).take(2)]);

assertThrows(() => source("a", 9).map(() => null.x).next(), TypeError);
check(undefined, "a0,a closed", undefined);

const reentrant = [1].values().map(() => reentrant.next());
assertThrows(() => reentrant.next(), TypeError);
assertTrue(reentrant.next().done);
