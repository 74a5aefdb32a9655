import { log } from "./fixtures/slow.mjs";

assertEquals(["started", "finished"], log);
assertSame(log, (await import("./fixtures/slow.mjs")).log);
assertSame(log, (await eval("import('./fixtures/slow.mjs')")).log);
assertTrue(import.meta.url.endsWith("top-level-await.mjs"));
