import { log } from "./parts/slow.mjs";

assertEquals(["started", "finished"], log);
assertSame(log, (await import("./parts/slow.mjs")).log);
assertSame(log, (await eval("import('./parts/slow.mjs')")).log);
assertTrue(import.meta.url.endsWith("top-level-await.mjs"));
