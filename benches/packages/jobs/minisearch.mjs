// Builds a text index and searches it.
import MiniSearch from "minisearch";
import { orders } from "../data/index.mjs";

const records = orders(2000);
measure(() => {
  const index = new MiniSearch({ fields: ["note", "status"] });
  index.addAll(records);
  return records.slice(0, 20).map((order) => index.search(order.customer.name, { fuzzy: 0.2, prefix: true }).length);
});
