// The performance timeline.

const names = (entries) => entries.map((entry) => entry.name);
const span = (...args) => {
  const { startTime, duration } = performance.measure('span', ...args);
  return [startTime, duration];
};

assertPromiseResult(new Promise((done) => {
  new PerformanceObserver((list, observer) => {
    observer.disconnect();
    done(list.getEntries());
  }).observe({ entryTypes: ['mark'] });
}), (entries) => assertEquals(['early', 'late'], names(entries)));

const detail = { n: 1 };
const late = performance.mark('late', { startTime: 30, detail });
performance.mark('early', { startTime: 10 });
detail.n++;
assertEquals({ name: 'late', entryType: 'mark', startTime: 30, duration: 0, detail: { n: 1 } }, late.toJSON());
assertInstanceof(late, PerformanceEntry);
assertEquals(['early', 'late'], names(performance.getEntriesByType('mark')));

assertEquals([10, 20], span('early', 'late'));
assertEquals([0, 30], span(undefined, 'late'));
assertEquals([10, 5], span({ start: 'early', duration: 5 }));
assertEquals([25, 5], span({ end: 30, duration: 5 }));
assertThrows(() => span('missing'), DOMException);
assertThrows(() => span({ start: 1, end: 2, duration: 1 }), TypeError);
assertThrows(() => performance.mark('negative', { startTime: -1 }), TypeError);
assertEquals(4, performance.getEntriesByName('span', 'measure').length);

performance.clearMeasures();
performance.clearMarks('early');
assertEquals(['late'], names(performance.getEntries()));
assertTrue(performance.timeOrigin > Date.UTC(2020) && performance.now() <= performance.now());
