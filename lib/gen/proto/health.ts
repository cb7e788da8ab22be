// Generated from proto/ by `deno task gen`. Do not edit.
import { codec } from "../rpc.ts";
import * as pb from "./codecs.js";

export const Health = {
  name: "grpc.health.v1.Health",
  methods: {
    check: {
      kind: "unary",
      path: "/grpc.health.v1.Health/Check",
      request: codec<HealthCheckRequest>(pb.grpc.health.v1.HealthCheckRequest),
      response: codec<HealthCheckResponse>(pb.grpc.health.v1.HealthCheckResponse),
    },
    watch: {
      kind: "stream",
      path: "/grpc.health.v1.Health/Watch",
      request: codec<HealthCheckRequest>(pb.grpc.health.v1.HealthCheckRequest),
      response: codec<HealthCheckResponse>(pb.grpc.health.v1.HealthCheckResponse),
    },
  },
} as const;

export interface HealthCheckRequest {
  service: string;
}

export interface HealthCheckResponse {
  status: ServingStatus;
}

export const ServingStatus = {
  UNKNOWN: 0,
  SERVING: 1,
  NOT_SERVING: 2,
  SERVICE_UNKNOWN: 3,
} as const;
/** A newer peer can send a value that has no name here. */
export type ServingStatus = number;
