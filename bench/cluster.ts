/** The suite's own Kubernetes, with a way to fill it faster than its API allows. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import http2 from "node:http2";
import net from "node:net";
import { dirname, join } from "node:path";
import { MINUTE } from "../lib/base/clock.ts";
import { NEVER } from "../lib/base/signal.ts";
import type { Resource } from "../lib/gen/resource.ts";
import { frame } from "../lib/grpc/framing.ts";
import { deferTeardown } from "../lib/grpc/http2.ts";
import { ownCluster, type TestCluster } from "../tests/support/cluster.ts";

export interface BenchCluster extends TestCluster, AsyncDisposable {
  /** Writes objects straight into etcd. The API server learns of them through its watch. */
  seed(objects: Iterable<Resource>): Promise<void>;
  meter(): Promise<ServerMeter>;
}

/** The API server's totals so far, by its own metrics. */
export interface ServerMeter {
  readonly requests: number;
  readonly serverCpuSeconds: number;
}

/** So many writes are under way at once, which lets etcd share its syncs among them. */
const BATCH = 128;

export async function benchCluster(): Promise<BenchCluster> {
  const cluster = await ownCluster({ controllerManager: false });
  return {
    ...cluster,
    seed: (objects) => seed(join(dirname(cluster.kubeconfig), "localhost:2379"), objects),
    async meter() {
      const response = await cluster.transport({ method: "GET", path: "/metrics", signal: NEVER });
      const text = await response.text();
      const total = (name: string): number => {
        const series = [...text.matchAll(new RegExp(`^${name}(?:{.*})? (\\S+)$`, "gm"))];
        assert.ok(series.length > 0, `the API server's metrics lack ${name}`);
        return series.reduce((sum, [, value]) => sum + Number(value), 0);
      };
      return {
        requests: total("apiserver_request_total"),
        serverCpuSeconds: total("process_cpu_seconds_total"),
      };
    },
  };
}

/** A stored object under another name and identity, wherever it mentions its own. */
export function copyOf<T extends Resource>(model: T, name: string): T {
  const text = JSON.stringify(model).replaceAll(model.metadata.name, name);
  const copy = JSON.parse(text.replaceAll(model.metadata.uid, crypto.randomUUID()));
  return { ...copy, metadata: { ...copy.metadata, resourceVersion: undefined } };
}

async function seed(socket: string, objects: Iterable<Resource>): Promise<void> {
  const session = http2.connect("http://localhost", {
    createConnection: () => net.connect(socket),
  });
  deferTeardown(session);
  using stack = new DisposableStack();
  stack.defer(() => session.close());
  const puts = Iterator.from(objects).map(put);
  const next = (): Buffer[] => Array.from({ length: BATCH }).flatMap(() => puts.next().value ?? []);
  for (let batch; (batch = next()).length > 0;) {
    await Promise.all(batch.map((put) => commit(session, put)));
  }
}

/** One object a transaction: a watch that resumes skips all others of the same revision. */
async function commit(session: http2.ClientHttp2Session, put: Buffer): Promise<void> {
  const call = session.request({
    ":method": "POST",
    ":path": "/etcdserverpb.KV/Txn",
    "content-type": "application/grpc",
    te: "trailers",
  });
  const answer: Record<string, unknown> = {};
  const note = (headers: object): void => void Object.assign(answer, headers);
  call.on("response", note).on("trailers", note).end(frame(put)).resume();
  await once(call, "close", { signal: AbortSignal.timeout(MINUTE) });
  assert.equal(answer["grpc-status"], "0", `etcd refuses: ${answer["grpc-message"]}`);
}

/** `TxnRequest.success`, holding `RequestOp.request_put`, holding a key and a value. */
function put(object: Resource): Buffer {
  const { apiVersion, kind, metadata: { namespace, name } } = object;
  const group = apiVersion.split("/").slice(0, -1);
  const key = ["/registry", ...group, `${kind.toLowerCase()}s`, namespace, name].join("/");
  const pair = [field(1, Buffer.from(key)), field(2, Buffer.from(JSON.stringify(object)))];
  return field(2, field(2, Buffer.concat(pair)));
}

function field(number: number, bytes: Buffer): Buffer {
  const head = [number << 3 | 2];
  let { length } = bytes;
  for (; length > 0x7f; length >>= 7) head.push(length & 0x7f | 0x80);
  return Buffer.concat([Buffer.from([...head, length]), bytes]);
}
