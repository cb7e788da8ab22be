import { apiComponent } from "./api.ts";
import type { Entity } from "./api-config.ts";
import type { Bundles } from "./component.ts";

const CLOUD_ENTITIES: readonly Entity[] = [
  {
    kind: "Cluster",
    plural: "clusters",
    spec_schema_name: "ClusterSpec",
    required_adapters: ["validation", "dns", "pullsecret", "hypershift"],
    name_min_len: 3,
    name_max_len: 53,
    require_spec_schema: true,
  },
  {
    kind: "NodePool",
    plural: "nodepools",
    parent_kind: "Cluster",
    on_parent_delete: "cascade",
    spec_schema_name: "NodePoolSpec",
    required_adapters: ["validation", "hypershift"],
    name_min_len: 3,
    name_max_len: 15,
    require_spec_schema: true,
  },
  { kind: "Channel", plural: "channels", spec_schema_name: "ChannelSpec" },
  {
    kind: "Version",
    plural: "versions",
    parent_kind: "Channel",
    on_parent_delete: "restrict",
    spec_schema_name: "VersionSpec",
  },
  { kind: "WifConfig", plural: "wifconfigs", spec_schema_name: "WifConfigSpec" },
];

const BUNDLES: Record<Parameters<Bundles>[0], ReturnType<Bundles>> = {
  "cloud-capi": [apiComponent(CLOUD_ENTITIES)],
  // It has no entities yet, and an API without any would look healthy while serving no routes.
  "onprem-agent": undefined,
};

export const resolveBundle: Bundles = (bundle) => BUNDLES[bundle];
