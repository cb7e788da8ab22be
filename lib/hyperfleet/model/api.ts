/** The `api` component: the HyperFleet API server. */
import {
  ConfigMap,
  Deployment,
  PodDisruptionBudget,
  Role,
  RoleBinding,
  Service,
  ServiceAccount,
} from "../../gen/builtin.ts";
import { API_CONFIG, apiConfig, apiSecrets, type Entity, PORTS } from "./api-config.ts";
import { API, API_SELECTOR, apiPod } from "./api-pod.ts";
import {
  type Component,
  type Inputs,
  MANAGED,
  type Manifest,
  manifest,
  ofKind,
} from "./component.ts";
import { PROFILES } from "./profiles.ts";
import { reportRollout } from "./rollout.ts";

export function apiComponent(entities: readonly Entity[]): Component {
  const name = "api";
  return {
    name,
    secrets: apiSecrets,
    configKeys: [API_CONFIG],
    render: (inputs) => render(inputs, entities),
    report(observed) {
      const service = observed.applied.find(ofKind(Service))?.metadata;
      const endpoint = service && `${service.name}.${service.namespace}.svc:${PORTS.http}`;
      return { ...reportRollout(name, observed), endpoint };
    },
  };
}

function render(inputs: Inputs, entities: readonly Entity[]): Manifest[] {
  const { namespace } = inputs;
  const { replicas } = PROFILES[inputs.spec.api.profile];
  const labels = { ...API_SELECTOR, ...MANAGED };
  const metadata = { name: API, namespace, labels };
  const selector = { matchLabels: API_SELECTOR };
  const budget = manifest(PodDisruptionBudget, {
    metadata,
    // A pod that is not ready serves nobody, so it must not hold up a node's drain.
    spec: { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: "AlwaysAllow" },
  });
  return [
    manifest(ServiceAccount, { metadata }),
    manifest(Role, { metadata, rules: [] }),
    manifest(RoleBinding, {
      metadata,
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: Role.kind, name: API },
      subjects: [{ kind: ServiceAccount.kind, name: API, namespace }],
    }),
    manifest(ConfigMap, {
      metadata: { ...metadata, name: API_CONFIG.configMap },
      data: { [API_CONFIG.key]: apiConfig(inputs, entities) },
    }),
    manifest(Service, {
      metadata,
      spec: {
        type: "ClusterIP",
        selector: API_SELECTOR,
        ports: Object.entries(PORTS)
          .map(([name, port]) => ({ name, port, targetPort: name, protocol: "TCP" })),
      },
    }),
    manifest(Deployment, {
      metadata,
      spec: {
        replicas,
        selector,
        strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
        template: { metadata: { labels }, spec: apiPod(inputs) },
      },
    }),
    ...replicas > 1 ? [budget] : [],
  ];
}
