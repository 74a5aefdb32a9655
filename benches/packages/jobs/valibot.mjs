// Validates and transforms records.
import * as v from "valibot";
import { orders } from "../data/index.mjs";

const line = v.object({
  sku: v.pipe(v.string(), v.startsWith("S-")),
  quantity: v.pipe(v.number(), v.maxValue(8)),
  price: v.number(),
});
const order = v.object({
  id: v.number(),
  customer: v.object({ name: v.pipe(v.string(), v.toUpperCase()), email: v.pipe(v.string(), v.email()) }),
  status: v.picklist(["open", "paid", "shipped"]),
  lines: v.array(line),
});
const records = orders(8000);
measure(() => records.map((record) => v.safeParse(order, record).issues?.length ?? 0));
