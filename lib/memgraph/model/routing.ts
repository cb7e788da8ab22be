/** The pod labels by which the Services for writes and for reads follow the roles. */
import type { Pod } from "../../gen/builtin.ts";
import { ROLE_LABEL } from "./names.ts";
import { inRole, type Seat } from "./seats.ts";
import type { View } from "./view.ts";

export interface Relabeling {
  readonly pod: Pod;
  /** Null takes the pod out of both Services. */
  readonly role: string | null;
}

/** Without a view the labels stay. The new MAIN's comes last, so two pods never take writes. */
export function relabelings(seats: readonly Seat[], view: View | undefined): Relabeling[] {
  if (!view) return [];
  const changes = inRole(seats, "data").flatMap(({ name, pod }) => {
    const row = view.get(name);
    const role = row?.health === "up" && row.role !== "unknown" ? row.role : null;
    return pod && (pod.metadata.labels?.[ROLE_LABEL] ?? null) !== role ? [{ pod, role }] : [];
  });
  return changes.sort((a, b) => Number(a.role === "main") - Number(b.role === "main"));
}
