// A match with named groups.
function run(n) {
  let s = 0;
  const pattern = /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)$/;
  for (let i = 0; i < n; i++) {
    const { year, day } = pattern.exec("2024-03-17").groups;
    s += Number(year) + Number(day);
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(340000));
