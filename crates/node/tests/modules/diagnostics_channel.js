const assert = require("node:assert/strict");
const diagnostics = require("node:diagnostics_channel");

require("../support/suite.js")({
  "a subscriber hears messages until it leaves"() {
    const heard = [];
    const subscriber = (message, name) => heard.push([message, name]);
    const channel = diagnostics.channel("news");
    diagnostics.subscribe("news", subscriber);
    channel.publish(1);
    assert.deepEqual(
      [channel.hasSubscribers, channel.unsubscribe(subscriber), diagnostics.hasSubscribers("news")],
      [true, true, false],
    );
    channel.publish(2);
    assert.deepEqual(heard, [[1, "news"]]);
  },

  async "a traced promise reports each stage"() {
    const stages = [];
    const tracing = diagnostics.tracingChannel("work");
    for (const stage of ["start", "end", "asyncStart", "asyncEnd", "error"])
      tracing[stage].subscribe(() => stages.push(stage));
    const context = {};
    await assert.rejects(
      tracing.tracePromise(() => Promise.reject(new Error("no")), context),
      /no/,
    );
    assert.deepEqual([stages, context.error.message], [["start", "end", "error", "asyncStart", "asyncEnd"], "no"]);
  },
});
