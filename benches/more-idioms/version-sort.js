// Sorts version numbers by their parts.
function run(n) {
  let s = 0;
  const versions = Array.from({ length: 30 }, (_, k) => `${k % 3}.${(k * 7) % 12}.${(k * 5) % 9}`);
  const compare = (a, b) => {
    const [left, right] = [a, b].map((version) => version.split(".").map((part) => +part));
    return left[0] - right[0] || left[1] - right[1] || left[2] - right[2];
  };
  for (let i = 0; i < n; i++) {
    s += versions.slice().sort(compare)[i % 30].length;
  }
  return s;
}
console.log(run(3000));
