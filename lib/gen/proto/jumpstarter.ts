// Generated from proto/ by `deno task gen`. Do not edit.
import { codec } from "../rpc.ts";
import * as pb from "./codecs.js";
import type { Duration, Timestamp } from "./google.ts";

export const ExporterStatus = {
  UNSPECIFIED: 0,
  OFFLINE: 1,
  AVAILABLE: 2,
  BEFORE_LEASE_HOOK: 3,
  LEASE_READY: 4,
  AFTER_LEASE_HOOK: 5,
  BEFORE_LEASE_HOOK_FAILED: 6,
  AFTER_LEASE_HOOK_FAILED: 7,
} as const;
/** A newer peer can send a value that has no name here. */
export type ExporterStatus = number;

export interface LabelSelectorRequirement {
  key: string;
  operator: string;
  values: string[];
}

export interface LabelSelector {
  matchExpressions: LabelSelectorRequirement[];
  matchLabels: Record<string, string>;
}

export interface Time {
  seconds?: number;
  nanos?: number;
}

export interface Condition {
  type?: string;
  status?: string;
  observedGeneration?: number;
  lastTransitionTime?: Time;
  reason?: string;
  message?: string;
}

export const ControllerService = {
  name: "jumpstarter.v1.ControllerService",
  methods: {
    register: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/Register",
      request: codec<RegisterRequest>(pb.jumpstarter.v1.RegisterRequest),
      response: codec<RegisterResponse>(pb.jumpstarter.v1.RegisterResponse),
    },
    unregister: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/Unregister",
      request: codec<UnregisterRequest>(pb.jumpstarter.v1.UnregisterRequest),
      response: codec<UnregisterResponse>(pb.jumpstarter.v1.UnregisterResponse),
    },
    reportStatus: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/ReportStatus",
      request: codec<ReportStatusRequest>(pb.jumpstarter.v1.ReportStatusRequest),
      response: codec<ReportStatusResponse>(pb.jumpstarter.v1.ReportStatusResponse),
    },
    listen: {
      kind: "stream",
      path: "/jumpstarter.v1.ControllerService/Listen",
      request: codec<ListenRequest>(pb.jumpstarter.v1.ListenRequest),
      response: codec<ListenResponse>(pb.jumpstarter.v1.ListenResponse),
    },
    status: {
      kind: "stream",
      path: "/jumpstarter.v1.ControllerService/Status",
      request: codec<StatusRequest>(pb.jumpstarter.v1.StatusRequest),
      response: codec<StatusResponse>(pb.jumpstarter.v1.StatusResponse),
    },
    getServiceEndpoints: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/GetServiceEndpoints",
      request: codec<GetServiceEndpointsRequest>(pb.jumpstarter.v1.GetServiceEndpointsRequest),
      response: codec<GetServiceEndpointsResponse>(pb.jumpstarter.v1.GetServiceEndpointsResponse),
    },
    releaseLease: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/ReleaseLease",
      request: codec<ReleaseLeaseRequest>(pb.jumpstarter.v1.ReleaseLeaseRequest),
      response: codec<ReleaseLeaseResponse>(pb.jumpstarter.v1.ReleaseLeaseResponse),
    },
    dial: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/Dial",
      request: codec<DialRequest>(pb.jumpstarter.v1.DialRequest),
      response: codec<DialResponse>(pb.jumpstarter.v1.DialResponse),
    },
    getLease: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/GetLease",
      request: codec<GetLeaseRequest>(pb.jumpstarter.v1.GetLeaseRequest),
      response: codec<GetLeaseResponse>(pb.jumpstarter.v1.GetLeaseResponse),
    },
    requestLease: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/RequestLease",
      request: codec<RequestLeaseRequest>(pb.jumpstarter.v1.RequestLeaseRequest),
      response: codec<RequestLeaseResponse>(pb.jumpstarter.v1.RequestLeaseResponse),
    },
    listLeases: {
      kind: "unary",
      path: "/jumpstarter.v1.ControllerService/ListLeases",
      request: codec<ListLeasesRequest>(pb.jumpstarter.v1.ListLeasesRequest),
      response: codec<ListLeasesResponse>(pb.jumpstarter.v1.ListLeasesResponse),
    },
  },
} as const;

