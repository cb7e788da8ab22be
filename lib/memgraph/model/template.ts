/** The pod that runs one Memgraph server. */
import { createHash } from "node:crypto";
import { compareText } from "../../base/collections.ts";
import type { Container, EnvVar, PodAntiAffinity, PodTemplateSpec } from "../../gen/builtin.ts";
import type { MemgraphCluster } from "../../gen/memgraph.ts";
import {
  CLAIM_TEMPLATE,
  domainOf,
  labelsOf,
  PEER_PORT,
  PORTS,
  type Role,
  selectorLabels,
  setName,
} from "./names.ts";

export const FLAG_FILE = "memgraph.flags";
const FLAG_FOLDER = "/etc/memgraph-flags";
const PROGRAM = "/usr/lib/memgraph/memgraph";
const VOLUME = "/var/lib/memgraph";
const DEFAULT_FLAGS = { log_level: "INFO", also_log_to_stderr: "true", log_retention_days: "35" };
/** The `memgraph` account of the image. */
const DEFAULT_ACCOUNT = { runAsUser: 101, runAsGroup: 103, fsGroup: 103 };

export function flagsName(cluster: MemgraphCluster, role: Role): string {
  return `${setName(cluster, role)}-flags`;
}

export function flagFile({ spec }: MemgraphCluster, role: Role): string {
  const flags = new Map(Object.entries(DEFAULT_FLAGS));
  for (const [name, value] of Object.entries(spec.flags?.[role] ?? {})) {
    flags.set(name.replaceAll("-", "_"), value);
  }
  return [...flags].map(([name, value]) => `--${name}=${value}\n`).sort(compareText).join("");
}

export function portsOf(role: Role): { name: string; port: number }[] {
  const names = ["bolt", "management", "metrics", PEER_PORT[role]] as const;
  return names.map((name) => ({ name, port: PORTS[name] }));
}

export function podTemplate(cluster: MemgraphCluster, role: Role): PodTemplateSpec {
  const { labels, scheduling, securityContext = DEFAULT_ACCOUNT } = cluster.spec;
  const placement = scheduling?.[role];
  const podAntiAffinity = antiAffinity(cluster, role);
  const flagsHash = createHash("sha256").update(flagFile(cluster, role)).digest("hex");
  return {
    metadata: {
      labels: labelsOf(cluster, role, labels?.[role]?.podLabels),
      // Memgraph reads the file once, so a change must make the pods outdated.
      annotations: { "memgraph.com/flags-hash": flagsHash },
    },
    spec: {
      automountServiceAccountToken: false,
      // A Service could inject MEMGRAPH_COORDINATOR_PORT, and Memgraph would then ignore its flags.
      enableServiceLinks: false,
      terminationGracePeriodSeconds: 300,
      securityContext: {
        ...securityContext,
        runAsNonRoot: true,
        seccompProfile: { type: "RuntimeDefault" },
      },
      affinity: podAntiAffinity && { podAntiAffinity },
      nodeSelector: placement?.nodeSelector,
      tolerations: placement?.tolerations,
      priorityClassName: placement?.priorityClassName,
      topologySpreadConstraints: placement?.topologySpreadConstraints?.map((constraint) => ({
        labelSelector: { matchLabels: selectorLabels(cluster, role) },
        ...constraint,
      })),
      containers: [container(cluster, role)],
      volumes: [
        { name: "flags", configMap: { name: flagsName(cluster, role) } },
        { name: "tmp", emptyDir: {} },
      ],
    },
  };
}

function container(cluster: MemgraphCluster, role: Role): Container {
  const { image, readinessProbe, resources, storage } = cluster.spec;
  return {
    name: "memgraph",
    image: `${image.repository}:${image.tag}`,
    imagePullPolicy: image.pullPolicy,
    command: role === "data" ? [PROGRAM] : coordinatorCommand(cluster),
    args: [
      // First, because the last occurrence of a flag wins.
      `--flag-file=${FLAG_FOLDER}/${FLAG_FILE}`,
      `--bolt-port=${PORTS.bolt}`,
      `--management-port=${PORTS.management}`,
      `--metrics-port=${PORTS.metrics}`,
      "--metrics-format=OpenMetrics",
      `--data-directory=${VOLUME}/mg_data`,
      // Left out, it would default to a path on the read-only root.
      `--log-file=${storage[role].fileLogging ? `${VOLUME}/logs/memgraph.log` : ""}`,
      ...role === "data" ? [] : [`--coordinator-port=${PORTS.coordinator}`],
    ],
    env: environment(cluster, role),
    ports: portsOf(role).map(({ name, port }) => ({ name, containerPort: port })),
    // No port opens until recovery ends, so a liveness or startup probe could kill it for ever.
    readinessProbe: {
      ...readinessProbe,
      tcpSocket: { port: role === "data" ? PORTS.bolt : PORTS.coordinator },
    },
    resources: resources?.[role],
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      runAsNonRoot: true,
      capabilities: { drop: ["ALL"] },
      seccompProfile: { type: "RuntimeDefault" },
    },
    volumeMounts: [
      { name: CLAIM_TEMPLATE, mountPath: VOLUME },
      { name: "flags", mountPath: FLAG_FOLDER, readOnly: true },
      { name: "tmp", mountPath: "/tmp" },
    ],
  };
}

/** A coordinator's Raft id is its pod's ordinal, which only a shell can cut from the name. */
function coordinatorCommand(cluster: MemgraphCluster): string[] {
  const script = `exec ${PROGRAM} "$@" --coordinator-id="\${POD_NAME##*-}" ` +
    `--coordinator-hostname="$POD_NAME.${domainOf(cluster, "coordinators")}"`;
  return ["/bin/sh", "-c", script, "memgraph"];
}

function environment({ spec: { secrets, extraEnv } }: MemgraphCluster, role: Role): EnvVar[] {
  const fromSecret = (name: string, key: string): EnvVar => ({
    name,
    valueFrom: { secretKeyRef: { name: secrets.name, key } },
  });
  return [
    fromSecret("MEMGRAPH_ENTERPRISE_LICENSE", secrets.licenseKey),
    fromSecret("MEMGRAPH_ORGANIZATION_NAME", secrets.organizationKey),
    { name: "POD_NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
    // The kubelet expands $(NAME) and halves $$, so dollars are doubled to stay as written.
    ...(extraEnv?.[role] ?? []).map(({ name, value }) => ({
      name,
      value: value?.replaceAll("$", () => "$$"),
    })),
  ];
}

function antiAffinity(cluster: MemgraphCluster, role: Role): PodAntiAffinity | undefined {
  const { podAntiAffinity: rule, [role]: placement } = cluster.spec.scheduling ?? {};
  const theirs = placement?.podAntiAffinity;
  if (!rule) return theirs;
  const matchLabels = selectorLabels(cluster, rule.scope === "role" ? role : undefined);
  const term = { labelSelector: { matchLabels }, topologyKey: rule.topologyKey };
  if (rule.type === "required") {
    const terms = theirs?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
    return { ...theirs, requiredDuringSchedulingIgnoredDuringExecution: [term, ...terms] };
  }
  const ours = { weight: 100, podAffinityTerm: term };
  const terms = theirs?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  return { ...theirs, preferredDuringSchedulingIgnoredDuringExecution: [ours, ...terms] };
}
