// Splitting, filtering and joining a path.
function run(n) {
  let s = 0;
  const path = "/usr/local/./lib/../share//doc/index.html";
  for (let i = 0; i < n; i++) {
    const kept = [];
    for (const part of path.split("/").filter(Boolean)) {
      if (part === "..") kept.pop();
      else if (part !== ".") kept.push(part);
    }
    s += kept.join("/").length;
    s &= 0xfffffff;
  }
  return s;
}
console.log(run(200000));
