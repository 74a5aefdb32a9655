// Writes records as YAML and reads them back.
import { parse, stringify } from "yaml";
import { orders } from "../data/index.mjs";

const records = orders(120);
measure(() => parse(stringify(records)));
