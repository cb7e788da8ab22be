/** A MemgraphCluster or a HyperFleetConfig is made and changed under faults, and has to settle. */
import { NEVER } from "../../lib/base/signal.ts";
import { Deployment, Secret } from "../../lib/gen/builtin.ts";
import { HyperFleetConfig } from "../../lib/gen/hyperfleet.ts";
import type { Condition } from "../../lib/gen/builtin.ts";
import type { Draft, Resource } from "../../lib/gen/resource.ts";
import type { Api } from "../../lib/kube/api.ts";
import { Cache } from "../../lib/runtime/mod.ts";
import { Kubelet } from "../memgraph/support/kubelet.ts";
import { HEALTHY, World } from "../memgraph/support/world.ts";
import type { TestCluster } from "../support/cluster.ts";
import { holdHyperFleetConfig } from "../support/hyperfleet.ts";
import { Fleet } from "./fleet.ts";
import type { FaultPlan, OperandPlan } from "./plan.ts";
import { Storm } from "./storm.ts";

/** Longer than a lab's, since most waits here are for Kubernetes' own controllers. */
const LULL = 15;

export interface Operand {
  readonly fleet: Fleet;
  /** The first round creates the resource, and each later one changes it. */
  change(round: number): Promise<unknown>;
  /** What is not yet as the last change asked. */
  amiss(): string | undefined;
}

/** Whatever it starts or makes goes with the stack. */
export function prepareOperand(
  { controller }: OperandPlan,
  cluster: TestCluster,
  stack: AsyncDisposableStack,
): Promise<Operand> {
  return (controller === "memgraph" ? memgraph : hyperfleet)(cluster, stack);
}

/** Creates the resource and changes it, and answers the faults that hit. */
export async function playOperand(
  { fleet, change, amiss }: Operand,
  { seed, faults }: OperandPlan,
  signal: AbortSignal,
): Promise<readonly FaultPlan["kind"][]> {
  await fleet.start(signal);
  fleet.begin(seed);
  await using storm = new Storm(fleet, faults, signal);
  let round = 0;
  const converge = async (): Promise<void> => {
    fleet.note(`change ${round}`);
    await fleet.time.hold(change(round++));
    await fleet.until(() => `does not converge: ${amiss()}`, () => !amiss(), signal);
  };
  await converge();
  await converge();
  await storm.pass(converge);
  await fleet.settle(amiss, signal);
  return storm.hits;
}

async function memgraph(cluster: TestCluster, stack: AsyncDisposableStack): Promise<Operand> {
  const world = stack.use(await World.open(cluster));
  const db = await world.subject();
  stack.defer(async () => void await db.api.delete(db.name, NEVER));
  const { namespace, env } = world;
  const args = [`--watch-namespace=${namespace}`];
  const setup = { cluster, namespace, controllers: "memgraph", args, env };
  const fleet = stack.use(new Fleet(setup, cluster.transport, LULL));
  const clusters = follow(fleet, db.api);
  const wanted = { generation: 0, dataInstances: 2, tag: "v0" };
  return {
    fleet,
    async change(round) {
      if (round > 0 && fleet.random.pick([true, false])) wanted.tag = `v${round}`;
      else if (round > 0) wanted.dataInstances = 5 - wanted.dataInstances;
      const spec = { dataInstances: wanted.dataInstances, image: { tag: wanted.tag } };
      // Members that a scale-down has removed stay down in the double.
      db.double.down.clear();
      db.mostDown = 0;
      const { metadata } = await (round === 0 ? db.create(spec) : db.edit(spec));
      wanted.generation = metadata.generation ?? 0;
    },
    amiss() {
      const { instances, coordinators, main } = db.double;
      if (db.mostDown > 1) fleet.violate(`${db.mostDown} Memgraph members were down at once`);
      const pods = [...world.kubelet.pods.values()];
      const current = pods.filter(({ spec }) => spec?.containers[0]?.image?.endsWith(wanted.tag));
      const size = wanted.dataInstances;
      if (pods.length !== size + 3 || current.length < pods.length) {
        return "the pods are not current";
      }
      if (instances.size !== size || coordinators.size !== 3 || !main) return "members are missing";
      return unmet(clusters.get(db.name), wanted.generation, HEALTHY);
    },
  };
}

async function hyperfleet(cluster: TestCluster, stack: AsyncDisposableStack): Promise<Operand> {
  const { kube } = cluster;
  stack.use(await holdHyperFleetConfig(cluster));
  const namespace = await cluster.namespace();
  stack.use(new Kubelet(kube, namespace));
  const setup = { cluster, namespace, controllers: "hyperfleet" };
  const fleet = stack.use(new Fleet(setup, cluster.transport, LULL));
  const configs = follow(fleet, kube.api(HyperFleetConfig));
  const deployments = follow(fleet, kube.api(Deployment, namespace));
  let wanted = { generation: 0, secret: "" };
  return {
    fleet,
    async change(round) {
      const name = `database-${round}`;
      const draft = { metadata: { name }, stringData: { key: name } };
      await kube.api(Secret, namespace).create(draft, NEVER);
      const api = { database: { secretRef: { name } }, auth: { enabled: false } };
      const config = { metadata: { name: "cluster" }, spec: { bundle: "cloud-capi", api } };
      const { metadata } = await configs.api.apply(config as Draft<HyperFleetConfig>, NEVER);
      wanted = { generation: metadata.generation ?? 0, secret: name };
    },
    amiss() {
      const template = JSON.stringify(deployments.get("hyperfleet-api")?.spec?.template ?? {});
      if (!template.includes(`"${wanted.secret}"`)) return "the Deployment is not current";
      return unmet(configs.get("cluster"), wanted.generation, {
        Available: "True DeploymentAvailable",
        Progressing: "False RolloutComplete",
        Degraded: "False AsExpected",
      });
    },
  };
}

function follow<T extends Resource>(fleet: Fleet, api: Api<T>): Cache<T> {
  const cache = new Cache(api);
  fleet.spawn((signal) => cache.run(signal));
  return cache;
}

/** The first condition that is not as expected (`True Reason`) for this generation. */
function unmet(
  resource: { readonly status?: { readonly conditions?: readonly Condition[] } } | undefined,
  generation: number,
  expected: Readonly<Record<string, string>>,
): string | undefined {
  for (const [type, wanted] of Object.entries(expected)) {
    const { status, reason, message, observedGeneration } =
      resource?.status?.conditions?.find((condition) => condition.type === type) ?? {};
    if (observedGeneration === generation && `${status} ${reason}` === wanted) continue;
    return `${type} is ${status} ${reason} at generation ${observedGeneration}: ${message}`;
  }
}
