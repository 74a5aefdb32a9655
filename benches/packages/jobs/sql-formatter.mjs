// Formats queries.
import { format } from "sql-formatter";

const query = (n) =>
  `select o.id, sum(l.price * l.quantity) as total, case when c.vip then 'yes' else 'no' end from orders o join lines l on l.order_id = o.id left join customers c using (id) where o.id in (${n}, ${n + 1}) and o.note like '%ka%' group by o.id having count(*) > ${n} order by total desc;`;
const script = Array.from({ length: 30 }, (_, n) => query(n)).join("\n");
measure(() => format(script, { language: "postgresql" }));
