// A priority queue of objects.
function run(n) {
  let s = 0;
  const heap = [];
  function push(x) {
    let k = heap.push(x) - 1;
    while (k > 0 && heap[(k - 1) >> 1].cost > x.cost) {
      heap[k] = heap[(k - 1) >> 1];
      k = (k - 1) >> 1;
    }
    heap[k] = x;
  }
  function pop() {
    const top = heap[0],
      x = heap.pop();
    let k = 0;
    for (let c; (c = 2 * k + 1) < heap.length; k = c) {
      if (heap[c + 1]?.cost < heap[c].cost) c++;
      if (heap[c].cost >= x.cost) break;
      heap[k] = heap[c];
    }
    if (heap.length) heap[k] = x;
    return top;
  }
  for (let i = 0; i < n; i++) {
    push({ cost: (i * 0.618) % 1, id: i & 7 });
    if (heap.length > 500) s += pop().id;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(900000));
