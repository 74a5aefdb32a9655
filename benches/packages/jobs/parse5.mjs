// Parses a page and serializes it.
import { parse, serialize } from "parse5";
import { orders } from "../data/index.mjs";

const rows = orders(1500).map(
  (order) => `<tr class=${order.status}><td>${order.id}<td><b>${order.note}</b> &amp; more`,
);
const page = `<!doctype html><title>Orders</title><table>${rows.join("\n")}</table>`;
measure(() => serialize(parse(page)));
