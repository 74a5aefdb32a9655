// Makes many small updates to a frozen state.
import { produce } from "immer";
import { orders } from "../data/index.mjs";

const initial = { orders: orders(200), log: [] };
measure(() => {
  let state = initial;
  for (let i = 0; i < 600; i++) {
    state = produce(state, (draft) => {
      const order = draft.orders[(i * 7) % 200];
      order.lines[0].quantity++;
      order.status = "paid";
      if (i % 10 === 0) draft.log.push({ i, id: order.id });
    });
  }
  return state;
});
