// QuickJS's shell has `print` and `console.log`, and reads files through its `std` module.
globalThis.read = (path) => std.loadFile(path);
