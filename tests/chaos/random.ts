import { createHash } from "node:crypto";

/** Choices that follow from a name alone. */
export class Random {
  #drawn = 0;

  constructor(readonly name: string) {}

  /** A whole number, from `least` to `most` inclusive. */
  between(least: number, most: number): number {
    const digest = createHash("sha256").update(`${this.name} ${this.#drawn++}`).digest();
    return least + digest.readUInt32BE() % (most - least + 1);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)] as T;
  }
}
