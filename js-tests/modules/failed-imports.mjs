const failure = promise => promise.then(assertUnreachable, error => error.message);

assertMatches(/absent\.mjs.*failed-imports\.mjs:3:/, await failure(import("./fixtures/absent.mjs")));
assertMatches(/'lodash'.*failed-imports\.mjs:4:/, await failure(import("lodash")));
assertMatches(/export named 'absent'.*wrong-name\.txt:1:/, await failure(import("./fixtures/wrong-name.txt")));
