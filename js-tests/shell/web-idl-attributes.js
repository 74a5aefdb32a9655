// The web's objects have the attributes that Web IDL gives them, and not those of the language's own.

function flags(object, key) {
  const { writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(object, key);
  return (writable ? 'w' : '') + (enumerable ? 'e' : '') + (configurable ? 'c' : '');
}

for (const name of ['atob', 'btoa', 'structuredClone', 'queueMicrotask', 'setTimeout', 'clearInterval']) {
  assertEquals('wec', flags(globalThis, name), name);
}
for (const name of ['console', 'TextEncoder', 'URL', 'EventTarget']) assertEquals('wc', flags(globalThis, name), name);
assertEquals(['wec', 'wec'], [flags(console, 'log'), flags(URL, 'canParse')]);
assertEquals(['wec', 'ec'], [flags(TextEncoder.prototype, 'encode'), flags(TextDecoder.prototype, 'fatal')]);
assertEquals(['e', 'wc'], [flags(Event, 'AT_TARGET'), flags(URLSearchParams.prototype, Symbol.iterator)]);
assertEquals([], Object.keys(Object.getPrototypeOf(console)));
assertNotSame(Object.prototype, Object.getPrototypeOf(console));
assertSame(EventTarget, Object.getPrototypeOf(AbortSignal));
assertEquals('[object AbortSignal]', String(AbortSignal.abort()));

// A global that has not been made yet can be replaced or deleted like any other.
globalThis.Blob = 1;
assertEquals([1, true, 'undefined'], [Blob, delete globalThis.File, typeof File]);

const receiver = new Promise((done) => setTimeout(function () {
  'use strict';
  done(this === globalThis);
}));
assertPromiseResult(receiver, assertTrue);
