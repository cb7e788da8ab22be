/** The real `jmp`, with a configuration folder of its own. */
import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import type { Output } from "../../lib/base/process.ts";
import { Captured } from "./command.ts";
import { jmpVersion, tool } from "./tools.ts";

type Env = Readonly<Record<string, string>>;

export interface Identity {
  /** Also its alias, for `--client` or `--exporter`. */
  readonly name: string;
  readonly namespace: string;
  readonly endpoint: string;
  readonly token: string;
  /** In PEM. Without it, TLS is not verified. */
  readonly ca?: string;
  /** More keys for the file, such as `hooks` or `export`. */
  readonly config?: Readonly<Record<string, unknown>>;
}

/** Disposal stops whatever was started, and removes the folder. */
export interface JmpHome extends AsyncDisposable {
  readonly dir: string;
  /** Runs `jmp` to its end, whatever its exit code. `j` is on its PATH. */
  run(args: readonly string[], env?: Env): Promise<Output>;
  /** As `run`, but gives the standard output and throws on failure. */
  ok(args: readonly string[], env?: Env): Promise<string>;
  /** Starts a command that keeps running, such as `jmp run`. */
  start(args: readonly string[], env?: Env): Captured;
  /** Writes a client's file, and gives its path. */
  addClient(identity: Identity): Promise<string>;
  /** Writes the file of an exporter with a mock `power` driver, and gives its path. */
  addExporter(identity: Identity): Promise<string>;
}

/** The interpreter that has `jmp`'s modules. */
export async function jmpPython(): Promise<string> {
  return join(dirname(await Deno.realPath(await tool("jmp"))), "python");
}

export async function jmpHome(options: { version?: string; env?: Env } = {}): Promise<JmpHome> {
  const program = await (options.version ? jmpVersion(options.version) : tool("jmp"));
  const stack = new AsyncDisposableStack();
  const dir = await Deno.makeTempDir({ prefix: "rollcall-jmp-" });
  stack.defer(() => Deno.remove(dir, { recursive: true }));
  const base = {
    // The developer's own JMP_TOKEN and the like would win over the files.
    ...Object.fromEntries(
      Object.entries(Deno.env.toObject()).filter(([name]) => !/^(JMP|JUMPSTARTER)_/.test(name)),
    ),
    JMP_CLIENT_CONFIG_HOME: dir,
    PATH: [dirname(await Deno.realPath(program)), Deno.env.get("PATH")].join(delimiter),
    PYTHONUNBUFFERED: "1",
    COLUMNS: "250", // Keeps messages on one line.
    ...options.env,
  };
  const start: JmpHome["start"] = (args, env) =>
    stack.use(new Captured(program, args, { clearEnv: true, env: { ...base, ...env } }));

  async function write(kind: string, identity: Identity, defaults: object): Promise<string> {
    const { name, namespace, endpoint, token, ca = "", config } = identity;
    const path = join(dir, `${kind.toLowerCase()}s`, `${name}.yaml`);
    const head = { apiVersion: "jumpstarter.dev/v1alpha1", kind: `${kind}Config` };
    const access = { endpoint, token, tls: { ca: btoa(ca), insecure: !ca } };
    const file = { ...head, metadata: { namespace, name }, ...access, ...defaults, ...config };
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.writeTextFile(path, JSON.stringify(file));
    return path;
  }

  return {
    dir,
    start,
    run: (args, env) => start(args, env).finished(),
    async ok(args, env) {
      const { success, stdout, stderr } = await start(args, env).finished();
      assert.ok(success, `jmp ${args.join(" ")} failed:\n${stdout}${stderr}`);
      return stdout;
    },
    addClient: (identity) =>
      write("Client", identity, { drivers: { allow: ["jumpstarter_driver_*"], unsafe: false } }),
    addExporter: (identity) =>
      write("Exporter", identity, {
        export: { power: { type: "jumpstarter_driver_power.driver.MockPower" } },
      }),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}
