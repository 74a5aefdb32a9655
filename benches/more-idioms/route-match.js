// Tries a list of patterns on paths.
function run(n) {
  let s = 0;
  const routes = ["/", "/users", "/users/:id", "/users/:id/posts/:post", "/files/:name"].map((route) => ({
    names: route.match(/(?<=:)\w+/g) ?? [],
    pattern: new RegExp(`^${route.replace(/:\w+/g, "([^/]+)")}/?$`, "i"),
  }));
  for (let i = 0; i < n; i++) {
    const path = i % 2 ? `/users/${i}/posts/7` : "/files/a%20b";
    for (const { names, pattern } of routes) {
      const match = pattern.exec(path);
      if (!match) continue;
      const parameters = {};
      names.forEach((name, index) => (parameters[name] = decodeURIComponent(match[index + 1])));
      s += Object.keys(parameters).length;
      break;
    }
  }
  return s;
}
console.log(run(400000));
