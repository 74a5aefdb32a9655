// A store of immutable state, updated by reducers: destructuring, spread, rest and optional chaining.
const todos = (state = [], { type, ...payload }) => {
  switch (type) {
    case "add":
      return [...state.slice(-24), { done: false, tags: [], ...payload }];
    case "toggle":
      return state.map((todo) => (todo.id === payload.id ? { ...todo, done: !todo.done } : todo));
    case "tag":
      return state.map(({ tags, ...todo }) => ({ ...todo, tags: todo.id === payload.id ? [...tags, payload.tag] : tags }));
    case "clear":
      return state.filter(({ done }) => !done);
    default:
      return state;
  }
};

const counts = (state = {}, { type }) => ({ ...state, [type]: (state[type] ?? 0) + 1 });

const settings = (state = { view: { order: "id", limit: 10 } }, { type, view }) =>
  type === "view" ? { ...state, view: { ...state.view, ...view } } : state;

const combine = (reducers) => (state, action) =>
  Object.fromEntries(Object.entries(reducers).map(([key, reduce]) => [key, reduce(state?.[key], action)]));

const compose = (...functions) => functions.reduce((f, g) => (...args) => f(g(...args)));

function createStore(reducer, ...middleware) {
  let state;
  const listeners = [];
  const commit = (action) => {
    state = reducer(state, action);
    listeners.forEach((listener) => listener(state));
  };
  return { dispatch: compose(...middleware)(commit), subscribe: (listener) => listeners.push(listener) };
}

let clock = 0;
const stamp = (next) => (action) => next({ ...action, at: clock++ });
const batch = (next) => (action) => (Array.isArray(action) ? action.forEach((one) => next(one)) : next(action));
const { dispatch, subscribe } = createStore(combine({ todos, counts, settings }), batch, stamp);

let checksum = 0;
let latest;
subscribe((state) => {
  const { todos: [first, ...others], settings: { view: { limit } } } = (latest = state);
  const most = Math.max(0, ...others.slice(0, limit).map(({ tags }) => tags.length));
  checksum = (checksum * 31 + (first?.id ?? 0) + most) | 0;
});

for (let id = 0; id < 50000; id++) {
  dispatch([{ type: "add", id, title: `task ${id}` }, { type: "toggle", id: id - (id % 7) }]);
  if (id % 3 === 0) dispatch({ type: "tag", id: id - 20, tag: "later" });
  if (id % 50 === 0) dispatch([{ type: "clear" }, { type: "view", view: { limit: 5 + (id % 11) } }]);
}
console.log(checksum, JSON.stringify(latest.counts));
