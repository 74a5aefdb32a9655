// Runs named tests one after another. The status is 0 only if all of them ran to their end.

module.exports = async function suite(tests) {
  let running;
  process.on("exit", () => {
    if (running === undefined) return;
    console.error(`did not pass: ${running}`);
    process.exitCode = 1;
  });
  for (const [name, test] of Object.entries(tests)) {
    running = name;
    await test();
  }
  running = undefined;
};
