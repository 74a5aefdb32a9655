// Parses header lines into an object with no prototype.
function run(n) {
  let s = 0;
  const text =
    "Host: example.test\r\nContent-Type: text/html; charset=utf-8\r\nAccept: */*\r\nX-Request-Id: 42\r\nCookie: a=1; b=2";
  for (let i = 0; i < n; i++) {
    const headers = Object.create(null);
    for (const line of text.split("\r\n")) {
      const colon = line.indexOf(":");
      headers[line.slice(0, colon).toLowerCase()] = line.slice(colon + 1).trim();
    }
    s += headers["content-type"].length + ("cookie" in headers);
  }
  return s;
}
console.log(run(120000));
