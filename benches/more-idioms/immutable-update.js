// Copies of arrays with one change.
function run(n) {
  let s = 0;
  let list = Array.from({ length: 16 }, (_, id) => ({ id, done: false }));
  for (let i = 0; i < n; i++) {
    list = list.with(i & 15, { ...list[i & 15], done: !(i & 16) });
    list = [...list.slice(1), list[0]];
    s += list[0].id;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(1000000));
