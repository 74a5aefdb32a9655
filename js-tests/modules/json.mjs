import data from "./fixtures/data.json" with { type: "json" };

assertEquals({ name: "minijs", tiers: [1, 2] }, data);
assertSame(data, (await import("./fixtures/data.json", { with: { type: "json" } })).default);
assertInstanceof(await import("./fixtures/data.json").catch(error => error), TypeError);
