// A generator that waits in `yield*` is left out when its delegate is resumed. Nothing shows that.
function* relay(inner, log = []) {
  try {
    log.push(["result", yield* inner]);
  } catch (error) {
    log.push(["caught", error]);
  } finally {
    log.push("finally");
  }
  return "end";
}

function* echo() {
  try {
    for (let heard = 0; heard !== "stop"; ) {
      heard = yield heard;
      if (heard === "fail") throw "failure";
    }
  } catch (error) {
    if (error === "failure") throw error;
    yield `inner caught ${error}`;
  }
  return "stopped";
}

/** Two relays around `inner`, which has been resumed through them. */
function chain(inner) {
  const log = [];
  const middle = relay(inner, log);
  const outer = relay(middle, log);
  outer.next();
  outer.next(1);
  return { outer, middle, log };
}

for (let round = 0; round < 40; round++) {
  let { outer, middle, log } = chain(echo());
  assertEquals({ value: 5, done: false }, outer.next(5));
  assertEquals({ value: 6, done: false }, middle.next(6));
  assertEquals({ value: "end", done: true }, outer.next("stop"));
  assertEquals([["result", "stopped"], "finally", ["result", "end"], "finally"], log);

  ({ outer, log } = chain(echo()));
  assertEquals({ value: "end", done: true }, outer.next("fail"));
  assertEquals([["caught", "failure"], "finally", ["result", "end"], "finally"], log);

  ({ outer, log } = chain(echo()));
  assertEquals({ value: "inner caught x", done: false }, outer.throw("x"));
  assertEquals({ value: 7, done: true }, outer.return(7));
  assertEquals(["finally", "finally"], log);

  // The delegate is ended from outside.
  const inner = echo();
  ({ outer, log } = chain(inner));
  inner.return();
  assertEquals({ value: "end", done: true }, outer.next());
  assertEquals(["result", undefined], log[0]);

  // Every generator of the chain is running.
  const refusals = [];
  let links = [];
  ({ outer, middle } = chain((function* () {
    for (;;) {
      for (const link of links) assertThrows(() => link.next(), TypeError), refusals.push(link);
      yield;
    }
  })()));
  links = [outer, middle];
  outer.next();
  assertEquals(2, refusals.length);

  // Another iterator's result is passed on as it is, and each `yield*` reads `done` once.
  let reads = 0, isDone = false;
  const result = { get done() { return reads++, isDone; }, value: 3 };
  ({ outer, log } = chain({ [Symbol.iterator]: () => ({ next: () => result }) }));
  assertSame(result, outer.next());
  assertEquals(6, reads);
  isDone = true;
  assertEquals({ value: "end", done: true }, outer.next());
  assertEquals([7, ["result", 3]], [reads, log[0]]);

  // A result that is done only when it is read a second time.
  let answers = [];
  const fickle = { get done() { return answers.shift(); }, value: 4 };
  ({ outer, log } = chain({ [Symbol.iterator]: () => ({ next: () => fickle }) }));
  answers = [false, true];
  assertEquals({ value: "end", done: true }, outer.next());
  assertEquals([["result", 4], "finally"], log);
}

// A `next` of the program's own is called.
const spied = echo();
let calls = 0;
spied.next = function (value) {
  calls++;
  return echo.prototype.next.call(this, value);
};
chain(spied).outer.next();
assertEquals(3, calls);

// The first step runs every generator's code and the later ones do not, but their stack traces are alike.
const tracer = relay(relay((function* () {
  for (;;) yield new Error().stack;
})()));
const stacks = [0, 1, 2].map(() => tracer.next().value);
assertEquals([stacks[0], stacks[0]], stacks.slice(1));

// A chain too deep for the stack is an error.
let deep = echo();
assertThrows(() => {
  for (let depth = 1; depth < 2 ** 22; depth *= 2) {
    for (let i = 0; i < depth; i++) deep = (function* (inner) { yield* inner; })(deep);
    deep.next(1);
  }
}, RangeError);
