// Builds a page's DOM, queries it, changes it and prints it.
import { parseHTML } from "linkedom/worker";
import { orders } from "../data/index.mjs";

const row = ({ id, status, customer, note }) =>
  `<li id="o${id}" class="order ${status}"><a href="mailto:${customer.email}">${customer.name}</a><p>${note}</p></li>`;
const page = `<!doctype html><html><body><ul>${orders(600).map(row).join("")}</ul></body></html>`;
measure(() => {
  const { document } = parseHTML(page);
  for (const link of document.querySelectorAll("li.paid > a[href^=mailto]")) {
    link.classList.add("done");
    link.parentNode.append(link.cloneNode(true));
  }
  for (const item of document.querySelectorAll(".returned")) item.remove();
  return document.toString();
});
