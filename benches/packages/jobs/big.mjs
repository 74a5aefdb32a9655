// Computes compound interest in decimal arithmetic.
import Big from "big.js";

measure(() =>
  Array.from({ length: 60 }, (_, n) => {
    let balance = new Big(1000 + n);
    for (let month = 0; month < 60; month++) balance = balance.plus(balance.times("0.0437").div(12)).round(12);
    return balance.sqrt().toFixed(8);
  }),
);
