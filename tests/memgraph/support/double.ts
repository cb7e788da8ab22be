/** A stand-in for one cluster's coordinators: a Bolt port each, over shared Raft state. */
import { Listener, type Prepared } from "./listener.ts";

export interface Instance {
  bolt: string;
  role: "main" | "replica";
}

type Config = Readonly<Record<string, string>>;

const COLUMNS = [
  "name",
  "bolt_server",
  "coordinator_server",
  "management_server",
  "health",
  "role",
  "last_succ_resp_ms",
];
const NO_SUCH_INSTANCE = "No instance with such name!";

export class Double implements Disposable {
  readonly listeners: Listener[];
  /** The Bolt address of each coordinator in the Raft group, by id. */
  readonly coordinators = new Map<number, string>();
  readonly instances = new Map<string, Instance>();
  leader: number | undefined;

  /** Commands that took effect, without their addresses. */
  readonly log: string[] = [];
  /** Every command that was pulled, whole. */
  readonly received: { coordinator: number; statement: string; refusal?: string }[] = [];
  /** How often each coordinator was asked for its view. */
  readonly looks: number[];

  /** Members that do not answer the leader's pings, by name. */
  readonly down = new Set<string>();
  /** Transactions by which instances trail the MAIN. */
  readonly behind = new Map<string, number>();
  /** Coordinators that came back with an empty volume. */
  readonly wiped = new Set<number>();
  quorum = true;
  licensed = true;
  /** Memgraph 3.12 shows the role of an instance that is down as `unknown`. */
  legacy = false;
  /** Commands that match fail to commit. */
  refuses: RegExp | undefined;
  /** Runs after a command took effect, before its answer is sent. */
  onCommand: (summary: string) => void = () => {};

  readonly #removed = new Set<number>();

