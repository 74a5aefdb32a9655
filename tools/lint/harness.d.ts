// What `wasm_suite/report.js` uses of the web platform's test harness.

interface HarnessOutcome {
  name: string;
  status: number;
  message: string;
}

declare function setup(options: object): void;
declare function add_completion_callback(callback: (tests: HarnessOutcome[], harness: HarnessOutcome) => void): void;
