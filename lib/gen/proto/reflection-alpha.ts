// Generated from proto/ by `deno task gen`. Do not edit.
import { codec } from "../rpc.ts";
import * as pb from "./codecs.js";
import type { ServerReflectionRequest, ServerReflectionResponse } from "./reflection.ts";

export const ServerReflection = {
  name: "grpc.reflection.v1alpha.ServerReflection",
  methods: {
    serverReflectionInfo: {
      kind: "duplex",
      path: "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
      request: codec<ServerReflectionRequest>(pb.grpc.reflection.v1.ServerReflectionRequest),
      response: codec<ServerReflectionResponse>(pb.grpc.reflection.v1.ServerReflectionResponse),
    },
  },
} as const;
