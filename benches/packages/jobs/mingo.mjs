// Runs a MongoDB aggregation over orders.
import { aggregate } from "mingo";
import { orders } from "../data/index.mjs";

const records = orders(1000);
const total = { $sum: { $multiply: ["$lines.price", "$lines.quantity"] } };
measure(() =>
  aggregate(records, [
    { $match: { status: { $in: ["paid", "shipped"] }, "lines.quantity": { $gt: 2 } } },
    { $unwind: "$lines" },
    { $group: { _id: "$lines.sku", total, buyers: { $addToSet: "$customer.name" } } },
    { $sort: { total: -1, _id: 1 } },
  ]),
);
