/** The coordination Leases through which replicas and routers tell each other things. */
import { CoordinationLease } from "../../gen/builtin.ts";
import type { Draft } from "../../gen/resource.ts";
import { isRecord } from "../../kube/patch.ts";
import type { Cache, Runtime } from "../../runtime/mod.ts";

const KIND_LABEL = "jumpstarter.dev/record";
const CONTENT = "jumpstarter.dev/content";

export type RecordKind = "replica" | "dial";

export function recordsIn(runtime: Runtime): Cache<CoordinationLease> {
  return runtime.cache(CoordinationLease, runtime.namespace, { labelSelector: KIND_LABEL });
}

export function draftRecord(
  kind: RecordKind,
  id: string,
  content: object,
  spec: CoordinationLease["spec"],
): Draft<CoordinationLease> {
  const metadata = {
    name: `rollcall-${kind}-${id}`,
    labels: { [KIND_LABEL]: kind },
    annotations: { [CONTENT]: JSON.stringify(content) },
  };
  return { metadata, spec };
}

/** Undefined for a record of another kind, or one that someone has mangled. */
export function readRecord<T>(kind: RecordKind, { metadata }: CoordinationLease): T | undefined {
  if (metadata.labels?.[KIND_LABEL] !== kind) return undefined;
  try {
    const content: unknown = JSON.parse(metadata.annotations?.[CONTENT] ?? "");
    return isRecord(content) ? content as T : undefined;
  } catch {
    return undefined;
  }
}
