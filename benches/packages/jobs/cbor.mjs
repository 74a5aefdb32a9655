// Encodes orders as CBOR, and decodes them.
import CBOR from "cbor-js";
import { orders } from "../data/index.mjs";

const input = orders(600);
measure(() => CBOR.decode(CBOR.encode(input)));
