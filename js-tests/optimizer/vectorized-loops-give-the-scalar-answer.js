// Flags: --allow-natives-syntax

/** Runs a loop on fresh data in the interpreter and then optimized, and compares its result and all its arrays. */
function check(loop, ...lengths) {
  const attempt = (length) => {
    const bytes = Uint8ClampedArray.from({ length }, (_, i) => i * 37 & 255);
    const words = Int32Array.from({ length }, (_, i) => Math.imul(i, 0x9e3779b1) >> 4);
    const floats = Float64Array.from({ length }, (_, i) => [NaN, -0, 0.5, 2.5, 300, -Infinity, i][i % 7]);
    return [loop(bytes, words, floats), [...bytes], [...words], [...floats]];
  };
  %PrepareFunctionForOptimization(loop);
  const expected = lengths.map(attempt);
  %OptimizeFunctionOnNextCall(loop);
  assertEquals(expected, lengths.map(attempt), String(loop));
}

// Rounding to even, NaN and saturation.
check((bytes, words, floats) => {
  for (let i = 0; i < bytes.length; i++) bytes[i] = floats[i];
}, 67, 0, 31, 33);

// The sign of zero.
check((bytes, words, floats) => {
  for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i], -0) * -1;
}, 67, 40);

// A sum that leaves the range of an int32.
check((bytes, words) => {
  let sum = 0;
  for (let i = 0; i < words.length; i++) sum += Math.abs(words[i]);
  return sum;
}, 9, 101);

// Each iteration reads what the one before wrote, through another view.
check((bytes, words) => {
  const ahead = words.subarray(1);
  for (let i = 0; i < ahead.length; i++) ahead[i] = words[i] + 1;
}, 67);

// The loop runs off the end of one array.
check((bytes, words) => {
  const short = bytes.subarray(0, 45);
  for (let i = 0; i < words.length; i++) words[i] = short[i] + 1;
}, 40, 90);
