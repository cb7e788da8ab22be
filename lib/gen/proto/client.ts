// Generated from proto/ by `deno task gen`. Do not edit.
import { codec } from "../rpc.ts";
import * as pb from "./codecs.js";
import type { Duration, Empty, FieldMask, Timestamp } from "./google.ts";
import type { Condition, ExporterStatus } from "./jumpstarter.ts";

export const ClientService = {
  name: "jumpstarter.client.v1.ClientService",
  methods: {
    getExporter: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/GetExporter",
      request: codec<GetExporterRequest>(pb.jumpstarter.client.v1.GetExporterRequest),
      response: codec<Exporter>(pb.jumpstarter.client.v1.Exporter),
    },
    listExporters: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/ListExporters",
      request: codec<ListExportersRequest>(pb.jumpstarter.client.v1.ListExportersRequest),
      response: codec<ListExportersResponse>(pb.jumpstarter.client.v1.ListExportersResponse),
    },
    getLease: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/GetLease",
      request: codec<GetLeaseRequest>(pb.jumpstarter.client.v1.GetLeaseRequest),
      response: codec<Lease>(pb.jumpstarter.client.v1.Lease),
    },
    listLeases: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/ListLeases",
      request: codec<ListLeasesRequest>(pb.jumpstarter.client.v1.ListLeasesRequest),
      response: codec<ListLeasesResponse>(pb.jumpstarter.client.v1.ListLeasesResponse),
    },
    createLease: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/CreateLease",
      request: codec<CreateLeaseRequest>(pb.jumpstarter.client.v1.CreateLeaseRequest),
      response: codec<Lease>(pb.jumpstarter.client.v1.Lease),
    },
    updateLease: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/UpdateLease",
      request: codec<UpdateLeaseRequest>(pb.jumpstarter.client.v1.UpdateLeaseRequest),
      response: codec<Lease>(pb.jumpstarter.client.v1.Lease),
    },
    deleteLease: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/DeleteLease",
      request: codec<DeleteLeaseRequest>(pb.jumpstarter.client.v1.DeleteLeaseRequest),
      response: codec<Empty>(pb.google.protobuf.Empty),
    },
    rotateToken: {
      kind: "unary",
      path: "/jumpstarter.client.v1.ClientService/RotateToken",
      request: codec<RotateTokenRequest>(pb.jumpstarter.client.v1.RotateTokenRequest),
      response: codec<RotateTokenResponse>(pb.jumpstarter.client.v1.RotateTokenResponse),
    },
  },
} as const;

export interface Exporter {
  name: string;
  labels: Record<string, string>;
  online: boolean;
  status: ExporterStatus;
  statusMessage: string;
  enabled?: boolean;
  deprecatedLabels: Record<string, string>;
}

export interface Lease {
  name: string;
  selector: string;
  duration?: Duration;
  effectiveDuration?: Duration;
  beginTime?: Timestamp;
  effectiveBeginTime?: Timestamp;
  endTime?: Timestamp;
  effectiveEndTime?: Timestamp;
  client?: string;
  exporter?: string;
  conditions: Condition[];
  exporterName?: string;
  tags: Record<string, string>;
  allowDisabled: boolean;
  context: Record<string, string>;
  deprecatedLabels: Record<string, string>;
}

export interface GetExporterRequest {
  name: string;
  showHiddenLabels: boolean;
}

export interface ListExportersRequest {
  parent: string;
  pageSize: number;
  pageToken: string;
  filter: string;
  showHiddenLabels: boolean;
}

export interface ListExportersResponse {
  exporters: Exporter[];
  nextPageToken: string;
}

export interface GetLeaseRequest {
  name: string;
}

export interface ListLeasesRequest {
  parent: string;
  pageSize: number;
  pageToken: string;
  filter: string;
  onlyActive?: boolean;
  tagFilter: string;
}

export interface ListLeasesResponse {
  leases: Lease[];
  nextPageToken: string;
}

export interface CreateLeaseRequest {
  parent: string;
  leaseId: string;
  lease?: Lease;
}

export interface UpdateLeaseRequest {
  lease?: Lease;
  updateMask?: FieldMask;
}

export interface DeleteLeaseRequest {
  name: string;
}

export interface RotateTokenRequest {
  parent: string;
}

export interface RotateTokenResponse {
  token: string;
  expiry?: Timestamp;
}
