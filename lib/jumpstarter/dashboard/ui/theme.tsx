/** Light or dark: as the system has it, until someone chooses the other. */
import type { VNode } from "preact";
import { Store, useStore } from "./store.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): string => system.matches ? "dark" : "light";

export const theme = new Store("");

function apply(): void {
  const chosen = localStorage.getItem("theme") ?? systemTheme();
  document.documentElement.dataset.theme = chosen;
  theme.set(chosen);
}

apply();
system.addEventListener("change", apply);

export function ThemeButton(): VNode {
  const other = useStore(theme) === "dark" ? "light" : "dark";
  const choose = (): void => {
    if (other === systemTheme()) localStorage.removeItem("theme");
    else localStorage.setItem("theme", other);
    apply();
  };
  return (
    <button
      type="button"
      class="quiet icon"
      aria-label={`Switch to the ${other} theme`}
      onClick={choose}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}
