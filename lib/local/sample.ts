/** The sample lab: a client, a warm pool and a cold pool of mock boards. */
import { isDeepStrictEqual } from "node:util";
import { MINUTE } from "../base/clock.ts";
import { UserError } from "../base/errors.ts";
import { ignoreMissingFile, writePrivate } from "../base/files.ts";
import { sleep } from "../base/signal.ts";
import { parseTime } from "../base/time.ts";
import { parseYaml, parseYamlDocuments, toYaml } from "../base/yaml.ts";
import { ConfigMap, Secret } from "../gen/builtin.ts";
import { Client, Exporter } from "../gen/jumpstarter.ts";
import type { Kind, Resource } from "../gen/resource.ts";
import { ExporterSet, VirtualTargetClass } from "../gen/virtualtarget.ts";
import type { Kube } from "../kube/client.ts";
import { isConflict } from "../kube/errors.ts";
import { controllerOf } from "../kube/meta.ts";
import SAMPLE from "./sample.yaml" with { type: "text" };

export const NAMESPACE = "jumpstarter";
export const SAMPLE_CLIENT = "dev";

const WARM_POOL = "warm";
const KINDS: readonly Kind<Resource>[] = [Client, VirtualTargetClass, ExporterSet];

/** Creates what is missing, and leaves alone what exists. */
export async function createSample(kube: Kube, signal: AbortSignal): Promise<void> {
  const objects = parseYamlDocuments(SAMPLE, "the sample").map(({ value }) => value as Resource);
  for (const kind of KINDS) {
    for (const object of objects.filter((object) => object.kind === kind.kind)) {
      await kube.api(kind, NAMESPACE).create(object, signal).catch((error) => {
        if (!isConflict(error)) throw error;
      });
    }
  }
}

/**
 * Writes the sample client's file for `jmp`. In a file that exists, only the address and the
 * credentials change. False if the client has been deleted, or gets no token.
 */
export async function writeClientConfig(
  kube: Kube,
  path: string,
  endpoint: string,
  signal: AbortSignal,
): Promise<boolean> {
  const access = await poll(signal, async () => {
    const client = await kube.api(Client, NAMESPACE).find(SAMPLE_CLIENT, signal);
    if (!client) return false;
    const { credential, endpoint: published } = client.status ?? {};
    // A new address shows that this start's controller has looked at the token.
    if (!credential || published !== endpoint) return;
    const secret = await kube.api(Secret, NAMESPACE).find(credential.name, signal);
    const trust = await kube.api(ConfigMap, NAMESPACE).find("jumpstarter-service-ca-cert", signal);
    const [token, ca] = [secret?.data?.token, trust?.data?.["ca.crt"]];
    if (token && ca) {
      return { endpoint, token: atob(token), tls: { ca: btoa(ca), insecure: false } };
    }
  });
  if (!access) return false;
  const bytes = await Deno.readFile(path).catch(ignoreMissingFile);
  const saved = parseYaml(bytes ?? "", path).value ?? {};
  if (typeof saved !== "object" || Array.isArray(saved)) {
    throw new UserError(`${path} is not a client's config; delete it to get a new one.`);
  }
  const config = {
    apiVersion: "jumpstarter.dev/v1alpha1",
    kind: "ClientConfig",
    metadata: { namespace: NAMESPACE, name: SAMPLE_CLIENT },
    drivers: { allow: ["jumpstarter_driver_*"], unsafe: false },
    // gRPC would send even loopback through the user's https_proxy.
    grpcOptions: { "grpc.enable_http_proxy": 0 },
    ...saved,
    ...access,
  };
  if (!isDeepStrictEqual(config, saved)) await writePrivate(path, toYaml(config));
  return true;
}

/** Waits for the warm pool's boards to connect anew. Gives the reason if they do not. */
export async function untilWarm(
  kube: Kube,
  since: number,
  signal: AbortSignal,
): Promise<string | undefined> {
  const isUp = ({ status }: Exporter): boolean =>
    status?.exporterStatus !== undefined && status.exporterStatus !== "Offline" &&
    isSince(status.connection?.since, since);
  const outcome = await poll<{ problem?: string }>(signal, async () => {
    const pool = await kube.api(ExporterSet, NAMESPACE).find(WARM_POOL, signal);
    if (!pool?.spec) return {};
    const { items } = await kube.api(Exporter, NAMESPACE).list({}, signal);
    const up = items.filter((board) => controllerOf(board)?.uid === pool.metadata.uid).filter(isUp);
    if (up.length >= pool.spec.minReplicas) return {};
    const { failures } = pool.status ?? {};
    if (isSince(failures?.retryAt, since)) return { problem: failures?.message };
  });
  return outcome ? outcome.problem : "they did not connect in time";
}

/** Kubernetes keeps whole seconds. */
function isSince(time: string | undefined, start: number): boolean {
  return (parseTime(time) ?? 0) >= start - start % 1000;
}

/** The first answer that is not undefined, or undefined after two minutes. */
async function poll<T>(
  signal: AbortSignal,
  look: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const deadline = performance.now() + 2 * MINUTE;
  while (performance.now() < deadline) {
    signal.throwIfAborted();
    const answer = await look();
    if (answer !== undefined) return answer;
    await sleep(200, signal);
  }
}
