// A doubly linked list that moves nodes to its front.
function run(n) {
  let s = 0;
  const head = { key: -1, prev: null, next: null };
  head.prev = head.next = head;
  const link = (e) => {
    e.prev = head;
    e.next = head.next;
    head.next.prev = e;
    head.next = e;
    return e;
  };
  const nodes = Array.from({ length: 256 }, (_, key) => link({ key, prev: null, next: null }));
  for (let i = 0; i < n; i++) {
    const node = nodes[(i * 31) & 255];
    node.prev.next = node.next;
    node.next.prev = node.prev;
    link(node);
    s += head.prev.key;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(9300000));
