/** What the administrator decides, as opposed to whoever edits the resource. */
import { X509Certificate } from "node:crypto";
import { messageOf, UserError } from "../base/errors.ts";
import { parseDuration } from "../base/time.ts";
import { isObjectName } from "../kube/selector.ts";
import type { Runtime } from "../runtime/mod.ts";
import type { Reach } from "./discover.ts";
import type { Site } from "./model/component.ts";
import { isLinkLocal, parseRange, type Range } from "./model/guard.ts";

export interface HyperFleetFlags {
  readonly hyperfleetIssuerAllow?: readonly string[];
  readonly hyperfleetIssuerCa?: string;
  readonly hyperfleetIssuerRefresh: string;
}

interface Settings extends Pick<Reach, "allowed" | "authorities"> {
  readonly site: Site;
  readonly refresh: number;
}

export async function readSettings(runtime: Runtime, flags: HyperFleetFlags): Promise<Settings> {
  const { hyperfleetIssuerAllow: allow = [], hyperfleetIssuerCa: ca } = flags;
  const namespace = runtime.env("OPERATOR_NAMESPACE") ?? runtime.namespace;
  if (!isObjectName(namespace)) {
    const given = JSON.stringify(namespace);
    throw new UserError(`${given} is not a namespace name; check OPERATOR_NAMESPACE.`);
  }
  return {
    site: { namespace, apiImage: runtime.env("RELATED_IMAGE_HYPERFLEET_API")?.trim() || undefined },
    allowed: allow.flatMap((list) => list.match(/[^\s,]+/g) ?? []).map(readRange),
    authorities: ca ? await readAuthorities(ca) : [],
    refresh: readInterval(flags.hyperfleetIssuerRefresh),
  };
}

function readRange(text: string): Range {
  const range = parseRange(text);
  if (range && !isLinkLocal(range)) return range;
  const given = JSON.stringify(text);
  throw new UserError(
    range
      ? `--hyperfleet-issuer-allow cannot open link-local addresses; remove ${given}.`
      : `--hyperfleet-issuer-allow takes ranges such as 10.20.0.0/16, not ${given}.`,
  );
}

async function readAuthorities(path: string): Promise<string[]> {
  try {
    const blocks = (await Deno.readTextFile(path))
      .match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g);
    if (!blocks) throw new Error("it holds no certificate");
    return blocks.map((block) => new X509Certificate(block).toString());
  } catch (error) {
    throw new UserError(
      `Cannot use ${path} (${messageOf(error)}); give --hyperfleet-issuer-ca a PEM file.`,
    );
  }
}

function readInterval(text: string): number {
  const interval = parseDuration(text) ?? 0;
  if (interval > 0) return interval;
  const given = JSON.stringify(text);
  throw new UserError(`--hyperfleet-issuer-refresh takes a duration such as 5m, not ${given}.`);
}
