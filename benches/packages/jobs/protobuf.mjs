// Encodes and decodes orders with code that is generated from a schema.
import protobuf from "protobufjs";
import { orders } from "../data/index.mjs";

const { root } = protobuf.parse(`syntax = "proto3";
  message Customer { string name = 1; string email = 2; bool vip = 3; }
  message Line { string sku = 1; uint32 quantity = 2; double price = 3; }
  message Order {
    int32 id = 1; Customer customer = 2; string status = 3; string placed = 4; string note = 5; repeated Line lines = 6;
  }`);
const Order = root.lookupType("Order");
const records = orders(2000);
measure(() => records.map((record) => Order.toObject(Order.decode(Order.encode(Order.fromObject(record)).finish()))));
