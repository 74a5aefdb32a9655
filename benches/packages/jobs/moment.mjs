// Parses, shifts and formats dates.
import moment from "moment";
import { orders } from "../data/index.mjs";

const texts = orders(1500).map((order) => order.placed);
measure(() =>
  texts.map((text) => {
    const date = moment.utc(text).add(40, "days");
    return `${date.format("ddd, Do MMMM YYYY HH:mm")} ${date.from(date.clone().startOf("quarter"))}`;
  }),
);
