// C, through Emscripten.
import initSqlJs from "sql.js";
import { show } from "../inputs.mjs";

const database = new (await initSqlJs()).Database();
database.run("CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, amount REAL); BEGIN");
const insert = database.prepare("INSERT INTO orders VALUES (?, ?, ?)");
for (let id = 0; id < 100000; id++) insert.run([id, `customer ${(id * 7919) % 5003}`, (id % 997) / 4]);
database.run("COMMIT; CREATE INDEX by_customer ON orders (customer)");
for (const query of [
  "SELECT customer, sum(amount) FROM orders GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 50",
  "SELECT count(*) FROM orders a JOIN orders b USING (customer) WHERE a.amount > b.amount AND a.id < 40000",
  "SELECT max(total) FROM (SELECT sum(amount) OVER (ORDER BY id ROWS 20 PRECEDING) AS total FROM orders)",
]) {
  show(JSON.stringify(database.exec(query)));
}
