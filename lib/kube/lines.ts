/** etcd stores at most 1.5 MiB an object; JSON escaping can make that several times longer. */
const LONGEST_LINE = 16 * 2 ** 20;

/** Splits a byte stream into its non-empty lines. A last line without its end was cut off. */
export async function* lines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = "";
  for await (const chunk of chunks) {
    const parts = decoder.decode(chunk, { stream: true }).split("\n");
    parts[0] = partial + parts[0];
    partial = parts.pop() ?? "";
    for (const line of parts) if (line.trim() !== "") yield line;
    if (partial.length > LONGEST_LINE) throw new Error("a watch event is longer than 16 MiB");
  }
}
