// Sends events to a state machine.
import { assign, createActor, createMachine } from "xstate";

const machine = createMachine({
  context: { paid: 0 },
  initial: "open",
  states: {
    open: {
      on: { pay: { target: "paid", actions: assign({ paid: ({ context, event }) => context.paid + event.amount }) } },
    },
    paid: {
      initial: "packing",
      on: { refund: "open" },
      states: { packing: { on: { ship: { target: "sent", guard: ({ context }) => context.paid % 3 > 0 } } }, sent: {} },
    },
  },
});
measure(() => {
  const actor = createActor(machine).start();
  for (let n = 0; n < 3000; n++) actor.send({ type: ["pay", "ship", "refund"][n % 3], amount: n });
  return actor.getSnapshot().context.paid;
});
