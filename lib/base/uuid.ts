let last = { time: 0, count: 0 };

/** A version 7 UUID. Those from one process sort in the order they were made (RFC 9562, method 1). */
export function uuidV7(now: number): string {
  const next = now > last.time
    ? { time: Math.floor(now), count: 0 }
    : { ...last, count: last.count + 1 };
  last = next.count > 0xfff ? { time: next.time + 1, count: 0 } : next;
  const time = last.time.toString(16).padStart(12, "0");
  const count = last.count.toString(16).padStart(3, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${count}-${crypto.randomUUID().slice(19)}`;
}
