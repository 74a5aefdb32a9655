// Partial application through bind, rest and spread: no argument list and no interval need exist.
const partial = (f, first) => (...rest) => f(first, ...rest);
const logged = (f, log) => (...args) => {
  log.calls++;
  return Reflect.apply(f, undefined, args);
};

function clamp(interval, value) {
  return Math.min(Math.max(value, interval.low), interval.high);
}
function widen(margin, low, high) {
  return { low: low - margin, high: high + margin };
}

const log = { calls: 0 };
const around = logged(partial(widen.bind(null, 16), 100), log);

function sweep(steps) {
  let sum = 0;
  for (let i = 0; i < steps; i++) sum = (sum + clamp.call(null, around(200 + (i & 255)), i & 1023)) | 0;
  return sum;
}

console.log(sweep(3e7), log.calls);
