// Splitting and decoding a query.
function run(n) {
  let s = 0;
  const query = "name=Ada%20L&page=12&sort=date&tags=a%2Cb";
  for (let i = 0; i < n; i++) {
    const found = {};
    for (const part of query.split("&")) {
      const [key, value] = part.split("=");
      found[key] = decodeURIComponent(value);
    }
    s += +found.page;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(99000));
