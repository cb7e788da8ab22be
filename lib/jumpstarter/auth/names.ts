/** From a single sign-on username to an object's name. Pure. */
import { createHash } from "node:crypto";

/** `<provider>:system:serviceaccount:<namespace>:<name>`, whose caller must name its object. */
export function isServiceAccount(username: string): boolean {
  return /^[^:]*:system:serviceaccount:[^:]*:[^:]*$/.test(username);
}

function clean(text: string, length: number): string {
  return text.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-/, "").slice(0, length)
    .replace(/-$/, "");
}

/**
 * The names that a user's Client may be given, best first. Different users can share the first;
 * the last is this user's alone.
 */
export function namesFor(username: string): string[] {
  const bare = username.slice(username.indexOf(":") + 1);
  const digest = createHash("sha256").update(username).digest("hex").slice(0, 10);
  return [clean(bare, 63), `${clean(bare, 52) || "user"}-${digest}`].filter(Boolean);
}
