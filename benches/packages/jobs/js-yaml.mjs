// Writes records as YAML and reads them back.
import { dump, load } from "js-yaml";
import { orders } from "../data/index.mjs";

const records = orders(800);
measure(() => load(dump(records)));
