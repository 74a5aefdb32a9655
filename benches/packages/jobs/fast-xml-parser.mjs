// Writes orders as XML, and reads them back.
import { XMLBuilder, XMLParser } from "fast-xml-parser";
import { orders } from "../data/index.mjs";

const input = { orders: { order: orders(500) } };
measure(() => new XMLParser().parse(new XMLBuilder({ format: true }).build(input)));
