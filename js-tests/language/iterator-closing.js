let log;
function counter(name, onReturn = () => ({})) {
  let i = 0;
  return {
    [Symbol.iterator]() { return this; },
    next: () => ({ value: i++, done: i > 3 }),
    return() { log.push(name); return onReturn(); },
  };
}
function closed(body) {
  log = [];
  try { body(); } catch (error) { log.push(error instanceof Error ? error.name : error); }
  return log.join();
}
const fail = () => { throw "from return"; };

assertEquals("", closed(() => { for (const _ of counter("a")) continue; }));
assertEquals("a", closed(() => { for (const _ of counter("a")) break; }));
assertEquals("b,a", closed(() => { for (const _ of counter("a")) for (const _ of counter("b")) return; }));
assertEquals("b,b,b", closed(() => { a: for (const _ of counter("a")) for (const _ of counter("b")) continue a; }));
assertEquals("a,from body", closed(() => { for (const _ of counter("a", fail)) throw "from body"; }));
assertEquals("a,TypeError", closed(() => { for (const _ of counter("a", () => 1)) break; }));
assertEquals("a,from return", closed(() => { for (const _ of counter("a", fail)) try { break; } catch {} }));

assertEquals("a", closed(() => { const [x, y] = counter("a"); }));
assertEquals("a", closed(() => { const [] = counter("a"); }));
assertEquals("", closed(() => { const [x, y, z, w] = counter("a"); }));
assertEquals("", closed(() => { const [, ...rest] = counter("a"); }));
assertEquals("a,TypeError", closed(() => { const [[x]] = counter("a"); }));
assertEquals("a", closed(() => {
  const generator = (function* () { [(yield).x] = counter("a"); })();
  generator.next();
  generator.return();
}));

// An array is walked without an iterator object, until something could tell.
const growing = [1];
for (const x of growing) if (x < 4) growing.push(x + 1);
assertEquals([1, 2, 3, 4], growing);

const ArrayIteratorPrototype = Object.getPrototypeOf([].values());
assertEquals("20", closed(() => {
  for (const _ of [10, 20]) {
    ArrayIteratorPrototype.return = function () { log.push(this.next().value); return {}; };
    break;
  }
}));
