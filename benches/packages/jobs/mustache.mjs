// Renders invoices from a template.
import Mustache from "mustache";
import { orders } from "../data/index.mjs";

const template =
  "{{#orders}}<h2>{{customer.name}} {{#customer.vip}}*{{/customer.vip}}</h2><p>{{note}}</p><ul>{{#lines}}{{> line}}{{/lines}}</ul>{{/orders}}";
const view = { orders: orders(5000) };
measure(() => Mustache.render(template, view, { line: "<li>{{quantity}} of {{sku}} at {{price}} ({{status}})</li>" }));
