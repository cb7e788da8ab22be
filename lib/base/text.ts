const encoder = new TextEncoder();

/** Cuts text to so many UTF-8 bytes, between characters, and adds the mark if it was cut. */
export function cutBytes(text: string, limit: number, mark = ""): string {
  if (text.length * 3 <= limit) return text;
  const { read } = encoder.encodeInto(text, new Uint8Array(limit));
  return read === text.length ? text : text.slice(0, read) + mark;
}

/** Replaces control and direction characters, so that users' text cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ");
}
