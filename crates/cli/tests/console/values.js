// values.out is what node prints for this file.
const log = console.log;
log(1, -0, 2n, 'text', Symbol('s'), null, undefined, true, [-0, 2n, 'text', Symbol('s'), null, undefined]);
log(["it's", `"it's"`, '`"\'', 'a\nb\t\x1b\\', '\ud800', 'é😀'], { 'a-b': 1, 0: 2, $: 3, '': 4, [Symbol('k')]: 5 });
log({}, [], { a: { b: { c: { d: 1 }, e: [1], f: {} } } }, [[[[1]]]]);
log({ get a() { throw 1; }, set b(v) {}, get c() {}, set c(v) {} });
log([1, , , 4], new Array(1e9), Object.assign([1], { extra: 2 }));
log(Array.from({ length: 120 }, (_, i) => i * i));
log('the quick brown fox jumps over the lazy dog and runs far away from here'.split(' '));
log({ first: 'a'.repeat(30), second: 'b'.repeat(30), third: ['line one\nline two '.repeat(5)] });
log(Array.from({ length: 8 }, (_, id) => ({ id })));

class Point { x = 1; #hidden = 2; static origin = 0; }
class Pixel extends Point {}
log(new Pixel(), Point, Pixel, class {}, { a: { b: { c: new Point() } } });
log(function named() {}, () => {}, async function* both() {}, Math.max, Object.assign(function f() {}, { a: 1 }));
log(Object.create(null), Object.assign(Object.create(null), { a: 1 }), Math, new (class List extends Array {})(2));
log(new Number(1), new String('ab'), Object(1n), new Date(0), new Date(NaN), /a\/b/gu);
log(new Map([[{ k: 1 }, new Set([1, 'b'])]]), new Map(), new WeakSet());
log(new Uint8Array(3), new Float64Array([0.5]), new ArrayBuffer(2), new DataView(new ArrayBuffer(1)));
log(Promise.resolve(1), new Promise(() => {}), (function* () {})(), [].values(), new Proxy({ a: 1 }, {}));
(function () { log(arguments); })(1, 2);
log({ [Symbol.for('nodejs.util.inspect.custom')]: () => 'custom' });

const cycle = { list: [] };
cycle.list.push(cycle);
log(cycle);

Error.stackTraceLimit = 0;
class HttpError extends Error { status = 404; }
log(new HttpError('gone'), new TypeError('outer', { cause: new RangeError('inner') }));

log('%s is %d%% %i %f %j %O %c!', 'a', '5', 2.9, '1.5x', { a: [1] }, { b: 2 }, 'color: red', 'rest');
log('%s %s %s %x %s', { a: { b: 1 } }, { toString: () => 'own' }, -0);
log('100%%');
console.dir({ a: { b: { c: { d: { e: 1 } } } } }, { depth: null });
console.dir([1, 'a', null], { colors: true });
console.group('group');
log('two\nlines');
console.count();
console.count();
console.groupEnd();
console.table([{ a: 1, b: 'x' }, { a: [1, 2], c: { d: 1 } }, 3]);
console.table(new Map([['k', 1]]));
console.table({ row: { a: 1, b: 2 } }, ['b']);
