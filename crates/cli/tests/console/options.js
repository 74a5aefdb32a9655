// options.out is what node prints for this file.
const log = console.log;
const custom = Symbol.for('nodejs.util.inspect.custom');
Error.stackTraceLimit = 0;

const nested = { b: [1, 2, [3]], a: { text: 'x'.repeat(50), more: 'y'.repeat(50) }, c: new Map([['z', 1], ['y', 2]]) };
for (const compact of [false, true, 1]) console.dir(nested, { compact });
console.dir(nested, { sorted: true, depth: 1, maxStringLength: 3, breakLength: Infinity });
console.dir({ a: 1, b: 2 }, { sorted: (left, right) => (left < right ? 1 : -1) });
console.dir(Object.assign([2, 1], { z: 1, y: 2 }), { sorted: true, maxArrayLength: 1 });
console.dir(Array.from({ length: 30 }, (_, i) => i), { compact: 1 });
console.dir([1], { depth: -1 });
console.dir([1234567, -1234.56789, 123456n, 1e21, NaN], { numericSeparator: true });

const accessors = { get a() { return 1; }, get b() { return { x: 1 }; }, set b(v) {}, get c() { throw new Error('no'); } };
for (const getters of [true, 'get', 'set']) console.dir(accessors, { getters });
class Circle { r = 1; get area() { return 3; } grow() {} }
console.dir(new Circle(), { showHidden: true, getters: true });
log('%o', { list: [1], method() {}, bytes: new Uint8Array(1), text: new String('a'), proxy: new Proxy({ a: 1 }, {}) });

log({ inner: { [custom]: (depth, options, inspect) => `${depth} ${options.stylize('s', 'special')} ${inspect([[[1]]], { ...options, depth })}` } });
console.dir({ [custom]: (_, options) => options.stylize(options.extra, 'number') }, { customInspect: true, colors: true, extra: 'e' });
class Money { [custom]() { return '$1'; } }
log(new Money(), Money.prototype, new Proxy(new Money(), {}));

function Legacy(message) { this.message = message; }
Legacy.prototype = Object.create(Error.prototype, { constructor: { value: Legacy } });
log(new Legacy('old'), new (class Failure extends Error {})('new'), new DOMException('late', 'TimeoutError'));
log(Object.create(Object.create(null)), Circle.prototype, { constructor: Circle });

const iterator = new Map([[1, { a: { b: 1 } }], [2, 3]]).entries();
log(iterator, iterator.next().done, iterator, new Set([1]).entries(), new Set().values());
const url = new URL('https://a.test/p?q=1&r=2');
log(url, url.searchParams.keys(), new URLSearchParams());
log('%s', url, new AbortController(), new EventTarget(), new Blob(['a']), new TextDecoder());
log(performance.mark('m', { startTime: 1 }));

class Tagged { get [Symbol.toStringTag]() { return 'Tag'; } }
log(new Tagged(), new (class MyMap extends Map {})(), new (class Callable extends Function {})());
for (const value of [new Error('bare'), class Bare {}, new Uint8Array(1)]) log(Object.setPrototypeOf(value, null));
log([[[Object.assign(/a/, { b: 1 })]]], new Proxy(new Proxy({}, {}), {}));
console.table([{ few: { a: 1 }, many: { a: 1, b: 2, c: 3 } }]);
console.table(new Map([['k', 1]]).entries());
