/** Which keys sign and verify internal tokens. */
import { Buffer } from "node:buffer";
import { logger } from "../../base/log.ts";
import { Secret } from "../../gen/builtin.ts";
import { type Runtime, WorkQueue } from "../../runtime/mod.ts";
import { LEGACY_MODES, type LegacyMode } from "../config/config.ts";
import type { Settings } from "../config/mod.ts";
import { secretData, secretText } from "../tls/secrets.ts";
import { legacyKey, type SigningKey, strongKey } from "./derive.ts";
import { loadKey, readOrCreateSecret } from "./keys.ts";
import { INTERNAL_ISSUER, isSignedBy, readToken } from "./tokens.ts";

/** Its key `mode` says how the Go controller's key is used while no setting does. */
export const LEGACY_SECRET = "rollcall-legacy-key";

/** So many of the Go controller's tokens that fail mean that the key is another. */
const SAMPLE = 200;

const log = logger("identity");

export class Keyring {
  readonly #strong: readonly [current: SigningKey, ...previous: SigningKey[]];
  readonly #legacy: SigningKey;
  #remembered: LegacyMode;

  private constructor(
    readonly runtime: Runtime,
    readonly settings: Settings,
    secret: Uint8Array,
    remembered: LegacyMode,
  ) {
    const previous = runtime.env("PREVIOUS_CONTROLLER_KEY");
    this.#strong = [strongKey(secret), ...previous ? [strongKey(Buffer.from(previous))] : []];
    this.#legacy = legacyKey(secret);
    this.#remembered = remembered;
  }

  static async open(runtime: Runtime, settings: Settings, signal: AbortSignal): Promise<Keyring> {
    const secret = await loadKey(runtime, "CONTROLLER_KEY", signal);
    const state = await readOrCreateSecret(runtime, LEGACY_SECRET, async () => {
      return {
        mode: await signedStoredTokens(runtime, legacyKey(secret), signal) ? "sign" : "off",
      };
    }, signal);
    const remembered = LEGACY_MODES.find((mode) => mode === secretText(state, "mode")) ?? "off";
    const keyring = new Keyring(runtime, settings, secret, remembered);
    if (keyring.legacyMode !== "off") {
      log.warn("the Go controller's weak key is honoured; see the migration guide", {
        legacyKey: keyring.legacyMode,
      });
    }
    return keyring;
  }

  get legacyMode(): LegacyMode {
    return this.settings.current.authentication.internal.legacyKey ?? this.#remembered;
  }

  get signing(): SigningKey {
    return this.legacyMode === "sign" ? this.#legacy : this.#strong[0];
  }

  /** The key with this id, if it is honoured now. */
  find(id: string | undefined): SigningKey | undefined {
    if (id !== undefined) return this.#strong.find((key) => key.id === id);
    return this.legacyMode === "off" ? undefined : this.#legacy;
  }

  /** Remembers each step away from the weak key, so that losing the setting does not undo it. */
  async run(signal: AbortSignal): Promise<void> {
    const { kube, namespace, clock } = this.runtime;
    const queue = new WorkQueue("legacy-key", clock);
    const note = (): void => {
      if (!isStricter(this.legacyMode, this.#remembered)) return;
      this.#remembered = this.legacyMode;
      queue.add(LEGACY_SECRET);
    };
    using _settings = this.settings.subscribe(note);
    note();
    await queue.run(async (name, signal) => {
      const data = secretData({ mode: this.#remembered });
      await kube.api(Secret, namespace).apply({ metadata: { name }, data }, signal);
      return Infinity;
    }, signal);
  }
}

function isStricter(a: LegacyMode, b: LegacyMode): boolean {
  return LEGACY_MODES.indexOf(a) > LEGACY_MODES.indexOf(b);
}

/** Whether the Go controller has left tokens signed with this key. Only a first start asks. */
async function signedStoredTokens(
  { kube, namespace }: Runtime,
  key: SigningKey,
  signal: AbortSignal,
): Promise<boolean> {
  const pages = kube.api(Secret, namespace).pages({ fieldSelector: "type=Opaque" }, signal);
  let strangers = 0;
  for await (const { items } of pages) {
    for (const secret of items) {
      const token = secretText(secret, "token").trim();
      const info = readToken(token);
      if (info?.issuer !== INTERNAL_ISSUER || info.keyId !== undefined) continue;
      if (await isSignedBy(key, token)) return true;
      strangers++;
    }
    if (strangers >= SAMPLE) break;
  }
  if (strangers > 0) {
    log.error(
      "the Go controller signed the stored tokens with another key, so they will be replaced; " +
        "to keep users' tokens working, give its CONTROLLER_KEY and set " +
        "authentication.internal.legacyKey to sign",
    );
  }
  return false;
}
