// An immutable store in the style of front-end code: destructuring, rest, spread and array methods.
const handlers = {
  add: ({ todos, nextId, ...rest }, { text, tags = [] }) => ({
    ...rest,
    nextId: nextId + 1,
    todos: [...todos.slice(-39), { id: nextId, text, tags, done: false }],
  }),
  toggle: (state, { id }) => ({
    ...state,
    todos: state.todos.map((todo) => (todo.id % 8 === id % 8 ? { ...todo, done: !todo.done } : todo)),
  }),
  count: (state) => {
    const tags = state.todos.filter(({ done }) => !done).flatMap(({ tags }) => tags);
    const counts = tags.reduce((all, tag) => ({ ...all, [tag]: (all[tag] ?? 0) + 1 }), {});
    return { ...state, open: state.open + Math.max(0, ...Object.values(counts)) };
  },
};

const reduce = (state, { type, ...payload }) => handlers[type]?.(state, payload) ?? state;

const labels = ["home", "work", "urgent", "later"];
let state = { todos: [], nextId: 0, open: 0 };
for (let i = 0; i < 40000; i++) {
  const add = { type: "add", text: `task ${i}`, tags: labels.slice(i % 4, (i % 4) + 2) };
  state = [add, { type: "toggle", id: i * 3 }, { type: "count" }, { type: "unknown" }].reduce(reduce, state);
}
console.log(state.nextId, state.open);
