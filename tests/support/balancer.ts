import { freePort, LOOPBACK } from "../../lib/local/ports.ts";

/** A TCP balancer on loopback: each connection goes to the next backend that accepts it. */
export class Balancer implements AsyncDisposable {
  readonly port: number = freePort();
  readonly endpoint: string = `${LOOPBACK}:${this.port}`;
  readonly backends: number[] = [];
  readonly #listener = Deno.listen({ hostname: LOOPBACK, port: this.port });
  readonly #open = new Set<Deno.TcpConn>();
  readonly #serving = this.#serve();
  #turn = 0;

  async [Symbol.asyncDispose](): Promise<void> {
    this.#listener.close();
    for (const connection of this.#open) this.#close(connection);
    await this.#serving;
  }

  async #serve(): Promise<void> {
    for await (const front of this.#listener) this.#relay(front);
  }

  async #relay(front: Deno.TcpConn): Promise<void> {
    this.#open.add(front);
    const back = await this.#connect();
    if (back) {
      for (const side of [front, back]) side.setNoDelay(true);
      await Promise.allSettled([
        front.readable.pipeTo(back.writable),
        back.readable.pipeTo(front.writable),
      ]);
      this.#close(back);
    }
    this.#close(front);
  }

  async #connect(): Promise<Deno.TcpConn | undefined> {
    const first = this.#turn++ % this.backends.length;
    for (const port of [...this.backends.slice(first), ...this.backends.slice(0, first)]) {
      const connection = await Deno.connect({ hostname: LOOPBACK, port }).catch(() => undefined);
      if (connection) return connection;
    }
  }

  #close(connection: Deno.TcpConn): void {
    this.#open.delete(connection);
    try {
      connection.close();
    } catch {
      // Its stream has closed it.
    }
  }
}
