import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { systemClock } from "../../lib/base/clock.ts";
import { aborted } from "../../lib/base/signal.ts";
import { ClientService } from "../../lib/gen/proto/client.ts";
import { ControllerService, TelemetryService } from "../../lib/gen/proto/jumpstarter.ts";
import { Code, GrpcError, implement } from "../../lib/grpc/mod.ts";
import { Router } from "../../lib/jumpstarter/router/router.ts";
import { signTicket } from "../../lib/jumpstarter/router/tokens.ts";
import { aTicket, KEY } from "../router/lab.ts";
import { Captured } from "../support/command.ts";
import { jmpPython } from "../support/jmp.ts";
import { tool } from "../support/tools.ts";
import { startServer } from "./server.ts";

const gate = { admit: () => Promise.resolve(new AbortController().signal) };
const services = [
  new Router({ key: () => KEY, gate, clock: systemClock }).service,
  implement(TelemetryService, {}),
  implement(ClientService, { createLease: ({ lease }) => lease }),
  implement(ControllerService, {
    async dial({ leaseName }, call) {
      if (leaseName === "slow") await aborted(call.signal);
      if (leaseName === "busy") throw new GrpcError(Code.FAILED_PRECONDITION, "not ready: 100% é");
      const routerToken = await signTicket(KEY, aTicket());
      return { routerEndpoint: JSON.stringify(call.metadata("x-name")), routerToken };
    },
    async *status() {
      yield {};
      yield { leased: true, leaseName: "nightly" };
    },
  }),
];

async function output(program, args, env) {
  const { success, stdout, stderr } = await new Captured(program, args, { env }).finished();
  assert.ok(success, stderr);
  return stdout;
}

Deno.test("grpcurl learns every service by reflection, and calls with what it learned", async () => {
  await using server = await startServer({ services });
  const program = await tool("grpcurl");
  const grpcurl = (flags, verb) => output(program, ["-insecure", ...flags, server.endpoint, verb]);
  const described = await grpcurl([], "describe");
  assert.deepEqual(described.match(/^\S+(?= is a service)/gm), [
    "grpc.health.v1.Health",
    "grpc.reflection.v1.ServerReflection",
    "grpc.reflection.v1alpha.ServerReflection",
    "jumpstarter.client.v1.ClientService",
    "jumpstarter.v1.ControllerService",
    "jumpstarter.v1.RouterService",
    "jumpstarter.v1.TelemetryService",
  ]);
  const lease = { duration: "90s", exporterName: "", tags: { team: "a" } };
  const body = ["-d", JSON.stringify({ lease })];
  assert.deepEqual(JSON.parse(await grpcurl(body, `${ClientService.name}/CreateLease`)), lease);
});

Deno.test("jmp's own gRPC code agrees with the server and the router", async () => {
  await using server = await startServer({ services });
  const python = await jmpPython();
  const script = fileURLToPath(new URL("interop.py", import.meta.url));
  assert.deepEqual(JSON.parse(await output(python, [script, server.endpoint], { CA: server.ca })), {
    "fields that differ from jmp's schema": [],
    "methods that only jmp knows": ["AuditStream"],
    "repeated metadata": '["a","b"]',
    "error": ["FAILED_PRECONDITION", "not ready: 100% é"],
    "deadline": "DEADLINE_EXCEEDED",
    "too large": "RESOURCE_EXHAUSTED",
    "too large once inflated": "RESOURCE_EXHAUSTED",
    "gzip": "OK",
    "two tokens": "UNAUTHENTICATED",
    "stream": [[false, ""], [true, "nightly"]],
    "half-close": ["question", "answer", "OK", "OK"],
    "normal end": [3_000_000, "OK"],
    "left before the peer came": [5, "OK"],
    "cancel": [0, "UNAVAILABLE"],
  });
});
