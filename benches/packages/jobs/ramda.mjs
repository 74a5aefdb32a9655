// Builds a report from curried functions and lenses.
import * as R from "ramda";
import { orders } from "../data/index.mjs";

const input = orders(1500);
const total = R.pipe(R.prop("lines"), R.map(R.converge(R.multiply, [R.prop("price"), R.prop("quantity")])), R.sum);
const report = R.pipe(
  R.map((order) => R.assoc("total", total(order), order)),
  R.map(R.over(R.lensPath(["lines", 0, "quantity"]), R.inc)),
  R.sortWith([R.descend(R.prop("total")), R.ascend(R.prop("id"))]),
  R.groupBy(R.prop("status")),
  R.map(R.pipe(R.uniqBy(R.pipe(R.prop("lines"), R.pluck("quantity"))), R.take(20), R.project(["id", "total"]))),
);
measure(() => report(input));
