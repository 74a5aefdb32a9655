export const log = ["started"];
await null;
log.push("finished");
