// Runs many asynchronous tasks, a few at a time.
import pLimit from "p-limit";
import pMap from "p-map";
import { orders } from "../data/index.mjs";

const records = orders(3000);
measure(() => {
  const limit = pLimit(8);
  const price = async (line) => (await line.price) * line.quantity;
  return pMap(records, (order) => Promise.all(order.lines.map((line) => limit(price, line))), { concurrency: 16 });
});
