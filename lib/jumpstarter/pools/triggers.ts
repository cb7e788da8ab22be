/** Which changes are worth a pass, and for which sets. */
import type { Exporter } from "../../gen/jumpstarter.ts";
import { controllerOf } from "../../kube/meta.ts";
import { sameJson } from "../../kube/patch.ts";
import { isDemand } from "../model/pools.ts";
import type { Provisioner } from "./provisioner.ts";
import type { Stock } from "./stock.ts";

/** Calls `wake` with the name of each set now, and again whenever it may have work. */
export function watchSets(
  stock: Stock,
  provisioner: Provisioner,
  wake: (set: string) => void,
): Disposable {
  const all = (): void => {
    for (const { metadata } of stock.sets.values()) wake(metadata.name);
  };
  // Waiting leases are shared out among the sets, so one set's change can move another's share.
  const shares = (): void => {
    if (stock.hasDemand) all();
  };
  const setOf = (member: Exporter | undefined): void => {
    const owner = member && controllerOf(member);
    if (owner?.kind !== "ExporterSet") return;
    wake(owner.name);
    shares();
  };
  const stack = new DisposableStack();
  const listeners = [
    provisioner.lead((member) => setOf(stock.exporters.get(member))),
    stock.sets.follow((_after, _before, name) => {
      wake(name);
      shares();
    }),
    stock.classes.subscribe(all),
    stock.configMaps.subscribe(all),
    stock.policies.subscribe(shares),
    stock.clients.subscribe(shares),
    stock.secrets.subscribe((_after, _before, name) => stock.byCredential.get(name).forEach(setOf)),
    stock.leases.subscribe((after, before) => {
      if ([after, before].some((lease) => lease && isDemand(lease))) all();
    }),
    stock.exporters.subscribe((after, before) => {
      if (after && before && isHeartbeat(after, before)) return;
      setOf(after);
      setOf(before);
      if (after?.status?.leaseRef?.name !== before?.status?.leaseRef?.name) shares();
    }),
  ];
  for (const listener of listeners) stack.use(listener);
  return stack;
}

function isHeartbeat(after: Exporter, before: Exporter): boolean {
  const rest = ({ metadata, spec, status }: Exporter): unknown[] => [
    { ...metadata, resourceVersion: undefined },
    spec,
    { ...status, lastSeen: status?.lastSeen !== undefined },
  ];
  return sameJson(rest(after), rest(before));
}
