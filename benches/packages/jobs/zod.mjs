// Validates records, some of them wrong.
import { z } from "zod";
import { orders } from "../data/index.mjs";

const line = z.object({ sku: z.string().regex(/^S-\d+$/), quantity: z.number().int().max(8), price: z.number() });
const order = z.object({
  id: z.number(),
  customer: z.object({ name: z.string().min(3), email: z.email(), vip: z.boolean() }),
  status: z.enum(["open", "paid", "shipped", "returned"]),
  placed: z.iso.datetime(),
  lines: z.array(line).nonempty(),
});
const records = orders(4000);
measure(() => records.map((record) => order.safeParse(record).error?.issues.length ?? 0));
