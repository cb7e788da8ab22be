/** The pod that runs the HyperFleet API. */
import type { Container, PodSpec, Probe } from "../../gen/builtin.ts";
import type { Labels } from "../../gen/resource.ts";
import { API_CONFIG, apiSecrets, PORTS, secretFolder } from "./api-config.ts";
import type { Inputs } from "./component.ts";
import { PROFILES } from "./profiles.ts";

export const API = "hyperfleet-api";

export const API_SELECTOR: Labels = {
  "app.kubernetes.io/name": API,
  "app.kubernetes.io/instance": "cluster",
  "app.kubernetes.io/component": "api",
};

const IMAGE = "quay.io/redhat-services-prod/hyperfleet-tenant/hyperfleet/hyperfleet-api:0.4.0";
const CONFIG_FOLDER = "/etc/hyperfleet";

/** The key of the database Secret behind each of the API's settings. */
const DATABASE_KEYS = {
  HOST: "db.host",
  PORT: "db.port",
  NAME: "db.name",
  USERNAME: "db.user",
  PASSWORD: "db.password",
};

export function apiPod(inputs: Inputs): PodSpec {
  const shared = container(inputs);
  const spread = {
    maxSkew: 1,
    topologyKey: "kubernetes.io/hostname",
    // A preference, so that a small cluster still has room for a surge.
    whenUnsatisfiable: "ScheduleAnyway",
    labelSelector: { matchLabels: API_SELECTOR },
  } as const;
  return {
    serviceAccountName: API,
    automountServiceAccountToken: false,
    terminationGracePeriodSeconds: 70,
    // No uid or fsGroup: OpenShift assigns them.
    securityContext: { runAsNonRoot: true },
    topologySpreadConstraints: PROFILES[inputs.spec.api.profile].replicas > 1
      ? [spread]
      : undefined,
    initContainers: [{ name: "db-migrate", command: [`/app/${API}`, "migrate"], ...shared }],
    containers: [{
      name: API,
      args: ["serve"],
      ports: Object.entries(PORTS)
        .map(([name, containerPort]) => ({ name, containerPort, protocol: "TCP" })),
      livenessProbe: probe("/healthz", { delay: 15, period: 20, timeout: 5 }),
      readinessProbe: probe("/readyz", { delay: 5, period: 5, timeout: 3 }),
      ...shared,
    }],
    volumes: [
      { name: "config", configMap: { name: API_CONFIG.configMap } },
      { name: "tmp", emptyDir: {} },
      ...apiSecrets(inputs.spec)
        .map(({ role, name }) => ({ name: role, secret: { secretName: name } })),
    ],
  };
}

/** What the migration and the server have in common. */
function container({ spec, apiImage = IMAGE }: Inputs): Omit<Container, "name"> {
  const { requests, limits } = PROFILES[spec.api.profile];
  return {
    image: apiImage,
    imagePullPolicy: "Always",
    workingDir: "/app",
    env: [
      { name: "HYPERFLEET_CONFIG", value: `${CONFIG_FOLDER}/${API_CONFIG.key}` },
      ...Object.entries(DATABASE_KEYS).map(([setting, key]) => ({
        name: `HYPERFLEET_DATABASE_${setting}_FILE`,
        value: `${secretFolder("database")}/${key}`,
      })),
    ],
    volumeMounts: [
      { name: "config", mountPath: CONFIG_FOLDER, readOnly: true },
      { name: "tmp", mountPath: "/tmp" },
      ...apiSecrets(spec)
        .map(({ role }) => ({ name: role, mountPath: secretFolder(role), readOnly: true })),
    ],
    resources: { requests, limits },
    securityContext: {
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
      seccompProfile: { type: "RuntimeDefault" },
    },
  };
}

function probe(path: string, seconds: Record<"delay" | "period" | "timeout", number>): Probe {
  return {
    httpGet: { path, port: "health" },
    initialDelaySeconds: seconds.delay,
    periodSeconds: seconds.period,
    timeoutSeconds: seconds.timeout,
    failureThreshold: 3,
  };
}
