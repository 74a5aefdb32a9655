// A proxy that records the path of each access.
function run(n) {
  let s = 0;
  const recorder = (path) =>
    new Proxy(() => {}, {
      get: (_, key) => recorder([...path, key]),
      apply: (_target, _this, args) => path.length + args.length,
    });
  for (let i = 0; i < n; i++) {
    s += recorder([]).users.byId.posts(i);
  }
  return s;
}
console.log(run(400000));
