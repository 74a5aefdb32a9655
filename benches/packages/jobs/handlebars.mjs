// Compiles a template and renders it.
import Handlebars from "handlebars/dist/handlebars.js";
import { orders } from "../data/index.mjs";

const template = `{{#each orders}}<h2>{{id}} {{customer.name}}{{#if customer.vip}} *{{/if}}</h2><p>{{note}}</p>
  <ul>{{#each lines}}<li>{{@index}} {{sku}} x {{quantity}} = {{total price quantity}} ({{../status}})</li>{{/each}}</ul>{{/each}}`;
Handlebars.registerHelper("total", (price, quantity) => (price * quantity).toFixed(2));
const data = { orders: orders(2000) };
measure(() => Handlebars.compile(template)(data));
