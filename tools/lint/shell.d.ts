// What the checked scripts use of the shell's globals and of V8's extensions.

declare function print(...values: unknown[]): void;
declare function setTimeout(callback: () => void, delay?: number): unknown;
declare function quit(status?: number): never;
declare function read(path: string): string;
declare function writeFile(path: string, text: string): void;
declare const d8: { file: { exists(path: string): boolean } };
declare const performance: { now(): number };
declare const console: { log(...values: unknown[]): void };
declare var testRunner: { waitUntilDone(error?: Error): void; notifyDone(error?: Error): void } | undefined;

interface ErrorConstructor {
  captureStackTrace(target: object, above?: Function): void;
}
