// Flags: --allow-natives-syntax
// Entering at any level, at any turn, leaves the loops around it to run as they would have.

const body = (level, turn) => `
  let log = 0;
  outer: for (let i = 0; i < 3; i++) {
    if (${level} === 0 && i === ${turn}) %OptimizeOsr();
    for (let j = 0; j < 4; j++) {
      if (${level} === 1 && j === ${turn}) %OptimizeOsr();
      try {
        for (let k = 0; k < 4; k++) {
          if (${level} === 2 && k === ${turn}) %OptimizeOsr();
          look();
          if (j === 3) continue outer;
          if (k === 3 && j === 1) throw k;
          log = (log * 31 + i * 16 + j * 4 + k) % 1000003;
        }
      } catch (thrown) {
        log += thrown;
      } finally {
        log++;
      }
    }
  }
  return log;`;

const expected = new Function("look", body(-1, 0))(() => {});
for (let level = 0; level < 3; level++) {
  for (let turn = 0; turn < 3; turn++) {
    const loops = new Function("look", body(level, turn));
    let status = 0;
    const look = () => { status |= %GetOptimizationStatus(loops); };
    %NeverOptimizeFunction(look);
    assertEquals(expected, loops(look), `level ${level}, turn ${turn}`);
    expectOptimizedFrame(status, `level ${level}, turn ${turn}`);
  }
}
