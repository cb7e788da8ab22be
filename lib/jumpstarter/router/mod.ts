/** A router alone, at an address of its own, so that controllers can come and go beside it. */
import { SECOND } from "../../base/clock.ts";
import { aborted, NEVER, Scope, sleep } from "../../base/signal.ts";
import { TaskGroup } from "../../base/tasks.ts";
import { Client, Exporter } from "../../gen/jumpstarter.ts";
import type { Controller, Runtime } from "../../runtime/mod.ts";
import { loadRouterKey } from "../auth/keys.ts";
import { Changes } from "../changes.ts";
import { Settings } from "../config/mod.ts";
import { activeLeases } from "../lab.ts";
import { Port, type PortFlags } from "../port.ts";
import { Beacon } from "../replicas/beacon.ts";
import { ServingCertificate } from "../tls/mod.ts";
import { LeaseGate } from "./gate.ts";
import { Router } from "./router.ts";

/** Time for controllers to hear that we drain, and for the last tickets they issued to arrive. */
const NOTICE = 1.5 * SECOND;

export function standaloneRouter(runtime: Runtime, flags: PortFlags): Controller {
  const { namespace, clock } = runtime;
  const endpoint = runtime.env("GRPC_ROUTER_ENDPOINT") ?? "localhost:8083";
  const certificate = new ServingCertificate(runtime, endpoint, "GRPC_ROUTER_ENDPOINT");
  const settings = new Settings(runtime);
  const port = new Port(flags, certificate, settings);
  const lab = {
    namespace,
    clock,
    leases: activeLeases(runtime),
    exporters: runtime.cache(Exporter, namespace),
    clients: runtime.cache(Client, namespace),
  };
  const gate = new LeaseGate(lab, new Changes(lab));

  return {
    async serve(ready, signal) {
      await settings.check();
      const key = await loadRouterKey(runtime, signal);
      await certificate.start(signal);
      const router = new Router({ key: () => key, gate, clock });
      await using grpc = await port.open({ services: [router.service] });
      const beacon = new Beacon(runtime, { role: "router", endpoint }, router);
      await beacon.start(signal);
      await using upkeep = new TaskGroup(NEVER);
      for (const part of [certificate, beacon]) upkeep.spawn((s) => part.run(s));
      ready();

      await Promise.race([aborted(signal), aborted(upkeep.signal)]);
      beacon.drain();
      using patience = new Scope(NEVER, port.drainTimeout, clock);
      await sleep(NOTICE, patience.signal, clock);
      await router.drain(patience.signal);
      await grpc.drain(SECOND);
    },
  };
}
