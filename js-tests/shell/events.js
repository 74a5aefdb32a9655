// Event, EventTarget, AbortSignal and DOMException.

const target = new (class extends EventTarget {})();
let log = [];
const first = function (event) { log.push(['first', this === target, event.currentTarget === target, event.eventPhase]); };
target.addEventListener('a', first);
target.addEventListener('a', first);
target.addEventListener('a', { handleEvent: (event) => log.push(event.detail) }, { once: true });
const event = new CustomEvent('a', { detail: 'once' });
assertTrue(target.dispatchEvent(event));
assertEquals([['first', true, true, 2], 'once'], log);
assertEquals([target, null, 0, false], [event.target, event.currentTarget, event.eventPhase, event.isTrusted]);
target.removeEventListener('a', first);
target.dispatchEvent(event);
assertEquals(2, log.length);

// A listener that is removed during a dispatch is not called, and neither is one that is added.
log = [];
const removed = () => log.push('removed');
target.addEventListener('b', () => {
  target.removeEventListener('b', removed);
  target.addEventListener('b', () => log.push('added'));
});
target.addEventListener('b', removed);
target.addEventListener('b', (event) => { event.preventDefault(); event.stopImmediatePropagation(); });
assertEquals([true, false], [false, true].map((cancelable) => target.dispatchEvent(new Event('b', { cancelable }))));
assertEquals([], log);
assertThrows(() => target.dispatchEvent({ type: 'b' }), TypeError);
assertThrows(() => new Event(), TypeError);

const controller = new AbortController();
const { signal } = controller;
const either = AbortSignal.any([AbortSignal.any([signal]), new AbortController().signal]);
target.addEventListener('c', () => log.push('after abort'), { signal });
signal.onabort = () => log.push('replaced');
signal.addEventListener('abort', (event) => log.push([event.isTrusted, either.aborted]));
signal.onabort = () => log.push('handler');
either.onabort = () => log.push('either');
controller.abort();
controller.abort('again');
target.dispatchEvent(new Event('c'));
assertEquals(['handler', [true, true], 'either'], log);
assertSame(signal.reason, either.reason);
assertThrows(() => signal.throwIfAborted(), DOMException, 'This operation was aborted');
assertEquals(['AbortError', DOMException.ABORT_ERR], [signal.reason.name, signal.reason.code]);
assertEquals(0, AbortSignal.any([AbortSignal.abort(0)]).reason);
assertThrows(() => new AbortSignal(), TypeError);

const timed = AbortSignal.timeout(1);
assertFalse(timed.aborted);
assertPromiseResult(new Promise((done) => setTimeout(done, 5)), () => assertEquals('TimeoutError', timed.reason.name));

const exception = new DOMException('gone', 'NotFoundError');
assertInstanceof(exception, Error);
assertEquals(['NotFoundError: gone', 8], [String(exception), exception.code]);
assertTrue(exception.stack.startsWith('NotFoundError: gone\n'));
assertEquals(['Error', '', 0], [new DOMException().name, new DOMException().message, new DOMException().code]);
const copy = structuredClone(exception);
assertEquals([true, 'NotFoundError', 'gone'], [copy instanceof DOMException, copy.name, copy.message]);
for (const refused of [() => atob('*'), () => structuredClone(() => {})]) assertThrows(refused, DOMException);
