/**
 * What every controller is built from. A controller asks the `Runtime` for caches and status
 * writers, turns their changes into keys on a `WorkQueue`, and decides each key in a pure function.
 * Pure code imports `conditions.ts` directly.
 */
export { Cache } from "./cache.ts";
export type { Recorder } from "./events.ts";
export { operate, type OperatorOptions } from "./operator.ts";
export { onOwnedChange, Owned } from "./owned.ts";
export { WorkQueue } from "./queue.ts";
export { type Controller, type Env, Runtime } from "./runtime.ts";
export { StatusWriter } from "./status.ts";
export type { Index } from "./store.ts";
