// Elements that are far apart are listed and searched in order, however they came and went.
const far = [];
for (const index of [9e8, 5, 4e9, 7e7]) far[index] = index;
far[7e7]++;
assertEquals(["5", "70000000", "900000000", "4000000000"], Object.keys(far));
far[8e7] = 1;
delete far[9e8];
assertEquals(["5", "70000000", "80000000", "4000000000"], Object.keys(far));
assertEquals(7e7, far.indexOf(7e7 + 1));
Object.defineProperty(far, 8e7, { writable: false, configurable: false });
far[8e7] = 2;
far.length = 0;
assertEquals([8e7 + 1, 1, false], [far.length, far[8e7], 4e9 in far]);
