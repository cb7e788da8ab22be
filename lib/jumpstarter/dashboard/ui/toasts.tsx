import type { VNode } from "preact";
import { SECOND } from "../../../base/clock.ts";
import { messageOf } from "../../../base/errors.ts";
import { Store, useStore } from "./store.ts";

interface Toast {
  readonly text: string;
  readonly bad: boolean;
}

const current = new Store<Toast | undefined>(undefined);

export function tell(text: string, bad = false): void {
  const toast = { text, bad };
  current.set(toast);
  setTimeout(() => current.value === toast && current.set(undefined), (bad ? 12 : 4) * SECOND);
}

export function complain(error: unknown): void {
  tell(messageOf(error), true);
}

export function Toasts(): VNode {
  const toast = useStore(current);
  return (
    <div class="toasts" role="status">
      {toast && <p class={toast.bad ? "toast bad" : "toast"}>{toast.text}</p>}
    </div>
  );
}
