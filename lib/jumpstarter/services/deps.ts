import type { Identity } from "../auth/mod.ts";
import type { Changes } from "../changes.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";
import type { Listeners } from "../replicas/listeners.ts";
import type { Peers } from "../replicas/peers.ts";
import type { Presence } from "../replicas/presence.ts";
import type { LabView } from "../view.ts";
import type { Door } from "./door.ts";
import type { LeaseDesk } from "./leases.ts";

/** What the services of one replica work with. */
export interface Deps {
  readonly lab: Lab;
  readonly settings: Settings;
  readonly identity: Identity;
  readonly door: Door;
  readonly changes: Changes;
  readonly peers: Peers;
  readonly view: LabView;
  readonly presence: Presence;
  readonly listeners: Listeners;
  readonly desk: LeaseDesk;
}
