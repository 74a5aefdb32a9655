// Updates a store of entities, and reads it through memoized selectors.
import { configureStore, createEntityAdapter, createSelector, createSlice } from "@reduxjs/toolkit";
import { orders } from "../data/index.mjs";

const records = orders(200);
const adapter = createEntityAdapter();
const reducers = { add: adapter.addOne, update: adapter.updateOne };
const { reducer, actions } = createSlice({ name: "orders", initialState: adapter.getInitialState(), reducers });
const open = createSelector(adapter.getSelectors().selectAll, (all) => all.filter(({ status }) => status === "open"));
measure(() => {
  const store = configureStore({ reducer });
  const counts = [];
  store.subscribe(() => counts.push(open(store.getState()).length));
  for (const record of records) store.dispatch(actions.add(record));
  for (const { id } of records) store.dispatch(actions.update({ id, changes: { status: "paid" } }));
  return counts;
});
