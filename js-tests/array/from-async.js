// Array.fromAsync awaits each item and each mapped value, and closes the source when it fails.
async function* count(log) {
  try {
    yield* [1, 2, 3];
  } finally {
    log.push("closed");
  }
}

assertPromiseResult((async () => {
  assertEquals([1, 3, 5], await Array.fromAsync(count([]), async (n, index) => n + index));
  assertEquals([1, 2], await Array.fromAsync([Promise.resolve(1), 2]));
  assertEquals(["a", undefined], await Array.fromAsync({ length: 2, 0: Promise.resolve("a") }));

  const log = [];
  await Array.fromAsync(count(log), () => Promise.reject("failed")).catch((reason) => log.push(reason));
  assertEquals(["closed", "failed"], log);
})());
assertThrowsAsync(Array.fromAsync(null), TypeError);
