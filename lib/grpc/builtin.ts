/** The standard services that every server offers without credentials. */
import { aborted, onAbort, Scope } from "../base/signal.ts";
import files from "../gen/proto/descriptors.json" with { type: "json" };
import { Health, ServingStatus } from "../gen/proto/health.ts";
import { ServerReflection as ServerReflectionAlpha } from "../gen/proto/reflection-alpha.ts";
import {
  ServerReflection,
  type ServerReflectionRequest,
  type ServerReflectionResponse,
} from "../gen/proto/reflection.ts";
import type { Init } from "../gen/rpc.ts";
import { messagesIn } from "./framing.ts";
import {
  decodeRequest,
  type Duplex,
  encodeFrame,
  implement,
  type Route,
  type Service,
} from "./service.ts";
import { Code, GrpcError } from "./status.ts";

/** The given services, with health and reflection. */
export function withBuiltins(services: readonly Service[], mostStreams: number): Service[] {
  const names = [...services, Health, ServerReflection, ServerReflectionAlpha]
    .map(({ name }) => name).sort();
  const reflection = { serverReflectionInfo: (duplex: Duplex) => reflect(names, duplex) };
  const builtins = [
    health(new Set(["", ...names])),
    implement(ServerReflection, reflection),
    implement(ServerReflectionAlpha, reflection),
  ];
  return [...services, ...capStreams(builtins, mostStreams)];
}

function capStreams(services: Service[], most: number): Service[] {
  let open = 0;
  const capped = (route: Route): Route => ({
    method: route.method,
    async run(call) {
      if (open >= most) throw new GrpcError(Code.RESOURCE_EXHAUSTED, "too many streams are open");
      open++;
      await route.run(call).finally(() => open--);
    },
  });
  return services.map(({ name, routes }) => ({
    name,
    routes: routes.map((route) => route.method.kind === "unary" ? route : capped(route)),
  }));
}

function health(known: ReadonlySet<string>): Service {
  return implement(Health, {
    check({ service }, { draining }) {
      if (!known.has(service)) throw new GrpcError(Code.NOT_FOUND, "unknown service");
      return { status: draining.aborted ? ServingStatus.NOT_SERVING : ServingStatus.SERVING };
    },
    async *watch({ service }, call) {
      using scope = new Scope(call.signal);
      using _draining = onAbort(call.draining, () => scope.abort());
      yield { status: known.has(service) ? ServingStatus.SERVING : ServingStatus.SERVICE_UNKNOWN };
      await aborted(scope.signal);
      if (known.has(service)) yield { status: ServingStatus.NOT_SERVING };
    },
  });
}

async function reflect(services: string[], duplex: Duplex): Promise<void> {
  const { request, response } = ServerReflection.methods.serverReflectionInfo;
  for (let frames; (frames = await duplex.read());) {
    for (const message of messagesIn(frames)) {
      const question = decodeRequest(request, message);
      const echo = { validHost: question.host, originalRequest: question };
      await duplex.write(encodeFrame(response, { ...echo, ...answer(services, question) }));
    }
  }
}

function answer(
  services: string[],
  question: ServerReflectionRequest,
): Init<ServerReflectionResponse> {
  const { listServices, fileByFilename, allExtensionNumbersOfType: type } = question;
  if (listServices !== undefined) {
    return { listServicesResponse: { service: services.map((name) => ({ name })) } };
  }
  const symbol = question.fileContainingSymbol ?? type ?? "";
  const file = files.find((file) => file.name === fileByFilename || file.symbols.includes(symbol));
  if (!file) return { errorResponse: { errorCode: Code.NOT_FOUND, errorMessage: "not found" } };
  if (type !== undefined) return { allExtensionNumbersResponse: { baseTypeName: type } };
  // A set visits what is added during the walk, so this gathers imports at every depth.
  const needed = new Set([file]);
  for (const { imports } of needed) {
    for (const other of files) if (imports.some((name) => name === other.name)) needed.add(other);
  }
  const fileDescriptorProto = [...needed].map(({ descriptor }) =>
    Uint8Array.fromBase64(descriptor)
  );
  return { fileDescriptorResponse: { fileDescriptorProto } };
}
