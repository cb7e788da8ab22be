/** The page and everything that it loads, from inside the program. */
import { createHash } from "node:crypto";
import PREACT from "preact" with { type: "text" };
import HOOKS from "preact/hooks" with { type: "text" };
import JSX from "preact/jsx-runtime" with { type: "text" };
import UPLOT from "uplot/dist/uPlot.iife.min.js" with { type: "text" };
import UPLOT_STYLE from "uplot/dist/uPlot.min.css" with { type: "text" };
import APP from "../../gen/dashboard/app.js" with { type: "text" };
import ICON from "./ui/icon.svg" with { type: "text" };
import PAGE from "./ui/index.html" with { type: "text" };
import BASE_STYLE from "./ui/style/base.css" with { type: "text" };
import CONTROLS_STYLE from "./ui/style/controls.css" with { type: "text" };
import VIEWS_STYLE from "./ui/style/views.css" with { type: "text" };

const LIBRARIES = {
  "preact": PREACT,
  "preact/hooks": HOOKS,
  "preact/jsx-runtime": JSX,
  // Only the script build of uPlot is published minified.
  "uplot": `${UPLOT}\nexport default uPlot;`,
};

const pathOf = (library: string): string => `/assets/${library}.js`;

const IMPORT_MAP = JSON.stringify({
  imports: Object.fromEntries(Object.keys(LIBRARIES).map((name) => [name, pathOf(name)])),
});

export const IMPORT_MAP_HASH = digest(IMPORT_MAP);

interface Asset {
  readonly text: string;
  readonly type: string;
  readonly etag: string;
}

const ASSETS: ReadonlyMap<string, Asset> = new Map([
  asset(
    "/",
    "text/html",
    PAGE.replace("<!-- libraries -->", `<script type="importmap">${IMPORT_MAP}</script>`),
  ),
  asset("/assets/icon.svg", "image/svg+xml", ICON),
  asset(
    "/assets/app.css",
    "text/css",
    [UPLOT_STYLE, BASE_STYLE, CONTROLS_STYLE, VIEWS_STYLE].join("\n"),
  ),
  asset("/assets/app.js", "text/javascript", APP),
  ...Object.entries(LIBRARIES).map(([name, text]) =>
    asset(pathOf(name), "text/javascript", text.replace(/^\/\/# sourceMappingURL=.*$/m, ""))
  ),
]);

export function serveAsset(path: string, ifNoneMatch = ""): Response | undefined {
  const found = ASSETS.get(path);
  if (!found) return undefined;
  const { text, type, etag } = found;
  const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache", etag };
  const fresh = ifNoneMatch.includes(etag);
  return new Response(fresh ? null : text, { status: fresh ? 304 : 200, headers });
}

function asset(path: string, type: string, text: string): [string, Asset] {
  return [path, { text, type, etag: `"${digest(text)}"` }];
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}
