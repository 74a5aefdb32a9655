// Encodes and decodes MessagePack.
import { decode, encode } from "@msgpack/msgpack";
import { orders } from "../data/index.mjs";

const records = orders(6000);
measure(() => decode(encode(records)).map((record) => record.lines.length));
