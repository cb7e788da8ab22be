/** What the checks report, and how a person reads it. */
import { messageOf } from "../../base/errors.ts";
import { printable } from "../../base/text.ts";

export interface Finding {
  readonly level: "ok" | "warning" | "error";
  /** One word that scripts can rely on. */
  readonly reason: string;
  readonly message: string;
  /** Absent only if all is well. */
  readonly fix?: string;
}

export interface Report {
  readonly namespace: string;
  /** Whether no finding is an error. */
  readonly ok: boolean;
  readonly findings: readonly (Finding & { readonly check: string })[];
}

export function ok(reason: string, message: string): Finding {
  return { level: "ok", reason, message };
}

export function warning(reason: string, message: string, fix: string): Finding {
  return { level: "warning", reason, message, fix };
}

export function error(reason: string, message: string, fix: string): Finding {
  return { level: "error", reason, message, fix };
}

/** A check that could not be made says nothing about the lab, so it is no error. */
export function notChecked(cause: unknown): Finding {
  const fix = "Run doctor again, with credentials that may read this.";
  return warning("NotChecked", `Not checked: ${messageOf(cause)}`, fix);
}

export function formatReport({ namespace, findings }: Report): string {
  const lines = findings.flatMap(({ level, check, message, fix }) => [
    `${level.padEnd(8)} ${check.padEnd(14)} ${message}`,
    ...fix ? [`${"Fix:".padStart(28)} ${fix}`] : [],
  ]);
  const count = (level: Finding["level"]): string => {
    const { length } = findings.filter((finding) => finding.level === level);
    return `${length} ${level}${length === 1 ? "" : "s"}`;
  };
  const summary = `${count("error")} and ${count("warning")} in namespace ${namespace}.`;
  return [...lines, "", summary].map(printable).join("\n");
}
