/** The dashboard's routes. */
import { Hono } from "hono";
import { formatAddress } from "../../base/listen.ts";
import { Archive } from "../history/archive.ts";
import type { Deps } from "../services/deps.ts";
import { Actions } from "./actions.ts";
import { IMPORT_MAP_HASH, serveAsset } from "./assets.ts";
import { Feed } from "./feed.ts";
import { guard } from "./guard.ts";
import { answerFailure, type Bindings, readFields } from "./http.ts";
import type { Site } from "./mod.ts";
import { Reports } from "./reports.ts";
import { Sessions, type Visitor } from "./sessions.ts";
import { streamUpdates } from "./stream.ts";

export function createApp(
  deps: Deps,
  site: Site,
  signal: AbortSignal,
): Deno.ServeHandler<Deno.NetAddr> {
  const sessions = new Sessions(deps, site, signal);
  const feed = new Feed(deps.view);
  const reports = new Reports(deps.view, new Archive(deps.lab, signal));
  const actions = new Actions(deps);

  const data = new Hono<Bindings & { Variables: { visitor: Visitor } }>()
    .use(async (context, next) => {
      context.set("visitor", await sessions.visitor(context));
      await next();
    })
    .get("/events", (c) => streamUpdates(deps, feed, c.var.visitor, c.req.method === "HEAD"))
    .get("/boards/:name", async (c) => c.json(await reports.board(c.req.param("name"), signal)))
    .get("/usage", async (c) => c.json(await reports.usage(c.req.query())))
    .get("/timeline", async (c) => c.json(await reports.timeline(c.req.query())))
    .post("/leases", async (c) => {
      const wish = await readFields(c, "selector", "exporter", "duration", "beginTime");
      return c.json(await actions.take(c.var.visitor.call, wish), 201);
    })
    .patch("/leases/:name", async (c) => {
      const { duration } = await readFields(c, "duration");
      return c.json(await actions.extend(c.var.visitor.call, c.req.param("name"), duration));
    })
    .delete("/leases/:name", async (c) => {
      await actions.release(c.var.visitor.call, c.req.param("name"));
      return c.json({});
    });

  const app = new Hono<Bindings>()
    .onError(answerFailure)
    .notFound((c) => c.json({ error: "There is nothing at this address." }, 404))
    .use(guard(site, IMPORT_MAP_HASH))
    .route("/", sessions.routes())
    .route("/api", data)
    .get("*", (c) => serveAsset(c.req.path, c.req.header("if-none-match")) ?? c.notFound());

  return (request, { remoteAddr }) => app.fetch(request, { peer: formatAddress(remoteAddr) });
}
