// Compounds interest and takes roots, to 60 digits.
import Decimal from "decimal.js";
import { orders } from "../data/index.mjs";

Decimal.set({ precision: 60 });
const lines = orders(150).flatMap((order) => order.lines);
measure(() =>
  lines.map(({ price, quantity }) =>
    new Decimal(price).times(new Decimal("1.035").pow(quantity)).div(7).sqrt().toFixed(40),
  ),
);
