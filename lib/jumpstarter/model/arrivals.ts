/** With so many waiting, others may be stuck further back, where no stream shows them yet. */
const CROWD = 100;

/** The exporters whose new stream is not stored yet. Times are monotonic. */
export class Arrivals {
  readonly #waiting = new Set<string>();
  #crowdedAt = -Infinity;

  add(name: string): void {
    this.#waiting.add(name);
  }

  delete(name: string, now: number): void {
    if (this.#waiting.size >= CROWD) this.#crowdedAt = now;
    this.#waiting.delete(name);
  }

  /** The last time at which an exporter's absence may have been this replica's own slowness. */
  excusedUntil(name: string, now: number): number {
    return this.#waiting.has(name) || this.#waiting.size >= CROWD ? now : this.#crowdedAt;
  }
}
