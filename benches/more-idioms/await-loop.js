// An async function that awaits others in turn.
async function run(n) {
  let s = 0;
  const load = async (k) => ({ id: k & 15 });
  const check = async (r) => {
    await null;
    return r.id;
  };
  for (let i = 0; i < n; i++) {
    s += await check(await load(i));
    s &= 0xfffffff;
  }
  return s;
}
run(820000).then((s) => console.log(s));
