const assert = require("node:assert/strict");
const { AsyncLocalStorage, AsyncResource } = require("node:async_hooks");
const { setTimeout: sleep } = require("node:timers/promises");

const storage = new AsyncLocalStorage();

require("../support/suite.js")({
  async "each task keeps its store across awaits, ticks and timers"() {
    const shared = sleep(2);
    async function task() {
      await shared;
      await { then: (resolve) => setImmediate(resolve) };
      const schedulers = [
        process.nextTick,
        setImmediate,
        setTimeout,
        queueMicrotask,
        (callback) => shared.then(callback),
      ];
      const stores = await Promise.all(
        schedulers.map((schedule) => new Promise((resolve) => schedule(() => resolve(storage.getStore())))),
      );
      return stores.join("") + storage.getStore();
    }
    assert.deepEqual(await Promise.all(["a", "b"].map((store) => storage.run(store, task))), ["aaaaaa", "bbbbbb"]);
    assert.equal(storage.getStore(), undefined);
  },

  "a bound function runs where it was bound"() {
    const bound = storage.run(1, () => AsyncResource.bind((more) => storage.getStore() + more));
    assert.deepEqual(
      storage.run(5, () => [bound(1), storage.getStore(), storage.exit(() => storage.getStore())]),
      [2, 5, undefined],
    );
  },
});
