// About 3 GB of small objects, all of them alive.
const a = [];
for (let i = 0; i < 2e7; i++) a.push({ i, s: "n" + i, v: [i, 1] });
console.log(a.length);
