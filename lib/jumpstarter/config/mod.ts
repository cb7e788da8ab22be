/** The lab's configuration, kept current from its ConfigMap. */
import { Broadcast } from "../../base/channel.ts";
import { messageOf } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import { ConfigMap } from "../../gen/builtin.ts";
import { sameJson } from "../../kube/patch.ts";
import { normal, warning } from "../../runtime/conditions.ts";
import type { Cache, Recorder, Runtime } from "../../runtime/mod.ts";
import { DEFAULT_CONFIG, type LabConfig } from "./config.ts";

export const CONFIG_MAP = "jumpstarter-controller";

const log = logger("config");

export class Settings {
  readonly #maps: Cache<ConfigMap>;
  readonly #record: Recorder;
  readonly #changes = new Broadcast<[LabConfig]>();
  /** Calls back after each change. */
  readonly subscribe = this.#changes.subscribe;
  #current = DEFAULT_CONFIG;
  #first: Promise<void> | undefined;
  /** Edits are taken one after another. */
  #edits: Promise<void> = Promise.resolve();

  /** Call it while building the controller. */
  constructor(runtime: Runtime) {
    const fieldSelector = `metadata.name=${CONFIG_MAP}`;
    this.#maps = runtime.cache(ConfigMap, runtime.namespace, { fieldSelector });
    this.#record = runtime.events.recorder("config-controller");
  }

  /** The last good configuration; the defaults until `check` has resolved. */
  get current(): LabConfig {
    return this.#current;
  }

  /** Reads the first configuration, once the caches are filled. A bad one is a `UserError`. */
  check(): Promise<void> {
    if (this.#first) return this.#first;
    const map = this.#maps.get(CONFIG_MAP);
    this.#first = map ? this.#load(map) : Promise.resolve();
    this.#edits = this.#first.catch(() => {});
    this.#maps.subscribe((after, before) => {
      // Replacing a ConfigMap deletes it for a moment, which must not sign everybody out.
      if (!after) return log.warn("the ConfigMap is gone; keeping the last good configuration");
      if (before && sameJson(after.data, before.data)) return;
      this.#edits = this.#edits.then(() => this.#reload(after));
    });
    return this.#first;
  }

  async #load(map: ConfigMap): Promise<void> {
    const { parseConfig } = await import("./parse.ts");
    const { config, warnings } = await parseConfig(map.data ?? {}, `ConfigMap ${CONFIG_MAP}`);
    for (const problem of warnings) {
      log.warn("part of the configuration is ignored", { problem });
      this.#record(map, warning("ConfigurationIgnored", problem));
    }
    this.#current = config;
    this.#changes.send(config);
  }

  async #reload(map: ConfigMap): Promise<void> {
    try {
      await this.#load(map);
      log.info("configuration reloaded");
      this.#record(map, normal("ConfigurationReloaded", "The new configuration is in use."));
    } catch (error) {
      log.error("bad configuration; keeping the last good one", { error });
      const message = `${messageOf(error)} The last good configuration stays in use.`;
      this.#record(map, warning("InvalidConfiguration", message));
    }
  }
}
