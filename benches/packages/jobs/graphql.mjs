// Validates and executes a query.
import { buildSchema, graphql } from "graphql";
import { orders } from "../data/index.mjs";

const schema = buildSchema(`
  type Line { sku: String, quantity: Int, price: Float }
  type Customer { name: String, email: String, vip: Boolean }
  type Order { id: ID!, status: String, customer: Customer, lines: [Line!]! }
  type Query { orders(status: String): [Order!]! }`);
const records = orders(2000);
const rootValue = { orders: async ({ status }) => records.filter((order) => order.status !== status) };
const source = `{ orders(status: "open") { id status customer { name vip } lines { ...L } } } fragment L on Line { sku price }`;
measure(() => graphql({ schema, source, rootValue }));
