/**
 * A namespace on the real API server for pool tests. Where no kubelet or jumpstarter controller
 * runs, the test writes what they would.
 */
import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import {
  ConfigMap,
  KubeEvent,
  Pod,
  Role,
  RoleBinding,
  Secret,
  ServiceAccount,
} from "../../lib/gen/builtin.ts";
import { Exporter, Lease } from "../../lib/gen/jumpstarter.ts";
import { ExporterSet, VirtualTargetClass } from "../../lib/gen/virtualtarget.ts";
import { Kube } from "../../lib/kube/client.ts";
import { conditionOf } from "../../lib/runtime/conditions.ts";
import { TestClock } from "../support/clock.ts";
import { testCluster } from "../support/cluster.ts";
import { Faults } from "../support/faults.ts";
import { startOperator } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";
import { online, QEMU, setSpec } from "./objects.js";

export const CA = "-----BEGIN CERTIFICATE-----\ntest\n-----END CERTIFICATE-----\n";

export function rule(group, resources, verbs) {
  return { apiGroups: [group], resources: resources.split(" "), verbs: verbs.split(" ") };
}

/** The objects of one namespace, and ways to wait for them. */
export class Bed {
  constructor(cluster, namespace) {
    const api = (kind) => cluster.kube.api(kind, namespace);
    this.cluster = cluster;
    this.namespace = namespace;
    this.sets = api(ExporterSet);
    this.classes = api(VirtualTargetClass);
    this.exporters = api(Exporter);
    this.leases = api(Lease);
    this.pods = api(Pod);
    this.secrets = api(Secret);
    this.configMaps = api(ConfigMap);
  }

  /** Pods need this account, and the cluster may have no controller manager to make it. */
  allowPods() {
    return this.cluster.kube.api(ServiceAccount, this.namespace).apply({
      metadata: { name: "default" },
    }, NEVER);
  }

  addClass(spec = {}, name = "qemu-test") {
    return this.classes.create({ metadata: { name }, spec: { provisioner: QEMU, ...spec } }, NEVER);
  }

  addSet(spec = {}, name = "test-set") {
    return this.sets.create({ metadata: { name }, spec: setSpec(spec) }, NEVER);
  }

  editSet(spec, name = "test-set") {
    return this.sets.patch(name, { spec }, NEVER);
  }

  async list(api) {
    return (await api.list({}, NEVER)).items;
  }

  /** Waits until there are exactly so many, none of them among `without`. */
  exactly(count, api = this.exporters, without = []) {
    return eventually(async () => {
      const items = await this.list(api);
      assert.equal(items.length, count);
      const uids = without.map(({ metadata }) => metadata.uid);
      assert.deepEqual(items.filter(({ metadata }) => uids.includes(metadata.uid)), []);
      return items;
    });
  }

  /** Waits until the status has these fields. A condition's type stands for `status reason`. */
  status(expected, name = "test-set") {
    return eventually(async () => {
      const { status, metadata } = await this.sets.get(name, NEVER);
      assert.equal(status?.observedGeneration, metadata.generation);
      const read = (key) => {
        const condition = conditionOf(status, key);
        return [key, condition ? `${condition.status} ${condition.reason}` : status[key]];
      };
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map(read)), expected);
      return status;
    });
  }

  /** The sets' Events as `type reason message`, each as often as it happened. */
  async events(pattern = /./) {
    const events = await this.list(this.cluster.kube.api(KubeEvent, this.namespace));
    return events.filter(({ involvedObject }) => involvedObject.kind === "ExporterSet")
      .flatMap(({ type, reason, message, count }) =>
        Array(count).fill(`${type} ${reason} ${message}`)
      )
      .filter((event) => pattern.test(event));
  }

  untilEvents(pattern, count = 1) {
    return eventually(async () => {
      const events = await this.events(pattern);
      assert.equal(events.length, count, `${pattern} in ${await this.events()}`);
      return events;
    });
  }
}

/** A bed where `exportersets` runs alone, as the chart's account unless it is given other rules. */
class LoneBed extends Bed {
  faults = new Faults();
  clock = new TestClock();
  #stack = new AsyncDisposableStack();

  async start({ rules, args = [], env } = {}) {
    const { cluster, namespace, clock } = this;
    const asPools = rules && await this.#impersonation(rules);
    const wrapTransport = (transport) => this.faults.wrap(asPools?.(transport) ?? transport);
    const setup = { cluster, namespace, clock, env, wrapTransport, controllers: "exportersets" };
    return this.#stack.use(
      await startOperator({
        ...setup,
        admin: Boolean(rules),
        args: ["--leader-elect=false", ...args],
      }),
    );
  }

  async #impersonation(rules) {
    const { cluster, namespace } = this;
    const metadata = { name: "pools" };
    const apiGroup = "rbac.authorization.k8s.io";
    await cluster.kube.api(Role, namespace)
      .apply({ metadata, rules }, NEVER);
    await cluster.kube.api(RoleBinding, namespace).apply({
      metadata,
      roleRef: { apiGroup, kind: "Role", name: "pools" },
      subjects: [{ apiGroup, kind: "User", name: "pools" }],
    }, NEVER);
    const asPools = (transport) => (request) =>
      transport({ ...request, headers: { ...request.headers, "impersonate-user": "pools" } });
    await eventually(() =>
      this.list(new Kube(asPools(cluster.transport)).api(Exporter, namespace))
    );
    return asPools;
  }

  addCa(name = "jumpstarter-service-ca-cert", key = "ca.crt") {
    return this.configMaps.create({ metadata: { name }, data: { [key]: CA } }, NEVER);
  }

  report({ metadata }, status) {
    return this.exporters.patchStatus(metadata.name, { status }, NEVER);
  }

  async issueToken(member, token = "first-token") {
    const name = `${member.metadata.name}-exporter`;
    await this.secrets.apply({ metadata: { name }, data: { token: btoa(token) } }, NEVER);
    await this.report(member, { credential: { name }, endpoint: "lab.example:8082" });
  }

  /** Waits for the member's Pod, and writes its status. */
  runPod({ metadata }, status = { phase: "Running" }) {
    return eventually(() => this.pods.patchStatus(metadata.name, { status }, NEVER));
  }

  /** Takes members all the way to being grantable. */
  async bringUp(...members) {
    await Promise.all(members.map(async (member) => {
      await this.issueToken(member);
      await this.runPod(member);
      await this.report(member, online(this.clock.now()));
    }));
    return members;
  }

  [Symbol.asyncDispose]() {
    return this.#stack.disposeAsync();
  }
}

export async function loneBed() {
  const cluster = await testCluster();
  const bed = new LoneBed(cluster, await cluster.namespace());
  await bed.allowPods();
  return bed;
}

/** A running controller with a CA, a class and one set. */
export async function loneSet(spec, targetClass, operator) {
  const bed = await loneBed();
  await Promise.all([bed.addCa(), bed.addClass(targetClass), bed.addSet(spec)]);
  await bed.start(operator);
  return bed;
}
