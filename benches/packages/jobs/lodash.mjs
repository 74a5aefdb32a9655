// Clones, groups, sorts and compares records.
import { cloneDeep, flatMap, groupBy, isEqual, mapValues, merge, orderBy, sumBy, uniqBy } from "lodash-es";
import { orders } from "../data/index.mjs";

const records = orders(1500);
measure(() => {
  const copy = cloneDeep(records);
  const lines = flatMap(orderBy(copy, ["status", "customer.name"], ["asc", "desc"]), "lines");
  const totals = mapValues(groupBy(lines, "sku"), (group) => sumBy(group, "quantity"));
  return [isEqual(copy, records), totals, uniqBy(lines, "price").length, merge({}, ...copy.slice(0, 300))];
});
