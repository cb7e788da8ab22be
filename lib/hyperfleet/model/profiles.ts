import type { HyperFleetConfigSpec } from "../../gen/hyperfleet.ts";

interface Profile {
  readonly replicas: number;
  readonly requests: Record<"cpu" | "memory", string>;
  readonly limits: Record<"cpu" | "memory", string>;
}

/** Replicas may migrate at the same time: the API takes an advisory lock in PostgreSQL. */
export const PROFILES: Record<HyperFleetConfigSpec["api"]["profile"], Profile> = {
  small: {
    replicas: 1,
    requests: { cpu: "100m", memory: "128Mi" },
    limits: { cpu: "500m", memory: "512Mi" },
  },
  medium: {
    replicas: 2,
    requests: { cpu: "250m", memory: "256Mi" },
    limits: { cpu: "1", memory: "1Gi" },
  },
  large: {
    replicas: 3,
    requests: { cpu: "500m", memory: "512Mi" },
    limits: { cpu: "2", memory: "2Gi" },
  },
};
