// Runs records through a pipeline of operators.
import { from, lastValueFrom } from "rxjs";
import { bufferCount, filter, groupBy, map, mergeMap, scan, toArray } from "rxjs/operators";
import { orders } from "../data/index.mjs";

const records = orders(10000);
const totals = (group) =>
  group.pipe(
    scan((sum, line) => sum + line.quantity, 0),
    bufferCount(10),
  );
measure(() =>
  lastValueFrom(
    from(records).pipe(
      filter((order) => order.status !== "returned"),
      mergeMap((order) => from(order.lines).pipe(map((line) => ({ ...line, id: order.id })))),
      groupBy((line) => line.sku),
      mergeMap(totals),
      toArray(),
    ),
  ),
);
