const log = [];
const resource = (name, error) => ({ [Symbol.dispose]() { log.push(name); if (error) throw error; } });

(function disposesInReverse() {
  using a = resource("a"), nothing = null, b = resource("b");
  log.push("body");
})();
assertEquals(["body", "b", "a"], log.splice(0));

try {
  using a = resource("a", "from a"), b = resource("b", "from b");
  throw "from body";
} catch (outer) {
  assertInstanceof(outer, SuppressedError);
  assertEquals(["from a", "from b", "from body"], [outer.error, outer.suppressed.error, outer.suppressed.suppressed]);
}
assertEquals(["b", "a"], log.splice(0));

assertThrows(() => { using wrong = {}; }, TypeError);

async function disposesAsynchronously() {
  {
    await using a = resource("sync"), b = { async [Symbol.asyncDispose]() { log.push(await "async"); } };
    log.push("body");
  }
  return log;
}
assertPromiseResult(disposesAsynchronously(), log => assertEquals(["body", "async", "sync"], log));
