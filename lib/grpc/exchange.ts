/** One plain HTTP request and its answer, alike over HTTP/1.1 and HTTP/2. */
import type { Buffer } from "node:buffer";
import type { IncomingMessage, ServerResponse } from "node:http";
import { ignore } from "../base/errors.ts";
import { Fault, type Field, type RequestHead, type Stream } from "../http2/mod.ts";

export interface Answer {
  readonly status: number;
  readonly headers: Iterable<Field>;
  readonly body: Uint8Array;
}

export interface Listener {
  data(chunk: Buffer): void;
  /** The whole body has arrived. */
  end(): void;
  /** The answer has gone out, or the peer has left. */
  close(): void;
}

export interface Exchange {
  readonly head: Omit<RequestHead, "length">;
  listen(listener: Listener): void;
  /** Whatever is left of the request's body is never read. */
  respond(answer: Answer): void;
  abandon(): void;
}

export function overHttp1(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Exchange {
  const { method = "GET", url: path = "", rawHeaders: raw } = incoming;
  const fields = raw.flatMap((name, at): Field[] => at % 2 ? [] : [[name, raw[at + 1] ?? ""]]);
  return {
    head: { method, path, authority: incoming.headers.host, fields },
    listen({ data, end, close }) {
      outgoing.once("close", close);
      incoming.on("error", ignore).once("end", () => incoming.aborted ? close() : end());
      incoming.on("data", data);
    },
    respond({ status, headers, body }) {
      outgoing.statusCode = status;
      for (const [name, value] of headers) outgoing.appendHeader(name, value);
      if (!incoming.complete) outgoing.setHeader("connection", "close");
      outgoing.end(body);
    },
    abandon: () => void outgoing.destroy(),
  };
}

export function overHttp2(stream: Stream): Exchange {
  return {
    head: stream.head,
    listen({ data, end, close }) {
      stream.onChange = () => {
        for (let chunk; (chunk = stream.read());) data(chunk);
        if (stream.closed) close();
        else if (stream.inputEnded) end();
      };
      stream.onChange();
    },
    respond({ status, headers, body }) {
      stream.respond([[":status", `${status}`], ...headers]);
      if (stream.head.method !== "HEAD") stream.write(body);
      stream.end();
    },
    abandon: () => stream.reset(Fault.CANCEL),
  };
}
