// Finds the differences between documents, and applies them.
import { applyPatch, compare, deepClone } from "fast-json-patch";
import { orders } from "../data/index.mjs";

const before = orders(2500);
const after = before.map((order, n) => ({
  ...order,
  status: n % 3 ? order.status : "lost",
  lines: order.lines.toReversed(),
}));
measure(() => applyPatch(deepClone(before), compare(before, after), true).length);
