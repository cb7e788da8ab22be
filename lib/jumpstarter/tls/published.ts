/** The ConfigMap from which `jmp admin` and the login service take the authority to trust. */
import { createHash, X509Certificate } from "node:crypto";
import { SECOND } from "../../base/clock.ts";
import { logger } from "../../base/log.ts";
import { sleep } from "../../base/signal.ts";
import { ConfigMap } from "../../gen/builtin.ts";
import { isForbidden } from "../../kube/errors.ts";
import { warning } from "../../runtime/conditions.ts";
import { type Cache, type Runtime, WorkQueue } from "../../runtime/mod.ts";
import { AUTHORITY_NAME, AUTHORITY_SECRET } from "./issued.ts";
import type { ServingCertificate } from "./mod.ts";

export const CA_CONFIG_MAP = "jumpstarter-service-ca-cert";

/** The digest of what we last wrote, which tells it from what someone else has put there. */
const PUBLISHED = "jumpstarter.dev/published-digest";

/** After a write, in case an installer keeps putting its own version back. */
const REST = 5 * SECOND;

const log = logger("tls");

export class PublishedAuthority {
  readonly #maps: Cache<ConfigMap>;

  constructor(readonly runtime: Runtime, readonly certificate: ServingCertificate) {
    const fieldSelector = `metadata.name=${CA_CONFIG_MAP}`;
    this.#maps = runtime.cache(ConfigMap, runtime.namespace, { fieldSelector });
  }

  /** What is published, in PEM. Empty means the system's roots. */
  get bundle(): string {
    return this.#maps.get(CA_CONFIG_MAP)?.data?.["ca.crt"] ?? "";
  }

  /**
   * Publishes the authority of the served certificate, if it is known, and withdraws one that no
   * longer is. Someone else's is never touched. Answers whether it wrote.
   */
  async publish(signal: AbortSignal): Promise<boolean> {
    const wanted = this.certificate.authority ?? this.#externalAuthority();
    const settled = (): boolean =>
      wanted ? tidy(this.bundle).includes(tidy(wanted)) : !isOwnAuthority(this.bundle);
    if (settled()) return false;
    const map = await this.#maps.refresh(CA_CONFIG_MAP, signal);
    if (settled()) return false;
    if (map && !mayReplace(map, this.bundle)) {
      if (this.certificate.authority) this.#reportForeign(map);
      return false;
    }
    const metadata = { name: CA_CONFIG_MAP, annotations: { [PUBLISHED]: digestOf(wanted) } };
    const draft = { metadata, data: { "ca.crt": wanted } };
    try {
      await (map ? this.#maps.patch(map, draft, signal) : this.#maps.create(draft, signal));
      return true;
    } catch (error) {
      // The Go controller's role does not allow it, and a lab that had no authority needs none.
      if (!isForbidden(error)) throw error;
      log.warn("cannot publish the authority; allow create and patch on configmaps", { error });
      return false;
    }
  }

  /** Keeps it so until aborted. */
  async run(signal: AbortSignal): Promise<void> {
    const { clock } = this.runtime;
    const queue = new WorkQueue("authority", clock);
    const wake = (): void => queue.add(CA_CONFIG_MAP);
    using _maps = this.#maps.subscribe(wake);
    using _certificate = this.certificate.subscribe(wake);
    wake();
    await queue.run(async (_, signal) => {
      if (await this.publish(signal)) await sleep(REST, signal, clock);
      return Infinity;
    }, signal);
  }

  /** The Go controller's Deployment fills the variable from this ConfigMap, so it may echo ours. */
  #externalAuthority(): string {
    const given = this.runtime.env("CA_BUNDLE_PEM") ?? "";
    return isOwnAuthority(given) ? "" : given;
  }

  #reportForeign(map: ConfigMap): void {
    const problem = "ca.crt holds another authority, so new configurations will not trust this " +
      `controller; add tls.crt of Secret ${AUTHORITY_SECRET} to it, empty it, or set ` +
      "EXTERNAL_CERT_PEM and EXTERNAL_KEY_PEM.";
    log.warn("the published authority is not ours", { configMap: CA_CONFIG_MAP, problem });
    this.runtime.events.recorder("config-controller")(map, warning("ForeignAuthority", problem));
  }
}

function tidy(pem: string): string {
  return pem.replaceAll("\r", "").trim();
}

function digestOf(pem: string): string {
  return createHash("sha256").update(pem).digest("hex");
}

function mayReplace({ metadata }: ConfigMap, bundle: string): boolean {
  return !tidy(bundle) || isOwnAuthority(bundle) ||
    metadata.annotations?.[PUBLISHED] === digestOf(bundle);
}

/** Whether the bundle is just one authority that rollcall made. */
function isOwnAuthority(bundle: string): boolean {
  if (bundle.split("-----BEGIN").length !== 2) return false;
  try {
    return new X509Certificate(bundle).subject === `CN=${AUTHORITY_NAME}`;
  } catch {
    return false;
  }
}
