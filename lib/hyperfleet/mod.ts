/** The `hyperfleet` controller: installs HyperFleetConfig's bundle, and reports its health. */
import { together } from "../base/tasks.ts";
import { HyperFleetConfig } from "../gen/hyperfleet.ts";
import { type Controller, type Runtime, WorkQueue } from "../runtime/mod.ts";
import { discover, systemNetwork } from "./discover.ts";
import { Issuers } from "./issuers.ts";
import { resolveBundle } from "./model/bundles.ts";
import type { Bundles } from "./model/component.ts";
import { issuerToDiscover } from "./model/openid.ts";
import { watchObjects } from "./objects.ts";
import { type Deps, Pass } from "./pass.ts";
import { type HyperFleetFlags, readSettings } from "./settings.ts";

const NAME = "cluster";

export async function hyperfleet(
  runtime: Runtime,
  flags: HyperFleetFlags,
  bundles: Bundles = resolveBundle,
): Promise<Controller> {
  const { clock } = runtime;
  const { site, refresh, ...trust } = await readSettings(runtime, flags);
  const reach = { ...trust, network: systemNetwork, clock };
  const deps: Omit<Deps, "issuers"> = {
    ...watchObjects(runtime, site.namespace),
    status: runtime.status(runtime.cache(HyperFleetConfig, undefined), "rollcall-hyperfleet"),
    site,
    bundles,
    clock,
  };
  return {
    lock: "rollcall-hyperfleet",
    lead(signal) {
      // Another leader may have applied newer answers, so each term starts without any.
      const issuers = new Issuers((url, signal) => discover(url, reach, signal), refresh, clock);
      return lead({ ...deps, issuers }, signal);
    },
  };
}

async function lead(deps: Deps, signal: AbortSignal): Promise<void> {
  const { status, owned, pods, secrets, issuers, clock } = deps;
  const queue = new WorkQueue("hyperfleet", clock);
  // The issuer has a queue of its own, so that a slow answer never delays a pass.
  const polls = new WorkQueue("hyperfleet-issuer", clock);
  const again = (): void => queue.add(NAME);
  const current = (): HyperFleetConfig | undefined => {
    const resource = status.cache.get(NAME);
    return resource?.metadata.deletionTimestamp ? undefined : resource;
  };

  async function reconcile(_key: string, signal: AbortSignal): Promise<number> {
    const resource = current();
    try {
      return resource ? await new Pass(deps, resource, signal).run() : Infinity;
    } finally {
      polls.add(NAME);
    }
  }

  async function poll(_key: string, signal: AbortSignal): Promise<number> {
    const resource = current();
    const issuer = resource && issuerToDiscover(resource.spec);
    const known = issuer && issuers.known(issuer);
    if (!known) return Infinity;
    if (known.dueAt > clock.now()) return known.dueAt;
    const { jwksUri, stale, dueAt } = await issuers.ask(issuer, known.jwksUri, signal);
    if (jwksUri !== known.jwksUri || stale !== known.stale) again();
    return dueAt;
  }

  using listeners = new DisposableStack();
  listeners.use(status.cache.follow(again));
  listeners.use(pods.subscribe(again));
  for (const { cache } of owned.values()) listeners.use(cache.subscribe(again));
  listeners.use(secrets.subscribe((_after, _before, name) => {
    if (isConsumed(name, current(), deps.bundles)) again();
  }));
  await together(signal, [(s) => queue.run(reconcile, s), (s) => polls.run(poll, s)]);
}

/** The namespace may be a lab's too, with a Secret for every exporter. */
function isConsumed(
  secret: string,
  resource: HyperFleetConfig | undefined,
  bundles: Bundles,
): boolean {
  if (!resource) return false;
  const uses = bundles(resource.spec.bundle)?.flatMap((part) => part.secrets(resource.spec)) ?? [];
  return uses.some(({ name }) => name === secret);
}
