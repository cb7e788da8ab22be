/** `qemu.jumpstarter.dev`: each member is a Pod, with its config in a Secret. */
import { UserError } from "../../base/errors.ts";
import { parseTime } from "../../base/time.ts";
import { Pod, Secret } from "../../gen/builtin.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import type { Resource } from "../../gen/resource.ts";
import { isConflict } from "../../kube/errors.ts";
import { controllerOf, ownedBy } from "../../kube/meta.ts";
import { normal, type Notice } from "../../runtime/conditions.ts";
import type { Cache, Index, Runtime } from "../../runtime/mod.ts";
import type { Workload } from "./model/member.ts";
import { CONFIG_INPUTS, SET_LABEL } from "./model/names.ts";
import { configSecretName, type DefaultImages, QEMU, qemuPod, qemuSetup } from "./model/qemu.ts";
import type { Launch, Provisioner } from "./provisioner.ts";

const PHASES = ["Pending", "Running", "Succeeded", "Failed"] as const;

export class PodProvisioner implements Provisioner {
  readonly name = QEMU;
  readonly setup = qemuSetup;
  readonly #pods: Cache<Pod>;
  readonly #byOwner: Index<Pod>;
  readonly #secrets: Cache<Secret>;
  readonly #images: DefaultImages;

  constructor(runtime: Runtime) {
    const { namespace, env } = runtime;
    this.#pods = runtime.cache(Pod, namespace);
    this.#byOwner = this.#pods.index((pod) => [controllerOf(pod)?.uid]);
    this.#secrets = runtime.cache(Secret, namespace, { metadataOnly: true });
    this.#images = {
      exporter: env("ROLLCALL_EXPORTER_IMAGE") ?? "quay.io/jumpstarter-dev/jumpstarter:latest",
      runtime: env("ROLLCALL_QEMU_IMAGE") ?? "quay.io/jumpstarter-dev/virtual/qemu-runtime:latest",
    };
  }

  workloadOf(member: Exporter): Workload | undefined {
    const pods = [...this.#byOwner.get(member.metadata.uid)].map(asWorkload);
    return pods.find(({ phase }) => phase === "Pending" || phase === "Running") ?? pods[0];
  }

  lead(changed: (member: string) => void): Disposable {
    const report = (after: Resource | undefined, before: Resource | undefined): void => {
      const object = after ?? before;
      const owner = object && controllerOf(object);
      if (owner?.kind === "Exporter") changed(owner.name);
    };
    const stack = new DisposableStack();
    stack.use(this.#pods.subscribe(report));
    stack.use(this.#secrets.subscribe(report));
    return stack;
  }

  isCurrent(member: Exporter, inputs: string): boolean {
    return this.#hasPod(member) && this.#hasConfig(member, inputs);
  }

  async launch(member: Exporter, launch: Launch, signal: AbortSignal): Promise<Notice | undefined> {
    const { recipe, config, inputs } = launch;
    const { name } = member.metadata;
    const { metadata, spec: { template } } = recipe.set;
    const labels = { [SET_LABEL]: metadata.name };
    const ownerReferences = [ownedBy(member)];
    if (!this.#hasConfig(member, inputs)) {
      const annotations = { [CONFIG_INPUTS]: inputs };
      await this.#secrets.apply({
        metadata: { name: configSecretName(member), labels, annotations, ownerReferences },
        data: { "config.yaml": new TextEncoder().encode(config).toBase64() },
      }, signal);
    }
    if (this.#hasPod(member)) return;
    try {
      await this.#pods.create({
        metadata: {
          name,
          labels: { ...template.metadata?.labels, ...labels },
          annotations: template.metadata?.annotations,
          ownerReferences,
        },
        spec: qemuPod(member, recipe, this.#images),
      }, signal);
      return normal("PodCreated", `Created Pod ${name} for Exporter ${name}`);
    } catch (error) {
      const pod = isConflict(error) ? await this.#pods.refresh(name, signal) : undefined;
      if (!pod) throw error;
      // It may be that of an earlier member with this name. Its removal starts another pass.
      const owner = controllerOf(pod);
      if (owner?.kind === "Exporter" && owner.name === name) return;
      throw new UserError(`Pod ${name} belongs to something else`);
    }
  }

  /** The Pod goes at once, to free its node. The Secret is left to garbage collection. */
  async remove(member: Exporter, signal: AbortSignal): Promise<boolean> {
    for (const pod of [...this.#byOwner.get(member.metadata.uid)]) {
      if (!pod.metadata.deletionTimestamp) await this.#pods.delete(pod, signal);
    }
    return true;
  }

  #hasPod(member: Exporter): boolean {
    return this.#byOwner.get(member.metadata.uid).size > 0;
  }

  #hasConfig(member: Exporter, inputs: string): boolean {
    const secret = this.#secrets.get(configSecretName(member));
    return secret?.metadata.annotations?.[CONFIG_INPUTS] === inputs;
  }
}

function asWorkload(pod: Pod): Workload {
  return {
    phase: PHASES.find((phase) => phase === pod.status?.phase) ?? "Unknown",
    since: parseTime(pod.metadata.creationTimestamp) ?? 0,
    cause: causeOf(pod),
    stopping: pod.metadata.deletionTimestamp !== undefined,
  };
}

/** Leaves out a container's termination message, which is its own output and may hold a secret. */
function causeOf({ status }: Pod): string | undefined {
  if (status?.reason) return [status.reason, status.message].filter(Boolean).join(": ");
  const containers = [...status?.containerStatuses ?? [], ...status?.initContainerStatuses ?? []];
  for (const { name, state: { terminated, waiting } = {} } of containers) {
    if (terminated?.exitCode) {
      return `container ${name} ended with exit code ${terminated.exitCode}`;
    }
    if (waiting?.message) return `${waiting.reason}: ${waiting.message}`;
  }
  return status?.conditions?.find(({ reason }) => reason === "Unschedulable")?.message;
}
