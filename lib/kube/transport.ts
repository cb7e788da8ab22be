/** The seam between rollcall and the API server. Fault tests wrap it. */

export interface KubeRequest {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** From the server's root, with the query. */
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  /** Covers the body of the answer too. Its reason is a `TimeoutError` when a deadline passed. */
  readonly signal: AbortSignal;
}

/** Sends one request with credentials. It rejects only when no answer came. */
export type Transport = (request: KubeRequest) => Promise<Response>;

/** A way into one cluster. */
export interface Connection extends Disposable {
  readonly server: string;
  /** The pod's or the context's. */
  readonly namespace: string;
  readonly transport: Transport;
}
