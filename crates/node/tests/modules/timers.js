const assert = require("node:assert");
const promises = require("node:timers/promises");
const { output } = require("../support/project.js");

require("../support/suite.js")({
  "ticks come before promise jobs, but not in an ES module"() {
    const source = "Promise.resolve().then(() => console.log('job')); process.nextTick(console.log, 'tick')";
    assert.strictEqual(output({ "a.cjs": source }), "tick\njob");
    assert.strictEqual(output({ "a.mjs": source }), "job\ntick");
  },

  async "ticks and jobs run between callbacks, and immediates before the next timers"() {
    const order = [];
    await new Promise((resolve) => {
      setTimeout(() => {
        setTimeout(resolve, 1);
        for (const name of ["a", "b"]) {
          setImmediate(() => {
            Promise.resolve().then(() => order.push(`job ${name}`));
            process.nextTick(() => order.push(`tick ${name}`));
          });
        }
      });
    });
    assert.deepStrictEqual(order, ["tick a", "job a", "tick b", "job b"]);
  },

  async "timers of one delay run in the order that they were set, unless cleared"() {
    const order = [];
    const timers = Array.from({ length: 40 }, (_, index) => setTimeout(() => order.push(index), 2));
    timers.forEach((timer, index) => index % 3 === 0 && clearTimeout(index % 2 ? timer : Number(timer)));
    clearImmediate(setImmediate(() => order.push("immediate")));
    await promises.setTimeout(2);
    assert.deepStrictEqual(order, [...timers.keys()].filter((index) => index % 3 !== 0));
  },

  async "an interval repeats, and a timeout can be refreshed after it has run"() {
    let count = 0;
    await new Promise((resolve) => setInterval(function () { if (++count === 3) resolve(clearInterval(this)); }, 1));
    await new Promise((resolve) => setTimeout(function () { if (++count < 5) this.refresh(); else resolve(); }, 1));
    assert.strictEqual(count, 5);
  },

  "a timer without a reference lets the process end"() {
    assert.strictEqual(output({ "a.js": "console.log(setInterval(() => console.log('ran'), 1e6).unref().hasRef())" }), "false");
  },

  async "the promise forms give values and can be aborted"() {
    assert.strictEqual(await promises.setImmediate("value"), "value");
    await assert.rejects(promises.setTimeout(1e6, 0, { signal: AbortSignal.timeout(1) }), { code: "ABORT_ERR" });
    let count = 0;
    for await (const step of promises.setInterval(1, 2)) if ((count += step) === 4) break;
    assert.throws(() => setTimeout("code"), { code: "ERR_INVALID_ARG_TYPE" });
  },
});
