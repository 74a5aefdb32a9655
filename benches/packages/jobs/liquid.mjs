// Renders a template with an interpreter that is built on generators.
import { Liquid } from "liquidjs";
import { orders } from "../data/index.mjs";

const template = `{% for order in orders %}<h2>{{ order.customer.name | capitalize }}</h2>{% if order.status == "paid" %}paid{% endif %}
  {% for line in order.lines %}<li>{{ line.sku | downcase }} {{ line.price | times: line.quantity | round: 2 }}</li>{% endfor %}{% endfor %}`;
const data = { orders: orders(400) };
measure(() => new Liquid().parseAndRenderSync(template, data));
