// Methods that are wrapped to count and to check their calls.
function run(n) {
  let s = 0;
  class Shop {
    price(count) {
      return count * 3;
    }
    tax(sum, rate) {
      return sum * rate;
    }
    name() {
      return 4;
    }
  }
  for (const wrap of [
    (f) =>
      function (...args) {
        s++;
        return Reflect.apply(f, this, args);
      },
    (f) =>
      function () {
        if (arguments.length > 3) throw new Error("too many");
        return f.apply(this, arguments);
      },
  ])
    for (const name of ["price", "tax", "name"]) Shop.prototype[name] = wrap(Shop.prototype[name]);
  const shop = new Shop();
  for (let i = 0; i < n; i++) {
    s += shop.tax(shop.price(i & 7), shop.name()) & 3;
  }
  return s;
}
console.log(run(2000000));
