// Compiles a schema and validates records.
import Ajv from "ajv";
import { orders } from "../data/index.mjs";

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const line = object({ sku: { type: "string", pattern: "^S-" }, quantity: { type: "integer", maximum: 8 } });
const customer = object({ name: { type: "string", minLength: 3 }, vip: { type: "boolean" } });
const order = object({
  customer,
  status: { enum: ["open", "paid", "shipped"] },
  lines: { type: "array", items: line },
});
const records = orders(10000);
measure(() => {
  const validate = new Ajv({ allErrors: true }).compile(order);
  return records.map((record) => (validate(record) ? 0 : validate.errors.length));
});
