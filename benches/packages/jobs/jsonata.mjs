// Queries and regroups orders. Every step of a query is asynchronous.
import jsonata from "jsonata";
import { orders } from "../data/index.mjs";

const input = { orders: orders(300) };
measure(() => jsonata("orders[$count(lines) > 1]{status: $round($sum(lines.(price * quantity)), 2)}").evaluate(input));
