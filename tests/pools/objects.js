/** Sets, classes and members as plain values. */
import { formatTime } from "../../lib/base/time.ts";
import { judge } from "../../lib/jumpstarter/pools/model/member.ts";

export const QEMU = "qemu.jumpstarter.dev";
export const PROCESS = "process.jumpstarter.dev";
export const NOW = Date.parse("2026-01-02T15:00:00Z");
export const POWER = { name: "power", type: "jumpstarter_driver_power.driver.MockPower" };
export const GUEST = { name: "qemu", type: "jumpstarter_driver_qemu.driver.Qemu" };

/** A set's spec, whose members have the label `board: <board>`. */
export function setSpec({ board = "virtual", drivers = [POWER], ...spec } = {}) {
  return {
    virtualTargetClassName: "qemu-test",
    selector: { matchLabels: { board } },
    template: { metadata: { labels: { board } }, spec: { drivers } },
    ...spec,
  };
}

/** A set as the API server would store it. */
export function aSet(spec = {}, { name = "test-set", status, ...metadata } = {}) {
  const defaults = {
    minReplicas: 0,
    maxReplicas: 4,
    minAvailableReplicas: 0,
    scaleDownCooldown: "5m",
    recycleStrategy: "ExitAndReplace",
  };
  return {
    apiVersion: "virtualtarget.jumpstarter.dev/v1alpha1",
    kind: "ExporterSet",
    metadata: { name, uid: `uid-${name}`, generation: 1, ...metadata },
    spec: { ...defaults, ...setSpec(spec) },
    status,
  };
}

export function aClass(spec = {}) {
  return { provisioner: QEMU, bindingMode: "Immediate", reclaimPolicy: "Delete", ...spec };
}

export function condition(type, holds, time = NOW) {
  const status = holds ? "True" : "False";
  return { type, status, reason: "Test", message: "", lastTransitionTime: formatTime(time) };
}

/** The status of an exporter that has connected and could be granted. */
export function online(time = NOW) {
  return {
    exporterStatus: "Available",
    lastSeen: formatTime(time),
    conditions: [condition("Online", true, time), condition("Registered", true, time)],
  };
}

export function offline(time = NOW) {
  const conditions = [condition("Online", false, time), condition("Registered", true, time)];
  return { exporterStatus: "Offline", lastSeen: formatTime(time), conditions };
}

/** An exporter that a set has made and the controller has given credentials. */
export function anExporter(name, { enabled = true, annotations, created = NOW, ...status } = {}) {
  const creationTimestamp = formatTime(created);
  return {
    metadata: {
      name,
      namespace: "lab",
      uid: name,
      generateName: "x-",
      creationTimestamp,
      annotations,
    },
    spec: { enabled },
    status: { credential: { name: `${name}-exporter` }, endpoint: "lab:8082", ...status },
  };
}

/** The member as a leader of long standing judges it. A null phase means no workload. */
export function aMember(name, { phase = "Running", cause, now = NOW, ...rest } = {}) {
  const workload = phase ? { phase, cause, since: rest.created ?? NOW } : undefined;
  return judge(anExporter(name, rest), workload, { now, since: 0, launching: true });
}

export function names(members) {
  return members.map((member) => (member.exporter ?? member).metadata.name).sort();
}
