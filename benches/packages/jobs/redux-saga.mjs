// Handles actions with generators and promises.
import { runSaga, stdChannel } from "redux-saga";
import { all, call, put, select } from "redux-saga/effects";
import { orders } from "../data/index.mjs";

const records = orders(1500);
const fetchOrder = async (id) => records[id];
function* settle(id) {
  const order = yield call(fetchOrder, id);
  const rate = yield select((state) => state.rate);
  for (const line of order.lines) yield put({ type: "charged", amount: line.quantity * rate });
}
function* settleAll() {
  for (let id = 0; id < 1500; id += 3) yield all([call(settle, id), call(settle, id + 1), call(settle, id + 2)]);
}
measure(async () => {
  const actions = [];
  const store = { channel: stdChannel(), dispatch: (action) => actions.push(action), getState: () => ({ rate: 3 }) };
  await runSaga(store, settleAll).toPromise();
  return actions;
});
