import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import {
  ConfigMap,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
} from "../../lib/gen/builtin.ts";
import { ownedBy } from "../../lib/kube/meta.ts";
import { logs } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";
import { HEALTHY, World } from "./support/world.ts";

const UNREADY = { Ready: "False WorkloadsNotReady", Converged: "False WorkloadsNotReady" };

Deno.test("a cluster's workloads", async (t) => {
  await using world = await World.open();
  const db = await world.subject();
  world.kubelet.fail(({ metadata }) => metadata.name.includes("data"));
  await world.operate();
  const cluster = await db.create();
  const get = (kind, name) => world.api(kind).get(name, NEVER);

  await t.step("get no command while pods are unready", async () => {
    await db.shows({ ...UNREADY, observedGeneration: 1 });
    await db.says("Converged", /not ready: db-data-0, db-data-1$/);
    await db.passes(2);
    assert.deepEqual(db.double.received, []);
  });

  await t.step("are owned by it", async () => {
    for (
      const [kind, names] of [
        [StatefulSet, ["db-coordinator", "db-data"]],
        [Service, ["db-coordinator", "db-data", "db-ro", "db-rw"]],
        [ConfigMap, ["db-coordinator-flags", "db-data-flags"]],
        [PodDisruptionBudget, ["db-coordinator", "db-data"]],
      ]
    ) {
      const labelSelector = "app.kubernetes.io/managed-by=rollcall";
      const { items } = await world.api(kind).list({ labelSelector }, NEVER);
      assert.deepEqual(
        items.map(({ metadata }) => [metadata.name, metadata.ownerReferences]),
        names.map((name) => [name, [ownedBy(cluster)]]),
      );
    }
  });

  for (
    const [component, replicas, peer, probe] of [
      ["coordinator", 3, "coordinator:12000", 12000],
      ["data", 2, "replication:20000", 7687],
    ]
  ) {
    await t.step(`run the ${component} role`, async () => {
      const name = `db-${component}`;
      const selector = {
        "app.kubernetes.io/name": "memgraph",
        "app.kubernetes.io/instance": "db",
        "app.kubernetes.io/component": component,
      };
      const ports = ["bolt:7687", "management:10000", "metrics:9091", peer];
      const { spec: service } = await get(Service, name);
      assert.partialDeepStrictEqual(service, { clusterIP: "None", publishNotReadyAddresses: true });
      assert.deepEqual(service.selector, selector);
      assert.deepEqual(service.ports.map(({ name, port }) => `${name}:${port}`), ports);
      assert.deepEqual((await get(PodDisruptionBudget, name)).spec, {
        maxUnavailable: 1,
        selector: { matchLabels: selector },
      });

      const { spec: set } = await get(StatefulSet, name);
      assert.partialDeepStrictEqual(set, {
        replicas,
        serviceName: name,
        selector: { matchLabels: selector },
        podManagementPolicy: "Parallel",
        updateStrategy: { type: "OnDelete" },
        persistentVolumeClaimRetentionPolicy: { whenDeleted: "Retain", whenScaled: "Retain" },
        volumeClaimTemplates: [{
          metadata: { name: "lib-storage" },
          spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "10Gi" } } },
        }],
      });
      assert.partialDeepStrictEqual(set.template.spec, {
        enableServiceLinks: false,
        automountServiceAccountToken: false,
        terminationGracePeriodSeconds: 300,
        securityContext: { runAsUser: 101, runAsGroup: 103, fsGroup: 103 },
        volumes: [{ configMap: { name: `${name}-flags` } }, { name: "tmp", emptyDir: {} }],
      });
      const [container] = set.template.spec.containers;
      assert.partialDeepStrictEqual(container, {
        name: "memgraph",
        image: "docker.io/memgraph/memgraph:3.13.0-relwithdebinfo",
        readinessProbe: { tcpSocket: { port: probe }, failureThreshold: 20 },
        securityContext: {
          runAsNonRoot: true,
          readOnlyRootFilesystem: true,
          allowPrivilegeEscalation: false,
          capabilities: { drop: ["ALL"] },
          seccompProfile: { type: "RuntimeDefault" },
        },
        env: ["MEMGRAPH_ENTERPRISE_LICENSE", "MEMGRAPH_ORGANIZATION_NAME"].map((key) => (
          { name: key, valueFrom: { secretKeyRef: { name: "memgraph-secrets", key } } }
        )),
      });
      assert.deepEqual(container.ports.map((port) => `${port.name}:${port.containerPort}`), ports);
      assert.deepEqual(container.volumeMounts.map(({ mountPath }) => mountPath), [
        "/var/lib/memgraph",
        "/etc/memgraph-flags",
        "/tmp",
      ]);
      assert.equal(container.livenessProbe ?? container.startupProbe, undefined);
    });
  }

  await t.step("name a missing Secret, then a missing key, and never the licence", async () => {
    await db.says("Ready", /^The Secret memgraph-secrets does not exist\. Pods/);
    const stringData = { MEMGRAPH_ENTERPRISE_LICENSE: "mglk-private" };
    await world.api(Secret).create({ metadata: { name: "memgraph-secrets" }, stringData }, NEVER);
    await db.says("Ready", /^The Secret memgraph-secrets lacks the key MEMGRAPH_ORGANIZATION_NAME/);
    const told = await world.cluster.kubectl([
      "get",
      "mgc,events",
      "-n",
      world.namespace,
      "-ojson",
    ]);
    for (const text of ["mglk-private", btoa("mglk-private")]) {
      assert.ok(!(told + logs.join()).includes(text));
    }
  });

  await t.step("quote the kubelet where the operator may not read Secrets", async () => {
    using _refused = world.faults.answer(/\/secrets\//, 403);
    const waiting = { reason: "CreateContainerConfigError", message: 'secret "x" not found' };
    const status = { name: "memgraph", image: "", imageID: "", ready: false, restartCount: 0 };
    const containerStatuses = [{ ...status, state: { waiting } }];
    await world.kubelet.pods.api.patchStatus("db-data-0", { status: { containerStatuses } }, NEVER);
    await db.says("Ready", /^Pods are not ready: db-data-0 \(secret "x" not found\), db-data-1$/);
    world.kubelet.fail(() => false);
    await db.shows(HEALTHY);
  });

  await t.step("come back when deleted, edited or unlabelled", async () => {
    const { metadata: { uid } } = await get(Service, "db-data");
    const { data } = await get(ConfigMap, "db-data-flags");
    await world.api(Service).delete("db-data", NEVER);
    await world.api(ConfigMap).patch("db-data-flags", { data: { "memgraph.flags": "" } }, NEVER);
    await world.api(PodDisruptionBudget).patch("db-data", { metadata: { labels: null } }, NEVER);
    await eventually(async () => {
      assert.notEqual((await get(Service, "db-data")).metadata.uid, uid);
      assert.deepEqual((await get(ConfigMap, "db-data-flags")).data, data);
      assert.ok((await get(PodDisruptionBudget, "db-data")).metadata.labels);
    });
  });

  await t.step("are not applied again when others annotate them", async () => {
    await db.passes(2);
    world.faults.forget();
    await world.api(Service).patch("db-rw", { metadata: { annotations: { a: "b" } } }, NEVER);
    await db.passes(2);
    assert.deepEqual(world.faults.writes(/services/), []);
  });

  await t.step(
    "quote a refused apply, withhold its generation and still follow the MAIN",
    async () => {
      await db.edit({ labels: { data: { serviceLabels: { "not a key": "x" } } } });
      const failed = { Ready: "False ApplyFailed", Converged: "False ApplyFailed" };
      await db.shows({ ...failed, observedGeneration: 1 });
      await db.says("Converged", /Service "db-data" is invalid.*not a key/);
      db.double.main = "instance_1";
      await db.routes("rw", ["db-data-1"]);
      await db.edit({ labels: null });
      await db.shows({ ...HEALTHY, observedGeneration: 3 });
    },
  );

  await t.step("are not Ready while the Service cannot be pointed at the MAIN", async () => {
    const refused = world.faults.answer(/^PATCH .*\/pods\//, 403);
    db.double.main = "instance_0";
    await db.shows({ Ready: "False ApplyFailed", main: "instance_0" });
    refused.end();
    await db.shows(HEALTHY);
    await db.routes("rw", ["db-data-0"]);
  });
});

Deno.test("a spec that uses every option settles without a write", async () => {
  await using world = await World.open();
  const both = (value) => ({ coordinators: value, data: value });
  const term = { topologyKey: "zone", labelSelector: { matchLabels: { a: "b" } } };
  const db = await world.settled({
    storage: {
      retentionPolicy: "Delete",
      ...both({ libPVCSize: "1024Mi", libStorageClassName: "", fileLogging: false }),
    },
    resources: both({ requests: { cpu: "0.5" }, limits: { cpu: 1 } }),
    labels: both({
      podLabels: { a: "b" },
      statefulSetLabels: { c: "d" },
      serviceLabels: { e: "" },
    }),
    securityContext: {},
    scheduling: {
      podAntiAffinity: {},
      ...both({
        nodeSelector: { disk: "ssd" },
        tolerations: [{ operator: "Exists" }],
        topologySpreadConstraints: [
          { maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule" },
        ],
        podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] },
      }),
    },
    extraEnv: both([{ name: "EMPTY", value: "" }]),
    flags: both({ "log-level": "DEBUG" }),
  });
  await db.passes(1);
  world.faults.forget();
  await db.passes(2);
  assert.deepEqual(world.faults.writes(/^(?!.*\/events)/), []);
});
