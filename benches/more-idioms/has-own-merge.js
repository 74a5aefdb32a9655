// Options merged one key at a time.
function run(n) {
  let s = 0;
  const defaults = { width: 80, tabs: false, quote: "double", semi: true, indent: 2 };
  const given = [{ width: 100 }, { tabs: true, indent: 4 }, { quote: "single", extra: 1 }];
  const merge = (to, from) => {
    for (const k in from) if (Object.prototype.hasOwnProperty.call(from, k)) to[k] = from[k];
    return to;
  };
  for (let i = 0; i < n; i++) {
    s += merge(merge({}, defaults), given[i % 3]).width;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1200000));
