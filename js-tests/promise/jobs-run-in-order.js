// The shortcuts for built-in promises must take as many turns as the long way does.
function order(Base) {
  const log = [];
  const note = (name) => () => log.push(name);
  new Base((resolve) => resolve(Base.resolve())).then(note("adopted"));
  Base.all([1, Base.resolve()]).then(note("all"));
  Base.race([Base.reject()]).catch(note("race"));
  Base.resolve().finally(() => {}).then(note("finally"));
  let clock = Base.resolve();
  for (let turn = 1; turn <= 5; turn++) clock = clock.then(note(turn));
  return clock.then(() => log);
}

assertPromiseResult((async () => {
  const expected = [1, "all", "race", 2, "adopted", 3, "finally", 4, 5];
  assertEquals(expected, await order(Promise));
  assertEquals(expected, await order(class extends Promise {}));

  const outcomes = await Promise.allSettled([Promise.reject(1), 2]);
  assertEquals([{ status: "rejected", reason: 1 }, { status: "fulfilled", value: 2 }], outcomes);
  assertEquals([1, 2], await Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => error.errors));

  const { then } = Promise.prototype;
  let calls = 0;
  Promise.prototype.then = function (...handlers) {
    calls++;
    return then.apply(this, handlers);
  };
  await Promise.all([1, 2]);
  Promise.prototype.then = then;
  assertEquals(2, calls);
})());