export interface RegisterRequest {
  labels: Record<string, string>;
  reports: DriverInstanceReport[];
}

export interface DriverInstanceReport {
  uuid: string;
  parentUuid?: string;
  labels: Record<string, string>;
  description?: string;
  methodsDescription: Record<string, string>;
}

export interface RegisterResponse {
  uuid: string;
}

export interface UnregisterRequest {
  reason: string;
}

export type UnregisterResponse = Record<never, never>;

export interface ReportStatusRequest {
  status: ExporterStatus;
  message?: string;
  releaseLease?: boolean;
}

export type ReportStatusResponse = Record<never, never>;

export interface ListenRequest {
  leaseName: string;
}

export interface ListenResponse {
  routerEndpoint: string;
  routerToken: string;
}

export type StatusRequest = Record<never, never>;

export interface StatusResponse {
  leased: boolean;
  leaseName?: string;
  clientName?: string;
  context: Record<string, string>;
}

export type GetServiceEndpointsRequest = Record<never, never>;

export interface GetServiceEndpointsResponse {
  telemetryEndpoints: TelemetryEndpoint[];
}

export interface TelemetryEndpoint {
  endpoint: string;
  certificate: string;
  minSeverity: string;
}

export interface ReleaseLeaseRequest {
  name: string;
}

export type ReleaseLeaseResponse = Record<never, never>;

export interface DialRequest {
  leaseName: string;
}

export interface DialResponse {
  routerEndpoint: string;
  routerToken: string;
}

export interface GetLeaseRequest {
  name: string;
}

export interface GetLeaseResponse {
  duration?: Duration;
  selector?: LabelSelector;
  beginTime?: Timestamp;
  endTime?: Timestamp;
  exporterUuid?: string;
  conditions: Condition[];
}

export interface RequestLeaseRequest {
  duration?: Duration;
  selector?: LabelSelector;
}

export interface RequestLeaseResponse {
  name: string;
}

export type ListLeasesRequest = Record<never, never>;

export interface ListLeasesResponse {
  names: string[];
}

export const RouterService = {
  name: "jumpstarter.v1.RouterService",
  methods: {
    stream: {
      kind: "duplex",
      path: "/jumpstarter.v1.RouterService/Stream",
      request: codec<StreamRequest>(pb.jumpstarter.v1.StreamRequest),
      response: codec<StreamResponse>(pb.jumpstarter.v1.StreamResponse),
    },
  },
} as const;

export const FrameType = {
  DATA: 0,
  RST_STREAM: 3,
  PING: 6,
  GOAWAY: 7,
} as const;
/** A newer peer can send a value that has no name here. */
export type FrameType = number;

export interface StreamRequest {
  payload: Uint8Array;
  frameType: FrameType;
}

export interface StreamResponse {
  payload: Uint8Array;
  frameType: FrameType;
}

export const TelemetryService = {
  name: "jumpstarter.v1.TelemetryService",
  methods: {
    pushLogs: {
      kind: "unary",
      path: "/jumpstarter.v1.TelemetryService/PushLogs",
      request: codec<PushLogsRequest>(pb.jumpstarter.v1.PushLogsRequest),
      response: codec<PushLogsResponse>(pb.jumpstarter.v1.PushLogsResponse),
    },
  },
} as const;

export interface PushLogsRequest {
  entries: LogEntry[];
}

export interface PushLogsResponse {
  accepted: number;
  dropped: number;
}

export interface LogEntry {
  timestamp?: Timestamp;
  severity: string;
  message: string;
  component: string;
  exporter: string;
  lease: string;
  client: string;
  operation: string;
  result: string;
  driverType: string;
  extraFields: Record<string, string>;
  namespace: string;
}
