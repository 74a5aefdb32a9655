// Renders components to HTML.
import { createElement as h } from "react";
import { renderToString } from "react-dom/server.browser";
import { orders } from "../data/index.mjs";

const Line = ({ sku, quantity, price }) =>
  h("li", { className: "line", title: sku }, quantity, " at ", h("b", null, price));
const Order = ({ order }) =>
  h(
    "section",
    { id: `order-${order.id}`, style: { marginTop: order.id % 8, color: order.customer.vip ? "gold" : "black" } },
    h("h2", null, order.customer.name),
    h("p", null, order.note),
    h(
      "ul",
      null,
      order.lines.map((line, key) => h(Line, { key, ...line })),
    ),
  );
const records = orders(2000);
measure(() =>
  renderToString(
    h(
      "main",
      null,
      records.map((order) => h(Order, { key: order.id, order })),
    ),
  ),
);
