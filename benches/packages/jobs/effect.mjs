// Prices orders on fibers, with typed errors and shared state.
import { Effect, Ref } from "effect";
import { orders } from "../data/index.mjs";

const records = orders(3000);
const price = (order, total) =>
  Effect.gen(function* () {
    if (order.status === "returned") return yield* Effect.fail(order.id);
    const sums = yield* Effect.forEach(order.lines, (line) => Effect.sync(() => line.price * line.quantity));
    yield* Ref.update(total, (count) => count + sums.length);
    return sums;
  }).pipe(Effect.orElseSucceed(() => []));
const program = Effect.gen(function* () {
  const total = yield* Ref.make(0);
  return [yield* Effect.forEach(records, (order) => price(order, total), { concurrency: 8 }), yield* Ref.get(total)];
});
measure(() => Effect.runSync(program));
