/** Looks at the machine's processes, for tests that prove that none is left. */
import assert from "node:assert/strict";
import { readIfPresent } from "../../lib/base/files.ts";
import { eventually } from "./wait.ts";

export interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly command: string;
}

/** Without zombies, which a container's first process may never collect. */
async function liveProcesses(): Promise<Process[]> {
  const args = ["-Aww", ...["pid", "ppid", "stat", "args"].flatMap((name) => ["-o", `${name}=`])];
  const { stdout } = await new Deno.Command("ps", { args }).output();
  return [...new TextDecoder().decode(stdout).matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)]
    .map(([, pid, parent, command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      command,
    }));
}

/** The children of a process, their children, and so on. */
export async function descendantsOf(root: number): Promise<Process[]> {
  const all = await liveProcesses();
  const below = (pid: number): Process[] =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(root);
}

export async function survivors(processes: readonly Process[]): Promise<Process[]> {
  return (await liveProcesses()).filter((live) =>
    processes.some(({ pid, command }) => pid === live.pid && command === live.command)
  );
}

export function untilGone(processes: readonly Process[]): Promise<void> {
  return eventually(async () => assert.deepEqual(await survivors(processes), []));
}

/** The IP addresses on which these processes listen for TCP, in the hexadecimal form of /proc. */
export async function listeningAddresses(pids: readonly number[]): Promise<Set<string>> {
  const sockets = new Set<string>();
  for (const pid of pids) {
    const files = await Array.fromAsync(Deno.readDir(`/proc/${pid}/fd`)).catch(() => []);
    for (const { name } of files) {
      sockets.add(await Deno.readLink(`/proc/${pid}/fd/${name}`).catch(() => ""));
    }
  }
  const tables = ["tcp", "tcp6"].map((name) => readIfPresent(`/proc/net/${name}`));
  const rows = (await Promise.all(tables)).join("\n").split("\n").map((row) =>
    row.trim().split(/ +/)
  );
  const listening = rows.filter((row) => row[3] === "0A" && sockets.has(`socket:[${row[9]}]`));
  return new Set(listening.map(([, address = ""]) => address.replace(/:.*/, "")));
}
