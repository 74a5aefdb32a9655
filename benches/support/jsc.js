// JavaScriptCore's shell has `print` and `read`, but no console that writes anything.
globalThis.console = { log: print };
