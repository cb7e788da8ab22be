/**
 * The dashboard. `model/` turns objects into rows, the files here serve them, and `ui/` is the
 * page. Until the first request, it is a listening socket and nothing more.
 */
import { UserError } from "../../base/errors.ts";
import { type Address, parseBindAddress, serveHttp } from "../../base/listen.ts";
import { NEVER, Scope } from "../../base/signal.ts";
import type { Deps } from "../services/deps.ts";

export interface DashboardFlags {
  readonly dashboardBindAddress: string;
  readonly dashboardHost?: readonly string[];
  /** No flag sets it; `rollcall local` does. */
  readonly dashboardInvitation?: Invitation;
}

/** Whoever has the code signs in as the client. It keeps the client's token out of a link. */
export interface Invitation {
  readonly code: string;
  readonly client: string;
  /** How that client starts `jmp shell`, since its config is not where `jmp` looks. */
  readonly shell: string;
}

/** Where the dashboard is served, and the further names that it answers to. */
export interface Site {
  readonly address: Address;
  readonly hosts: readonly string[];
  readonly invitation?: Invitation;
}

const FLAG = "--dashboard-bind-address";

/** Reads the flags now, and answers a function that starts to listen. */
export function dashboard(deps: Deps, flags: DashboardFlags): () => AsyncDisposable | undefined {
  const address = parseBindAddress(flags.dashboardBindAddress, FLAG);
  const hosts = (flags.dashboardHost ?? []).flatMap((names) => names.split(",")).map(parseHost);
  return () => address && listen(deps, { address, hosts, invitation: flags.dashboardInvitation });
}

function listen(deps: Deps, site: Site): AsyncDisposable {
  const stack = new AsyncDisposableStack();
  const life = new Scope(NEVER);
  let app: Promise<Deno.ServeHandler<Deno.NetAddr>> | undefined;
  stack.use(serveHttp(site.address, FLAG, async (request, info) => {
    app ??= import("./app.ts").then(({ createApp }) => createApp(deps, site, life.signal));
    return (await app)(request, info);
  }));
  stack.use(life);
  return stack;
}

function parseHost(text: string): string {
  const name = text.trim();
  const host = /^[\w.:[\]-]+$/.test(name) && URL.parse(`http://${name}`)?.hostname;
  if (host) return host;
  const given = JSON.stringify(text);
  throw new UserError(`--dashboard-host must be a name such as lab.example.com, not ${given}.`);
}
