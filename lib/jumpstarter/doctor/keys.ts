/** Whether tokens could be forged. Only a key's length is looked at. */
import { Buffer } from "node:buffer";
import { Secret } from "../../gen/builtin.ts";
import type { Runtime } from "../../runtime/mod.ts";
import { LEGACY_SECRET } from "../auth/keyring.ts";
import { KEY_SECRETS, SOUND_KEY_LENGTH } from "../auth/keys.ts";
import type { LabConfig } from "../config/config.ts";
import { secretBytes, secretText } from "../tls/secrets.ts";
import { error, type Finding, ok, warning } from "./findings.ts";

const REPLACING = {
  CONTROLLER_KEY: "give the old one as PREVIOUS_CONTROLLER_KEY until users have their new tokens",
  ROUTER_KEY: "restart controllers and routers together",
};

const LEAVING: Readonly<Record<string, [problem: string, next: string]>> = {
  sign: ["signs new tokens", "to accept, hand out the new tokens, and then set it to off"],
  accept: ["is still accepted", "to off once LegacyTokenInUse Events have stopped"],
};

export async function checkKeys(
  runtime: Runtime,
  config: LabConfig | undefined,
  signal: AbortSignal,
): Promise<Finding[]> {
  const findings = [
    await checkLength(runtime, "CONTROLLER_KEY", signal),
    await checkLength(runtime, "ROUTER_KEY", signal),
  ];
  const state = await runtime.kube.api(Secret, runtime.namespace).find(LEGACY_SECRET, signal);
  const mode = config?.authentication.internal.legacyKey ?? secretText(state, "mode");
  const [problem, next] = Object.hasOwn(LEAVING, mode) ? LEAVING[mode] ?? [] : [];
  if (!problem) return findings;
  const message = `The Go controller's key, which has 31 bits of entropy, ${problem}.`;
  const fix = `Set authentication.internal.legacyKey ${next}.`;
  return [...findings, warning("LegacyKey", message, fix)];
}

async function checkLength(
  { kube, namespace, env }: Runtime,
  variable: keyof typeof KEY_SECRETS,
  signal: AbortSignal,
): Promise<Finding> {
  const name = KEY_SECRETS[variable];
  const given = env(variable);
  const secret = given ? undefined : await kube.api(Secret, namespace).find(name, signal);
  if (!given && !secret) {
    return warning(
      "KeyNotFound",
      `${variable} is not in Secret ${name}, so its length is unknown.`,
      "If the controller gets it from elsewhere, run doctor in its pod; else a start creates it.",
    );
  }
  const source = given ? variable : `The key in Secret ${name}`;
  const { length } = given ? Buffer.from(given) : secretBytes(secret, "key");
  if (length >= SOUND_KEY_LENGTH) return ok("SoundKey", `${source} is long enough.`);
  return error(
    "ShortKey",
    `${source} has fewer than ${SOUND_KEY_LENGTH} bytes, so it can be guessed.`,
    `Replace it with the output of \`openssl rand -hex 32\`, and ${REPLACING[variable]}.`,
  );
}
