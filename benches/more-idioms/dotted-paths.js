// Reads and writes nested properties by a dotted path.
function run(n) {
  let s = 0;
  const paths = ["user.name.first", "user.tags.0", "cart.items.2.price", "theme"];
  const state = {};
  const get = (object, path) => path.split(".").reduce((value, key) => value?.[key], object);
  const set = (object, path, value) => {
    const keys = path.split(".");
    const last = keys.pop();
    for (const key of keys) object = object[key] ??= {};
    object[last] = value;
  };
  for (let i = 0; i < n; i++) {
    set(state, paths[i & 3], i & 7);
    s += get(state, paths[(i + 1) & 3]) ?? 0;
  }
  return s;
}
console.log(run(500000));
