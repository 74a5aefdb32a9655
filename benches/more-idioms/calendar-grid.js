// The days of months, by mutating one date.
function run(n) {
  let s = 0;
  for (let i = 0; i < n; i++) {
    const day = new Date(2020, i % 48, 1);
    day.setDate(1 - day.getDay());
    for (let cell = 0; cell < 42; cell++) {
      s += day.getDate() + (day.getMonth() === i % 12);
      day.setDate(day.getDate() + 1);
    }
  }
  return s;
}
console.log(run(12000));
