// Flags: --allow-natives-syntax
// Code that has folded in one closure or one activation never serves another.

function adder(amount) {
  return (x) => x + amount;
}
const [addOne, addTwo] = [adder(1), adder(2)];
addOne(0);
%OptimizeFunctionOnNextCall(addOne);
assertEquals(11, addOne(10));
expectOptimized(addOne);
assertEquals(12, addTwo(10));
assertEquals(13, adder(3)(10));

let status = 0;
function remainders(divisor, depth) {
  let sum = 0;
  for (let i = 0; i < 20; i++) {
    if (i === 5) %OptimizeOsr();
    status |= %GetOptimizationStatus(remainders);
    if (i === 10 && depth > 0) sum += 1000 * remainders(divisor + 1, depth - 1);
    sum += i % divisor;
  }
  return sum;
}
assertEquals(30019010, remainders(2, 2));
assertEquals(40, remainders(5, 0));
expectOptimizedFrame(status);

function* multiples(factor) {
  for (;;) {
    let sum = 0;
    for (let i = 0; i < 5; i++) {
      if (i === 2) %OptimizeOsr();
      sum += factor;
    }
    factor = yield sum;
  }
}
const [first, second] = [multiples(1), multiples(2)];
assertEquals([5, 10, 15, 20], [first.next(), second.next(), first.next(3), second.next(4)].map((step) => step.value));

const uninitialized = (function () {
  if (false) { var x = 1; }
  return (a) => a + x;
})();
uninitialized(1);
%OptimizeFunctionOnNextCall(uninitialized);
assertEquals(NaN, uninitialized(1));
expectOptimized(uninitialized);

(function initializedLater() {
  const read = () => late;
  read();
  %OptimizeFunctionOnNextCall(read);
  assertEquals(undefined, read());
  expectOptimized(read);
  var late = 1;
  assertEquals(1, read());
})();

function receiver() { return this.value; }
const [boundToOne, boundToTwo] = [receiver.bind({ value: 1 }), receiver.bind({ value: 2 })];
const call = (callee) => callee();
call(boundToOne);
%OptimizeFunctionOnNextCall(call);
call(boundToOne);
expectOptimized(call);
assertEquals([1, 2], [call(boundToOne), call(boundToTwo)]);
