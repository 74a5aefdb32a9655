// Generates records for a property test, and shrinks a counterexample.
import fc from "fast-check";

const user = fc.record({ name: fc.string(), age: fc.nat(120), tags: fc.uniqueArray(fc.integer()), score: fc.double() });
const property = fc.property(fc.array(user), (users) => users.filter(({ age }) => age > 100).length < 4);
measure(() => [fc.sample(user, { seed: 1, numRuns: 500 }), fc.check(property, { seed: 2, numRuns: 200 }).numShrinks]);
