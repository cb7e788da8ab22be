/**
 * The control plane of a Jumpstarter lab. Every replica serves every call; the leader also
 * schedules leases and watches over exporters and credentials.
 */
import { SECOND } from "../base/clock.ts";
import { aborted, NEVER, Scope, sleep } from "../base/signal.ts";
import { TaskGroup, together } from "../base/tasks.ts";
import { ClientService } from "../gen/proto/client.ts";
import { type GrpcServer, implement } from "../grpc/mod.ts";
import type { Controller, Runtime } from "../runtime/mod.ts";
import { Identity } from "./auth/mod.ts";
import { Changes } from "./changes.ts";
import { Settings } from "./config/mod.ts";
import { runExporters } from "./controllers/exporters.ts";
import { runPolicies } from "./controllers/policies.ts";
import { runRecords } from "./controllers/records.ts";
import { runScheduler } from "./controllers/scheduler.ts";
import { dashboard, type DashboardFlags } from "./dashboard/mod.ts";
import { runRetention } from "./history/retention.ts";
import { openLab } from "./lab.ts";
import { serveLogin } from "./login/mod.ts";
import { runMetrics } from "./metrics.ts";
import { LOCK } from "./model/names.ts";
import { Port, type PortFlags } from "./port.ts";
import { Beacon } from "./replicas/beacon.ts";
import { Listeners } from "./replicas/listeners.ts";
import { Peers } from "./replicas/peers.ts";
import { Presence } from "./replicas/presence.ts";
import { LeaseGate } from "./router/gate.ts";
import { Router } from "./router/router.ts";
import { clientHandlers } from "./services/client-service.ts";
import { controllerService } from "./services/controller-service.ts";
import type { Deps } from "./services/deps.ts";
import { Door } from "./services/door.ts";
import { toReadableError, translating } from "./services/errors.ts";
import { LeaseDesk } from "./services/leases.ts";
import { telemetryService } from "./services/telemetry.ts";
import { LabView } from "./view.ts";

export interface JumpstarterFlags extends PortFlags, DashboardFlags {
  readonly loginBindAddress: string;
}

export function jumpstarter(runtime: Runtime, flags: JumpstarterFlags): Controller {
  const deps = assemble(runtime);
  const { lab, view, settings, identity } = deps;
  return {
    lock: LOCK,
    serve: server(deps, flags),
    async lead(signal) {
      await settings.check();
      await together(signal, [
        (signal) => identity.reconcile(signal),
        (signal) => runScheduler(view, deps.presence, signal),
        (signal) => runExporters(view, deps.presence, signal),
        (signal) => runPolicies(lab, signal),
        (signal) => runRecords(view, signal),
        (signal) => runRetention(lab, settings, signal),
        (signal) => runMetrics(lab, signal),
      ]);
    },
  };
}

function assemble(runtime: Runtime): Deps {
  const lab = openLab(runtime);
  const settings = new Settings(runtime);
  const identity = new Identity(lab, settings);
  const peers = new Peers(runtime);
  const changes = new Changes(lab);
  const view = new LabView(lab, peers, settings);
  peers.subscribe(() => changes.ring("replicas"));
  return {
    lab,
    settings,
    identity,
    peers,
    changes,
    view,
    door: new Door(lab, identity, settings),
    presence: new Presence(lab, peers, settings, changes),
    listeners: new Listeners(lab, peers, changes),
    desk: new LeaseDesk(view, changes),
  };
}

/** Reads the flags now, so that a bad one is reported before anything starts. */
function server(deps: Deps, flags: JumpstarterFlags): Controller["serve"] {
  const { lab, settings, identity, changes, presence, listeners } = deps;
  const port = new Port(flags, identity.certificate, settings);
  const gate = new LeaseGate(lab, changes);
  const router = new Router({ key: () => identity.routerKey, gate, clock: lab.clock });
  const beacon = new Beacon(
    lab.runtime,
    { role: "controller", endpoint: identity.endpoint },
    router,
  );
  const client = clientHandlers(deps);
  const serveDashboard = dashboard(deps, flags);

  return async (ready, signal) => {
    await identity.start(signal);
    await beacon.start(signal);
    // These go on through the drain, since the calls that are finishing depend on them.
    await using upkeep = new TaskGroup(NEVER);
    for (const part of [identity, beacon, presence, listeners]) upkeep.spawn((s) => part.run(s));

    await using _login = serveLogin(identity, flags.loginBindAddress);
    await using _dashboard = serveDashboard();
    await using grpc = await port.open({
      services: [
        controllerService(deps),
        implement(ClientService, translating(toReadableError, client)),
        telemetryService(deps),
        router.service,
      ],
      fallback: async (...args) => (await import("./services/rest.ts")).answerRest(client, ...args),
    });
    ready();

    await Promise.race([aborted(signal), aborted(upkeep.signal)]);
    presence.leave();
    beacon.drain();
    await drain(grpc, router, port.drainTimeout);
  };
}

/** Streams move to another replica at once. Tunnels cannot, so they get time to finish. */
async function drain(grpc: GrpcServer, router: Router, timeout: number): Promise<void> {
  using patience = new Scope(NEVER, timeout);
  const lastCalls = router.drain(patience.signal).then(() => sleep(5 * SECOND, patience.signal));
  await Promise.race([grpc.drain(timeout), lastCalls]);
}
