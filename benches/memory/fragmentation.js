// Arrays of 24 sizes in turn, of which one in a hundred is kept. The pages between those should go back to the system.
const keep = [];
for (let p = 1; p <= 24; p++) {
  const a = [],
    n = (1e8 / (p * 32 + 48)) | 0;
  for (let i = 0; i < n; i++) a.push(new Array(p * 4).fill(0));
  for (let i = 0; i < n; i += 100) keep.push(a[i]);
}
console.log(keep.length);
