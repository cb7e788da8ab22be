/** One coordinator's Bolt port, on loopback. */
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { messageOf } from "../../../lib/base/errors.ts";
import { dechunk, decode, encode, type Message } from "./packstream.ts";

/** A statement that was accepted at RUN. It takes effect, or throws a refusal, when pulled. */
export interface Prepared {
  readonly fields: readonly string[];
  pull(): unknown[][];
}

/**
 * `closed` hangs up at once, `frozen` never answers the handshake, `silent` never answers a
 * statement, `garbage` answers one with what is not PackStream, and `flood` with endless rows.
 */
export type Behavior = "normal" | "closed" | "frozen" | "silent" | "garbage" | "flood";

const [HELLO, GOODBYE, RESET, RUN, PULL, LOGON] = [0x01, 0x02, 0x0f, 0x10, 0x3f, 0x6a];
const [SUCCESS, RECORD, IGNORED, FAILURE] = [0x70, 0x71, 0x7e, 0x7f];
const HANDSHAKE_BYTES = 20;
const WELCOME = {
  connection_id: "bolt-1",
  server: "Neo4j/v5.11.0 compatible graph database server - Memgraph",
};

export class Listener implements Disposable {
  behavior: Behavior = "normal";
  readonly sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (socket) => this.#serve(socket));

  constructor(readonly prepare: (statement: string) => Prepared) {}

  async listen(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  get address(): string {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  [Symbol.dispose](): void {
    this.#server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  #serve(socket: Socket): void {
    if (this.behavior === "closed") return void socket.destroy();
    this.sockets.add(socket);
    socket.on("error", () => {}).on("close", () => this.sockets.delete(socket));
    const answer = this.#session(socket);
    let input: Buffer = Buffer.alloc(0);
    let greeted = false;
    socket.on("data", (more: Buffer) => {
      if (this.behavior === "frozen") return;
      input = Buffer.concat([input, more]);
      if (!greeted) {
        if (input.length < HANDSHAKE_BYTES) return;
        if (!offersBolt52(input)) return void socket.destroy();
        socket.write(Buffer.from([0, 0, 2, 5]));
        input = input.subarray(HANDSHAKE_BYTES);
        greeted = true;
      }
      for (let next; (next = dechunk(input)); input = next.rest) {
        if (next.body.length > 0) socket.write(Buffer.concat(answer(decode(next.body))));
      }
    });
  }

  #session(socket: Socket): (message: Message) => Buffer[] {
    let prepared: Prepared | undefined;
    let failed = false;
    const respond = ({ tag, fields: [first] }: Message): Buffer[] => {
      if (tag === GOODBYE) return [];
      if (tag === RESET) failed = false;
      if (failed) return [encode(IGNORED)];
      if (tag === HELLO) return [encode(SUCCESS, WELCOME)];
      if (tag === LOGON || tag === RESET) return [encode(SUCCESS, {})];
      if (this.behavior === "silent") return [];
      if (this.behavior === "garbage") return [Buffer.from([0, 3, 0xb1, 0x70, 0xe7, 0, 0])];
      if (tag === RUN) {
        prepared = this.prepare(String(first));
        return [encode(SUCCESS, { fields: prepared.fields })];
      }
      if (tag !== PULL || !prepared) {
        throw new Error("Coordinator can run only coordinator queries!");
      }
      const records = prepared.pull().map((row) => encode(RECORD, row));
      if (this.behavior !== "flood") return [...records, encode(SUCCESS, { has_more: false })];
      flood(socket, encode(RECORD, prepared.fields.map(() => "x".repeat(4096))));
      return [];
    };
    return (message) => {
      try {
        return respond(message);
      } catch (error) {
        failed = true;
        const code = "Memgraph.ClientError.MemgraphError.MemgraphError";
        return [encode(FAILURE, { code, message: messageOf(error) })];
      }
    };
  }
}

function offersBolt52(handshake: Buffer): boolean {
  return handshake.readUInt32BE() === 0x6060b017 && [4, 8, 12, 16].some((offset) => {
    const [, range = 0, minor = 0, major] = handshake.subarray(offset);
    return major === 5 && minor >= 2 && minor - range <= 2;
  });
}

function flood(socket: Socket, record: Buffer): void {
  if (!socket.destroyed) socket.write(record, () => setTimeout(flood, 0, socket, record));
}