  private constructor(readonly hostOf: (id: number) => string, size: number) {
    this.looks = Array(size).fill(0);
    this.listeners = this.looks.map((_, id) => new Listener((text) => this.#prepare(id, text)));
  }

  static async start(hostOf: (id: number) => string, size: number): Promise<Double> {
    const double = new Double(hostOf, size);
    for (const listener of double.listeners) await listener.listen();
    return double;
  }

  /** The value of ROLLCALL_MEMGRAPH_HOSTS that leads here. */
  get hosts(): string {
    return this.listeners.map(({ address }, id) => `${this.hostOf(id)}=${address}`).join();
  }

  get connections(): number {
    return this.listeners.reduce((sum, { sockets }) => sum + sockets.size, 0);
  }

  get main(): string | undefined {
    return [...this.instances].find(([, { role }]) => role === "main")?.[0];
  }

  set main(name: string | undefined) {
    for (const [other, instance] of this.instances) {
      instance.role = other === name ? "main" : "replica";
    }
  }

  /** What the leader does once the MAIN is down: it promotes the least lagging instance. */
  failOver(): void {
    const lag = (name: string): number => this.behind.get(name) ?? 0;
    const alive = [...this.instances.keys()].filter((name) => !this.down.has(name));
    this.main = alive.sort((a, b) => lag(a) - lag(b))[0] ?? this.main;
  }

  /** The next lower id wins, or else the highest. */
  electLeader(): void {
    const ids = [...this.coordinators.keys()].sort((a, b) => b - a);
    this.leader = ids.find((id) => id < (this.leader ?? 0)) ?? ids[0];
  }

  [Symbol.dispose](): void {
    for (const listener of this.listeners) listener[Symbol.dispose]();
  }

  #prepare(id: number, statement: string): Prepared {
    if (!this.licensed) {
      throw new Error(
        "Access to high availability requires an enterprise, ai_platform, or oem license.",
      );
    }
    if (statement === "SHOW INSTANCES") return { fields: COLUMNS, pull: () => this.#view(id) };
    if (statement === "SHOW REPLICATION LAG") {
      return { fields: ["instance_name", "data_info"], pull: () => this.#lag(id) };
    }
    const [, summary = "", config = "{}"] =
      /^(.*?)(?: (?:WITH CONFIG )?(\{.*))?$/.exec(statement) ??
        [];
    const effect = this.#effectOf(id, statement, JSON.parse(config));
    if (!effect) throw new Error("Coordinator can run only coordinator queries!");
    const pull = (): [] => {
      const entry = { coordinator: id, statement, refusal: this.#attempt(id, summary, effect) };
      this.received.push(entry);
      if (entry.refusal) throw new Error(entry.refusal);
      this.log.push(summary);
      this.onCommand(summary);
      return [];
    };
    return { fields: [], pull };
  }

  #isAlone(id: number): boolean {
    return this.wiped.has(id) || !(this.coordinators.has(id) || this.#removed.has(id));
  }

  #view(id: number): unknown[][] {
    this.looks[id] = (this.looks[id] ?? 0) + 1;
    const coordinator = (n: number, bolt: string, leads: boolean): unknown[] => {
      const [name, host] = [`coordinator_${n}`, this.hostOf(n)];
      const health = this.down.has(name) ? "down" : "up";
      return [
        name,
        bolt,
        `${host}:12000`,
        `${host}:10000`,
        health,
        leads ? "leader" : "follower",
        0,
      ];
    };
    if (this.#isAlone(id)) return [coordinator(id, "", true)];
    if (!this.quorum || this.#removed.has(id)) return [];
    return [
      ...[...this.coordinators].map(([n, bolt]) => coordinator(n, bolt, n === this.leader)),
      ...[...this.instances].map(([name, { bolt, role }]) => {
        const down = this.down.has(name);
        const shown = down && this.legacy ? "unknown" : role;
        return [name, bolt, "", bolt.replace(/\d+$/, "10000"), down ? "down" : "up", shown, 0];
      }),
    ];
  }

  #lag(id: number): unknown[][] {
    if (this.#isAlone(id) || !this.quorum || !this.main || this.down.has(this.main)) return [];
    return [...this.instances.keys()].map((name) => {
      const behind = name === this.main ? 0 : this.behind.get(name) ?? 0;
      return [name, {
        memgraph: { num_committed_txns: 99 - behind, num_txns_behind_main: behind },
      }];
    });
  }

  /** Answers the refusal, if any. */
  #attempt(id: number, summary: string, effect: () => string | void): string | undefined {
    if (this.#isAlone(id)) {
      if (this.leader !== undefined) {
        return "The double holds one cluster; this would found another.";
      }
      this.coordinators.set(this.leader = id, "");
    }
    if (!this.quorum) {
      return "Tried to forward the request to the current leader but the leader couldn't be found!";
    }
    const forwarded = id !== this.leader;
    const refusal = this.refuses?.test(summary)
      ? "Writing to Raft log failed. Please retry the operation."
      : effect() ?? undefined;
    return refusal && forwarded
      ? "Request forwarded to the leader but leader failed with request processing! Check logs on " +
        "the leader to find out what happened!"
      : refusal;
  }

  #effectOf(id: number, statement: string, config: Config): (() => string | void) | undefined {
    const grammar: [RegExp, (subject: string) => string | void][] = [
      [/^ADD COORDINATOR (\d+) WITH CONFIG \{/, (n) => this.#add(id, Number(n), config)],
      [/^REMOVE COORDINATOR (\d+)$/, (n) => this.#remove(Number(n))],
      [/^REGISTER INSTANCE (\w+) WITH CONFIG \{/, (name) => this.#register(name, config)],
      [/^UNREGISTER INSTANCE (\w+)$/, (name) => this.#unregister(name)],
      [/^SET INSTANCE (\w+) TO MAIN$/, (name) => this.#promote(name)],
      [/^DEMOTE INSTANCE (\w+)$/, (name) => this.#demote(name)],
      [
        /^UPDATE CONFIG FOR (?:INSTANCE|COORDINATOR) (\w+) \{/,
        (name) => this.#update(name, config),
      ],
      [/^YIELD LEADERSHIP$/, () => this.electLeader()],
    ];
    for (const [pattern, effect] of grammar) {
      const match = pattern.exec(statement);
      if (match) return () => effect(match[1] ?? "");
    }
  }

  #add(asked: number, id: number, config: Config): string | void {
    if (this.coordinators.get(id)) {
      return "Couldn't add coordinator since instance with such id already exists!";
    }
    const host = this.hostOf(id);
    const proper = config.coordinator_server === `${host}:12000` &&
      config.management_server === `${host}:10000`;
    if (!proper && id === asked) {
      return `Request for adding coordinator ${id} failed because the coordinator was started with ` +
        "different network configuration. Check logs for more details.";
    }
    if (!proper || this.down.has(`coordinator_${id}`)) {
      return `Request for adding coordinator ${id} reached a timeout!`;
    }
    this.coordinators.set(id, config.bolt_server ?? "");
    this.#removed.delete(id);
  }

  #remove(id: number): string | void {
    if (id === this.leader) {
      return `Request for removing coordinator ${id} failed because the current leader cannot be removed!`;
    }
    if (!this.coordinators.delete(id)) {
      return `Couldn't remove coordinator instance because coordinator with id ${id} doesn't exist!`;
    }
    this.#removed.add(id);
  }

  #register(name: string, config: Config): string | void {
    if (this.instances.has(name)) {
      return "Couldn't register replica instance since instance with such name already exists!";
    }
    this.instances.set(name, { bolt: config.bolt_server ?? "", role: "replica" });
  }

  #unregister(name: string): string | void {
    if (name === this.main && !this.down.has(name)) {
      return "Alive main instance can't be unregistered! Shut it down to trigger failover and " +
        "then unregister it!";
    }
    if (!this.instances.delete(name)) return NO_SUCH_INSTANCE;
  }

  #promote(name: string): string | void {
    if (this.main) {
      return "Couldn't set instance to main since there is already a main instance in cluster!";
    }
    if (!this.instances.has(name)) return NO_SUCH_INSTANCE;
    this.main = name;
  }

  #demote(name: string): string | void {
    if (!this.instances.has(name)) return NO_SUCH_INSTANCE;
    if (name !== this.main) return `Instance ${name} is already a replica!`;
    this.main = undefined;
  }

  #update(subject: string, { bolt_server: bolt = "" }: Config): string | void {
    const instance = this.instances.get(subject);
    if (instance) instance.bolt = bolt;
    else if (this.coordinators.has(Number(subject))) this.coordinators.set(Number(subject), bolt);
    else return NO_SUCH_INSTANCE;
  }
}
