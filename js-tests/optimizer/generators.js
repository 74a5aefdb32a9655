// Flags: --allow-natives-syntax
// Optimized code makes generators in line, and resumes them without a frame of the interpreter.
function* pair(a, b = a + 1) {
  yield a;
  yield b + (this?.extra ?? 0) + arguments.length;
}

function optimized(run) {
  %PrepareFunctionForOptimization(run);
  run(1);
  run(2);
  %OptimizeFunctionOnNextCall(run);
  run(3);
  return run;
}

const make = optimized((a) => pair.call({ extra: 10 }, a));
assertEquals([4, 16], [...make(4)]);
assertEquals(["a", "a1101"], [...make("a")]);
assertThrows(() => make(Symbol()), TypeError);

const makeAgain = optimized((a) => pair(a));
const common = Object.getPrototypeOf(pair.prototype);
pair.prototype = { __proto__: common };
assertSame(pair.prototype, Object.getPrototypeOf(makeAgain(1)));
pair.prototype = null;
assertSame(common, Object.getPrototypeOf(makeAgain(1)));

// What a hot generator is sent, or what it has assumed, changes between two steps.
let scale = 1;
function* total() {
  let sum = 0;
  try {
    for (;;) sum += (yield sum) * scale;
  } catch (error) {
    yield `${error} ${sum}`;
  } finally {
    yield sum;
  }
}
function hot() {
  const steps = total();
  for (let i = 0; i <= 4000; i++) steps.next(1);
  return steps;
}
assertEquals(4000.5, hot().next(0.5).value);
assertEquals("stop 4000", hot().throw("stop").value);
assertEquals({ value: 4000, done: false }, hot().return(1));
const waiting = hot();
scale = 2 ** 31;
assertEquals(4000 + 2 ** 31, waiting.next(1).value);

async function add(count, last) {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += await (i % 2 ? 1 : Promise.resolve(1));
  try {
    return sum + (await last());
  } catch (error) {
    return `${error} ${sum}`;
  }
}
assertPromiseResult(
  Promise.all([add(4000, () => 0.5), add(4000, () => Promise.reject("no")), add(4000, () => ({ then: (f) => f("!") }))]),
  (results) => assertEquals([4000.5, "no 4000", "4000!"], results),
);
