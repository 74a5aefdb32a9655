// Keeps derived values up to date.
import { computed, effect, reactive } from "@vue/reactivity";
import { orders } from "../data/index.mjs";

const text = JSON.stringify(orders(300));
measure(() => {
  const store = reactive(JSON.parse(text));
  const totals = store.map((order) => computed(() => order.lines.reduce((sum, line) => sum + line.quantity, 0)));
  const seen = [];
  effect(() => seen.push(totals.reduce((sum, total) => sum + total.value, 0)));
  for (let i = 0; i < 1000; i++) store[(i * 7) % 300].lines[0].quantity++;
  return seen;
});
