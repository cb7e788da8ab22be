// Generated from proto/ by `deno task gen`. Do not edit.
import type { MessageClass } from "../rpc.ts";

export const grpc: {
  health: {
    v1: {
      HealthCheckRequest: MessageClass;
      HealthCheckResponse: MessageClass;
    };
  };
  reflection: {
    v1: {
      ServerReflectionRequest: MessageClass;
      ExtensionRequest: MessageClass;
      ServerReflectionResponse: MessageClass;
      FileDescriptorResponse: MessageClass;
      ExtensionNumberResponse: MessageClass;
      ListServiceResponse: MessageClass;
      ServiceResponse: MessageClass;
      ErrorResponse: MessageClass;
    };
    v1alpha: unknown;
  };
};
export const jumpstarter: {
  client: {
    v1: {
      Exporter: MessageClass;
      Lease: MessageClass;
      GetExporterRequest: MessageClass;
      ListExportersRequest: MessageClass;
      ListExportersResponse: MessageClass;
      GetLeaseRequest: MessageClass;
      ListLeasesRequest: MessageClass;
      ListLeasesResponse: MessageClass;
      CreateLeaseRequest: MessageClass;
      UpdateLeaseRequest: MessageClass;
      DeleteLeaseRequest: MessageClass;
      RotateTokenRequest: MessageClass;
      RotateTokenResponse: MessageClass;
    };
  };
  v1: {
    LabelSelectorRequirement: MessageClass;
    LabelSelector: MessageClass;
    Time: MessageClass;
    Condition: MessageClass;
    RegisterRequest: MessageClass;
    DriverInstanceReport: MessageClass;
    RegisterResponse: MessageClass;
    UnregisterRequest: MessageClass;
    UnregisterResponse: MessageClass;
    ReportStatusRequest: MessageClass;
    ReportStatusResponse: MessageClass;
    ListenRequest: MessageClass;
    ListenResponse: MessageClass;
    StatusRequest: MessageClass;
    StatusResponse: MessageClass;
    GetServiceEndpointsRequest: MessageClass;
    GetServiceEndpointsResponse: MessageClass;
    TelemetryEndpoint: MessageClass;
    ReleaseLeaseRequest: MessageClass;
    ReleaseLeaseResponse: MessageClass;
    DialRequest: MessageClass;
    DialResponse: MessageClass;
    GetLeaseRequest: MessageClass;
    GetLeaseResponse: MessageClass;
    RequestLeaseRequest: MessageClass;
    RequestLeaseResponse: MessageClass;
    ListLeasesRequest: MessageClass;
    ListLeasesResponse: MessageClass;
    StreamRequest: MessageClass;
    StreamResponse: MessageClass;
    PushLogsRequest: MessageClass;
    PushLogsResponse: MessageClass;
    LogEntry: MessageClass;
  };
};
export const google: {
  protobuf: {
    Duration: MessageClass;
    Empty: MessageClass;
    FieldMask: MessageClass;
    Timestamp: MessageClass;
  };
};
