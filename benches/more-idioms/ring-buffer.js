// A queue in a fixed array, with objects passing through it.
function run(n) {
  let s = 0;
  const slots = new Array(1024);
  let head = 0,
    tail = 0;
  const put = (item) => {
    slots[tail] = item;
    tail = (tail + 1) % slots.length;
  };
  const take = () => {
    const item = slots[head];
    slots[head] = undefined;
    head = (head + 1) % slots.length;
    return item;
  };
  for (let i = 0; i < n; i++) {
    put({ id: i, text: "job" });
    if (i > 500) s += take().id & 3;
  }
  return s;
}
console.log(run(6000000));
