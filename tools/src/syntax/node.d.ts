// The little of node that oracle.cjs uses.

declare const process: { stdin: unknown; stdout: { write(text: string): void } };

declare module "node:readline" {
  export function createInterface(options: { input: unknown }): { on(event: "line", listener: (line: string) => void): void };
}

declare module "node:vm" {
  export class Script {
    constructor(text: string);
  }
  export class SourceTextModule {
    constructor(text: string);
  }
}
