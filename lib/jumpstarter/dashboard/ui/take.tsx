/** Asking for a lease. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../base/errors.ts";
import type { BoardRow, Outcome, Wish } from "../model/wire.ts";
import { call } from "./session.ts";
import { Store, useStore } from "./store.ts";
import { tell } from "./toasts.tsx";

/** What the open dialog is about. */
export const wish = new Store<Wish | undefined>(undefined);

const DURATIONS = ["30m", "1h", "4h", "1d"];

export function TakeButton({ board: { name, state } }: { board: BoardRow }): VNode | null {
  if (state !== "free" && state !== "leased" && state !== "preparing") return null;
  const verb = state === "free" ? "Take" : "Queue";
  return (
    <button
      type="button"
      class={state === "free" ? "accent" : "muted"}
      aria-label={`${verb} ${name}`}
      onClick={() => wish.set({ exporter: name })}
    >
      {verb}
    </button>
  );
}

export function TakeDialog(): VNode | null {
  const wanted = useStore(wish);
  return wanted ? <TakeForm wanted={wanted} /> : null;
}

function TakeForm({ wanted: { exporter, selector } }: { wanted: Wish }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [duration, setDuration] = useState("30m");
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function submit(form: HTMLFormElement): Promise<void> {
    const { begin, ...fields } = Object.fromEntries(new FormData(form));
    const beginTime = begin ? new Date(String(begin)).toISOString() : undefined;
    setBusy(true);
    try {
      const { board } = await call<Outcome>("POST", "leases", { ...fields, exporter, beginTime });
      tell(board ? `${board} is yours.` : beginTime ? "Booked." : "You are in the queue.");
      dialog.current?.close();
    } catch (error) {
      setError(messageOf(error));
      setBusy(false);
    }
  }

  return (
    <dialog ref={dialog} aria-labelledby="take-title" onClose={() => wish.set(undefined)}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy) submit(event.currentTarget);
        }}
      >
        <h2 id="take-title">Lease {exporter ?? "any matching board"}</h2>
        {!exporter && (
          <label>
            Selector
            <input
              name="selector"
              required
              placeholder="board=rpi4"
              defaultValue={selector}
              spellcheck={false}
            />
          </label>
        )}
        <div class="beside">
          <label>
            Duration
            <input
              name="duration"
              required
              value={duration}
              onInput={(event) => setDuration(event.currentTarget.value)}
            />
          </label>
          <div class="segments" role="group" aria-label="Usual lengths">
            {DURATIONS.map((one) => (
              <button
                key={one}
                type="button"
                aria-pressed={one === duration}
                onClick={() => setDuration(one)}
              >
                {one}
              </button>
            ))}
          </div>
        </div>
        <label>
          <span>
            Start <small>(empty for now)</small>
          </span>
          <input name="begin" type="datetime-local" />
        </label>
        {error && <p class="error" role="alert">{error}</p>}
        <div class="buttons">
          <button type="button" onClick={() => dialog.current?.close()}>Cancel</button>
          <button type="submit" class="primary" aria-busy={busy}>Lease</button>
        </div>
      </form>
    </dialog>
  );
}
