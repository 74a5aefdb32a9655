// Prints the outcome of a test that uses the web platform's harness.
/* global setup, add_completion_callback */

setup({ explicit_done: true, explicit_timeout: true });
add_completion_callback((tests, harness) => {
  const failed = tests.filter((test) => test.status !== 0);
  for (const test of failed) console.log(`${test.name}: ${test.message}`);
  if (harness.status !== 0) console.log(`harness: ${harness.message}`);
  else if (failed.length === 0) console.log("all passed");
});
