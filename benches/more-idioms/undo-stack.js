// Keeps snapshots of a state, and drops the oldest.
function run(n) {
  let s = 0;
  let state = { title: "", cursor: { line: 0, column: 0 }, lines: Array(20).fill("text") };
  const history = [];
  for (let i = 0; i < n; i++) {
    history.push(state);
    if (history.length > 100) history.splice(0, 10);
    state =
      i % 9 === 8
        ? history.pop()
        : { ...state, cursor: { ...state.cursor, column: i }, lines: state.lines.with(i % 20, "new") };
    s += state.cursor.column & 1;
  }
  return s;
}
console.log(run(500000));
