// Variants as arrays with a tag first, and lists of them.
function run(n) {
  let s = 0;
  const length = (list) => {
    let count = 0;
    while (list !== 0) {
      count += list[1][0] === 1 ? list[1][1].length : list[1][1] > 2;
      list = list[2];
    }
    return count;
  };
  for (let i = 0; i < n; i++) {
    let list = 0;
    for (let k = 0; k < 12; k++) list = [0, k % 3 ? [0, k / 2] : [1, "name"], list];
    s += length(list);
  }
  return s;
}
console.log(run(300000));
