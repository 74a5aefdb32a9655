import data from "./parts/data.json" with { type: "json" };

assertEquals({ name: "minijs", tiers: [1, 2] }, data);
assertSame(data, (await import("./parts/data.json", { with: { type: "json" } })).default);
assertInstanceof(await import("./parts/data.json").catch(error => error), TypeError);
