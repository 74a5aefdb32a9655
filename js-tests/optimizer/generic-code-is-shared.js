// Flags: --allow-natives-syntax --opt --no-always-opt

const adder = (amount) => (x) => x + amount;
const many = Array.from({ length: 10 }, (_, amount) => adder(amount));
many[0](1);
%OptimizeFunctionOnNextCall(many[0]);
assertEquals(1, many[0](1));
assertEquals(10, many[9](1));
expectOptimized(many[9]);
expectOptimized(adder(11));

const scaler = (factor) => (x) => x * factor;
const [only, other] = [scaler(2), scaler(3)];
only(1);
%OptimizeFunctionOnNextCall(only);
assertEquals(2, only(1));
expectOptimized(only);
assertEquals(3, other(1));
assertUnoptimized(other);
