/** The frame around every view. */
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { followLab, forgetLab, lab, outage } from "./live.ts";
import { capitalised, describeMoment, Empty } from "./parts.tsx";
import { link, route } from "./route.ts";
import { session, signOut } from "./session.ts";
import { useStore } from "./store.ts";
import { TakeDialog } from "./take.tsx";
import { ThemeButton } from "./theme.tsx";
import { complain, Toasts } from "./toasts.tsx";
import { Board } from "./views/board.tsx";
import { Boards } from "./views/boards.tsx";
import { Pools } from "./views/pools.tsx";
import { Queue } from "./views/queue.tsx";
import { SignIn } from "./views/sign-in.tsx";
import { TimelineView } from "./views/timeline.tsx";
import { UsageView } from "./views/usage.tsx";
import type { View } from "./views/view.ts";

const VIEWS = new Map<string, View>([
  ["boards", Boards],
  ["queue", Queue],
  ["pools", Pools],
  ["timeline", TimelineView],
  ["usage", UsageView],
]);

export function App(): VNode {
  const info = useStore(session);
  if (!info) return <Empty title="Connecting…" />;
  const { client, namespace } = info;
  return client ? <Frame key={client} me={client} namespace={namespace} /> : <SignIn info={info} />;
}

function Frame({ me, namespace }: { me: string; namespace: string }): VNode {
  const { view, name, query } = useStore(route);
  const live = useStore(lab);
  const down = useStore(outage);
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const stop = new AbortController();
    forgetLab();
    followLab(stop.signal);
    addEventListener("keydown", focusFilter, { signal: stop.signal });
    return () => stop.abort();
  }, []);
  useLayoutEffect(() => {
    document.title = `${name ?? capitalised(view)} · ${namespace} · rollcall`;
    // The link that led here may have gone with its view, and the focus with it.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view, name]);

  const Shown = name ? Board : VIEWS.get(view) ?? Boards;
  const waiting =
    [...live?.leases.values() ?? []].filter(({ state }) => state === "waiting").length;
  return (
    <>
      <header>
        <a class="brand" href={link("")}>
          <img src="/assets/icon.svg" alt="" />
          <strong>rollcall</strong>
          <span class="muted">{namespace}</span>
        </a>
        <nav aria-label="Views">
          {[...VIEWS.keys()].map((one) => (
            <a key={one} href={link(one)} aria-current={one === view ? "page" : undefined}>
              {capitalised(one)}
              {one === "queue" && waiting > 0 && <span class="count">{waiting}</span>}
            </a>
          ))}
        </nav>
        <div class="account">
          <span class={`pulse ${live && !down ? "free" : "offline"}`}>
            {down ? "Disconnected" : live ? "Live" : "Connecting"}
          </span>
          <ThemeButton />
          <span class="me">{me}</span>
          <button type="button" class="quiet" onClick={() => signOut().catch(complain)}>
            Sign out
          </button>
        </div>
      </header>
      {down && (
        <p class="outage" role="alert">
          <strong>{down.cause}</strong>{" "}
          {live && `This is the lab as of ${describeMoment(down.since)}. `}
          Trying again…
        </p>
      )}
      <main ref={main} tabIndex={-1} class={down ? "stale" : undefined}>
        {live
          ? <Shown lab={live} me={me} name={name} query={query} />
          : <Empty title="Loading the lab…" />}
      </main>
      <TakeDialog />
      <Toasts />
    </>
  );
}

function focusFilter(event: KeyboardEvent): void {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  document.getElementById("filter")?.focus();
}
