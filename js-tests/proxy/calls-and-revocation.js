const logged = new Proxy(function () {}, {
  apply: (_, receiver, given) => [receiver, given],
  construct: (_, given, newTarget) => ({ given, isSelf: newTarget === logged }),
});
assertEquals(["r", [1, 2]], logged.call("r", 1, 2));
assertEquals({ given: [3], isSelf: true }, new logged(3));
assertThrows(() => new (new Proxy(() => {}, {}))(), TypeError);

// An operation that has begun keeps its target.
const { proxy, revoke } = Proxy.revocable({ a: 1 }, { get get() { revoke(); } });
assertEquals(1, proxy.a);
assertThrows(() => proxy.a, TypeError, "Cannot perform 'get' on a proxy that has been revoked");
