// Compiles a template with macros and filters, and renders it.
import nunjucks from "nunjucks/browser/nunjucks.js";
import { orders } from "../data/index.mjs";

const source = `{% macro line(it) %}<li>{{ it.sku | lower }} {{ (it.price * it.quantity) | round(2) }}</li>{% endmacro %}
{% for order in orders %}<h2>{{ order.customer.name | title }}</h2>{% if order.status == "paid" %}{{ order.note | truncate(20) }}{% endif %}{% for it in order.lines %}{{ line(it) }}{% endfor %}{% endfor %}`;
const view = { orders: orders(3000) };
measure(() => new nunjucks.Environment([], { autoescape: true }).renderString(source, view));
