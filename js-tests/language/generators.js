function* inner(log) {
  try {
    log.push(yield 1);
    yield 2;
  } catch (error) {
    return "caught " + error;
  } finally {
    log.push("inner done");
  }
}
function* outer(log) {
  log.push(yield* inner(log));
  yield 3;
}

let log = [];
let generator = outer(log);
assertEquals([1, 2, 3], [generator.next().value, generator.next("sent").value, generator.throw("this").value]);
assertEquals(["sent", "inner done", "caught this"], log);

log = [];
generator = outer(log);
generator.next();
assertEquals({ value: "early", done: true }, generator.return("early"));
assertEquals(["inner done"], log);

// Operands that are pending survive a suspension.
generator = (function* (a) { return [a, a + (yield), Math.max(a, yield, 0)]; })(5);
generator.next();
generator.next(1);
assertEquals([5, 6, 9], generator.next(9).value);

// `yield*` hands on the inner result object itself.
const result = { value: 1, done: false };
assertSame(result, (function* () { yield* { [Symbol.iterator]: () => ({ next: () => result }) }; })().next());

assertThrows(() => (function* ({ a }) {})(), TypeError);
