/**
 * The `exportersets` controller: pools of virtual targets. `model/` decides, `keeper.ts` and
 * `pass.ts` act, and a `Provisioner` runs each member, as a Pod or as a process.
 */
import { UserError } from "../../base/errors.ts";
import { gauge } from "../../base/metrics.ts";
import { type Controller, type Runtime, WorkQueue } from "../../runtime/mod.ts";
import { Keeper } from "./keeper.ts";
import { PROCESS } from "./model/process.ts";
import { QEMU } from "./model/qemu.ts";
import { PodProvisioner } from "./pods.ts";
import { ProcessProvisioner } from "./processes.ts";
import { lockOf, type Provisioner } from "./provisioner.ts";
import { Stock } from "./stock.ts";
import { watchSets } from "./triggers.ts";

const sizes = gauge("rollcall_pool_members", "Members of each pool, by state.", "pool", "state");

const PROVISIONERS = new Map<string, new (runtime: Runtime) => Provisioner>([
  [QEMU, PodProvisioner],
  [PROCESS, ProcessProvisioner],
]);

/** One controller, with a lock of its own, for each provisioner. */
export function exporterSets(
  runtime: Runtime,
  { provisioner: names = [QEMU] }: { readonly provisioner?: readonly string[] },
): Controller[] {
  const stock = new Stock(runtime);
  return [...new Set(names)].map((name) => {
    const Chosen = PROVISIONERS.get(name);
    if (Chosen) return controller(stock, new Chosen(runtime));
    const known = [...PROVISIONERS.keys()].join(", ");
    throw new UserError(`There is no provisioner ${JSON.stringify(name)}; choose from ${known}.`);
  });
}

function controller(stock: Stock, provisioner: Provisioner): Controller {
  return {
    lock: lockOf(provisioner.name),
    async serve(ready, signal) {
      ready();
      await provisioner.run?.(signal);
    },
    async lead(signal, contested) {
      const keeper = new Keeper(stock, provisioner, contested);
      const queue = new WorkQueue("exportersets", stock.runtime.clock);
      using _changes = watchSets(stock, provisioner, (set) => queue.add(set));
      using _deletions = stock.sets.subscribe((after, before) => {
        if (before && !after) keeper.forget(before);
      });
      using _metric = sizes.from(() => keeper.sizes());
      await queue.run((set, signal) => keeper.reconcile(set, signal), signal);
    },
  };
}
