// Keeps derived values up to date.
import { autorun, computed, observable, runInAction } from "mobx";
import { orders } from "../data/index.mjs";

const records = orders(300);
measure(() => {
  const store = observable(records);
  const totals = store.map((order) => computed(() => order.lines.reduce((sum, line) => sum + line.quantity, 0)));
  const seen = [];
  const stop = autorun(() => seen.push(totals.reduce((sum, total) => sum + total.get(), 0)));
  for (let i = 0; i < 500; i++) runInAction(() => store[(i * 7) % 300].lines[0].quantity++);
  stop();
  return seen;
});
