/** The secrets that keys come from: given in the environment, or made once for all replicas. */
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { UserError } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import { Secret } from "../../gen/builtin.ts";
import type { Labels } from "../../gen/resource.ts";
import type { Runtime } from "../../runtime/mod.ts";
import { secretBytes, secretData } from "../tls/secrets.ts";
import { insist } from "../tls/startup.ts";

/** The Secrets in which the Go controller's installer keeps each variable. */
export const KEY_SECRETS = {
  CONTROLLER_KEY: "jumpstarter-controller-secret",
  ROUTER_KEY: "jumpstarter-router-secret",
} as const;

/** A key of fewer bytes may be guessed from any token that it signed. */
export const SOUND_KEY_LENGTH = 16;

const log = logger("identity");

/** Of replicas that start together, one creates the Secret and the rest read it. */
export function readOrCreateSecret(
  { kube, namespace, clock }: Runtime,
  name: string,
  make: () => Labels | Promise<Labels>,
  signal: AbortSignal,
): Promise<Secret> {
  const secrets = kube.api(Secret, namespace);
  const step = async (): Promise<Secret> =>
    await secrets.find(name, signal) ??
      await secrets.create({ metadata: { name }, data: secretData(await make()) }, signal);
  return insist(`read or create Secret ${name}`, step, clock, signal);
}

export async function loadKey(
  runtime: Runtime,
  variable: keyof typeof KEY_SECRETS,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const name = KEY_SECRETS[variable];
  const given = runtime.env(variable);
  const fresh = (): Labels => ({ key: randomBytes(32).toString("hex") });
  const key = given
    ? Buffer.from(given)
    : secretBytes(await readOrCreateSecret(runtime, name, fresh, signal), "key");
  if (key.length === 0) {
    throw new UserError(
      `Secret ${name} has nothing under "key"; set ${variable}, or delete the Secret to get a ` +
        "new key.",
    );
  }
  if (key.length < SOUND_KEY_LENGTH) log.warn("this key is short enough to guess", { variable });
  return key;
}

/** The key of router tokens, which controllers and routers share. */
export function loadRouterKey(runtime: Runtime, signal: AbortSignal): Promise<Uint8Array> {
  return loadKey(runtime, "ROUTER_KEY", signal);
}
