/** Time as a dependency, so that tests can skew it. All values are milliseconds. */
export interface Clock {
  /** Wall time since the epoch. It may jump. */
  now(): number;
  /** Time since an arbitrary start. It never jumps. */
  monotonic(): number;
  /** Calls back once, unless disposed first. An infinite delay never fires. */
  after(delay: number, callback: () => void): Disposable;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A longer `setTimeout` fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after(delay, callback) {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const arm = (left: number): void => {
      timer = left > LONGEST_TIMER
        ? setTimeout(() => arm(left - LONGEST_TIMER), LONGEST_TIMER)
        : setTimeout(callback, Math.max(0, Math.ceil(left)));
    };
    if (delay !== Infinity) arm(delay);
    return { [Symbol.dispose]: () => clearTimeout(timer) };
  },
};
