// Builds, updates and groups persistent collections.
import { fromJS, Map } from "immutable";
import { orders } from "../data/index.mjs";

const records = orders(1500);
measure(() => {
  let byId = Map(fromJS(records).map((order) => [order.get("id"), order]));
  for (let id = 0; id < 1500; id++) byId = byId.updateIn([id, "lines", 0, "quantity"], (count) => count + 1);
  const groups = byId.toList().groupBy((order) => order.get("status"));
  return groups.map((group) => group.sortBy((order) => order.get("placed")).take(20)).toJS();
});
