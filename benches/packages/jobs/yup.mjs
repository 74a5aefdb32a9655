// Casts and validates orders.
import { array, number, object, string } from "yup";
import { orders } from "../data/index.mjs";

const input = orders(300);
measure(() => {
  const line = object({ price: number().positive().required(), quantity: number().integer().max(8) });
  const order = object({ id: number().required(), status: string().trim().min(4), lines: array(line).min(1) });
  return input.filter((value) => order.isValidSync(value)).length;
});
