// Generated from proto/ by `deno task gen`. Do not edit.
import { codec } from "../rpc.ts";
import * as pb from "./codecs.js";

export const ServerReflection = {
  name: "grpc.reflection.v1.ServerReflection",
  methods: {
    serverReflectionInfo: {
      kind: "duplex",
      path: "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
      request: codec<ServerReflectionRequest>(pb.grpc.reflection.v1.ServerReflectionRequest),
      response: codec<ServerReflectionResponse>(pb.grpc.reflection.v1.ServerReflectionResponse),
    },
  },
} as const;

export interface ServerReflectionRequest {
  host: string;
  fileByFilename?: string;
  fileContainingSymbol?: string;
  fileContainingExtension?: ExtensionRequest;
  allExtensionNumbersOfType?: string;
  listServices?: string;
}

export interface ExtensionRequest {
  containingType: string;
  extensionNumber: number;
}

export interface ServerReflectionResponse {
  validHost: string;
  originalRequest?: ServerReflectionRequest;
  fileDescriptorResponse?: FileDescriptorResponse;
  allExtensionNumbersResponse?: ExtensionNumberResponse;
  listServicesResponse?: ListServiceResponse;
  errorResponse?: ErrorResponse;
}

export interface FileDescriptorResponse {
  fileDescriptorProto: Uint8Array[];
}

export interface ExtensionNumberResponse {
  baseTypeName: string;
  extensionNumber: number[];
}

export interface ListServiceResponse {
  service: ServiceResponse[];
}

export interface ServiceResponse {
  name: string;
}

export interface ErrorResponse {
  errorCode: number;
  errorMessage: string;
}
