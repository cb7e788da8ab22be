import { SECOND, systemClock } from "../base/clock.ts";
import { Fault, ProtocolError } from "./protocol.ts";

/** Counts the frames that ask for nothing, such as pings, resets and settings. */
export class FloodGuard {
  #count = 0;
  #since = 0;
  #progress = 0;

  constructor(readonly perSecond: number) {}

  /** `progress` rises with each request and all data, beside which such frames are ordinary. */
  count(progress: number): void {
    const now = systemClock.monotonic();
    if (progress !== this.#progress || now - this.#since > SECOND) {
      [this.#count, this.#since, this.#progress] = [0, now, progress];
    }
    if (++this.#count <= this.perSecond) return;
    throw new ProtocolError(Fault.ENHANCE_YOUR_CALM, "too many frames that ask for nothing");
  }
}
