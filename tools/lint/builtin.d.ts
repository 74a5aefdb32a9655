// What a built-in module of the node layer is given, beyond `require` and `module`, and the web globals that it uses.

/** The object that the Rust side makes under this name. */
declare function binding(name: string): any;

declare var AbortController: any;
declare var Blob: any;
declare var MessageChannel: any;
declare var MessagePort: any;
declare var TextDecoder: any;
declare var TextEncoder: any;
declare var URL: any;
declare var crypto: any;
type AbortController = any;
type AbortSignal = any;

// These modules define their exports by name at run time, which the checker cannot follow.
declare module "process";
declare module "stream";
