/** The page. After a change here, `deno task gen dashboard` bundles it again. */
import { h, render } from "preact";
import { App } from "./app.tsx";
import { resumeSession } from "./session.ts";

resumeSession();
addEventListener("hashchange", () => location.hash.startsWith("#invitation=") && resumeSession());
render(h(App, null), document.body);
