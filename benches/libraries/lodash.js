// Builds a sales report from generated orders: grouping, sorting, cloning, comparing, merging and templates.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const regions = ["north east", "north west", "south coast", "inner city", "far islands"];
const renderLine = _.template("<%= region %>: <%= orders %> orders, <%= revenue %> in all, best <%- best.join(' & ') %>");

const makeOrder = (id) => ({
  id,
  customer: { name: `customer ${random(800)}`, address: { region: regions[random(regions.length)] } },
  items: _.times(1 + random(5), () => ({ product: `product-${random(300)}`, count: 1 + random(9), price: random(5000) })),
});

function summarize(orders, region) {
  const items = _.flatMap(orders, "items");
  const best = _(items)
    .groupBy("product")
    .map((sold, product) => ({ product, count: _.sumBy(sold, "count") }))
    .orderBy(["count", "product"], ["desc", "asc"])
    .take(3)
    .map(({ product }) => _.camelCase(product))
    .value();
  const revenue = _.sumBy(items, (item) => item.count * item.price);
  return { region: _.startCase(region), orders: orders.length, revenue, best };
}

for (let month = 0; month < 8; month++) {
  const orders = _.times(4000, makeOrder);
  const revised = _.cloneDeep(orders);
  for (const [first] of _.chunk(revised, 7)) _.set(first, "items[0].count", random(10));
  const changed = _.filter(revised, (order, index) => !_.isEqual(order, orders[index]));
  const accounts = _.reduce(changed, (all, { customer }) => _.merge(all, { [customer.name]: customer }), {});
  console.log(changed.length, _.size(accounts), _.uniqBy(orders, "customer.name").length);

  const summaries = _.map(_.groupBy(revised, "customer.address.region"), summarize);
  console.log(_.sortBy(summaries, "revenue").map(renderLine).join("\n"));
}
