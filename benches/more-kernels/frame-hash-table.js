// One probing loop, run on a few tables: the table, its size and the hash function are constant in each activation.
function countDistinct(table, hash, limit, count) {
  const size = table.length;
  let distinct = 0;
  for (let i = 0; i < count; i++) {
    const key = 1 + ((Math.imul(i, 40503) >>> 4) % limit);
    let at = hash(key) % size;
    while (table[at] !== 0 && table[at] !== key) at = (at + 1) % size;
    if (table[at] === 0) distinct++;
    table[at] = key;
  }
  return distinct;
}

const runs = [
  [new Int32Array(4099), (key) => key * 7, 1500],
  [new Uint16Array(8209), (key) => key ^ (key >> 3), 3000],
  [new Uint32Array(2053), (key) => key + (key << 2), 700],
  [new Float64Array(1031), (key) => key * 3 + 1, 400],
  [new Int16Array(521), (key) => key, 200],
];
for (const [table, hash, limit] of runs) console.log(countDistinct(table, hash, limit, 4e6));
