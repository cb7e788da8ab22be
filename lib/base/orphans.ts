/**
 * Ends descendants wherever they have gone. `jmp run` forks a worker into a session of its own,
 * which neither a process group nor the tree of parents leads to. So each child gets a random mark
 * in its environment, which its descendants inherit and a recycled process id cannot carry.
 */

/** Names this process in its children's marks. */
export const OWNER: string = crypto.randomUUID().replaceAll("-", "");

const PREFIX = "ROLLCALL_OWNER_";

/** Kills what is marked `$1`, and looks again in case one of them forked meanwhile. */
const SWEEP = `
marked() {
  if [ -e /proc/self/environ ]; then
    grep -lsF "${PREFIX}$1" /proc/[0-9]*/environ | cut -d/ -f3
  else
    ps -AEww -o pid= -o command= | while read -r pid rest; do
      case "$rest" in *"${PREFIX}$1"*) echo "$pid" ;; esac
    done
  fi
}
for pause in 0 0.05 0.1 0.2 0.5 1 2; do
  sleep $pause
  pids=$(marked "$1")
  [ -n "$pids" ] || break
  kill -KILL $pids
done`;

/** Unmarked and in its own session, so that whatever ends the owner spares it. */
function shell(script: string, mark: string, stdin: "piped" | "null"): Deno.ChildProcess {
  return new Deno.Command("/bin/sh", {
    args: ["-c", script, "rollcall-guard", mark],
    cwd: "/",
    clearEnv: true,
    env: { PATH: `/usr/bin:/bin:${Deno.env.get("PATH") ?? ""}` },
    detached: true,
    stdin,
    stdout: "null",
    stderr: "null",
  }).spawn();
}

let guard: Deno.ChildProcess | undefined;
let marks = 0;

export interface Mark {
  readonly env: Readonly<Record<string, string>>;
  /** Kills every process that carries the mark. */
  sweep(): Promise<void>;
}

/** A mark for one child. Its bearers are killed when this process ends, however it ends. */
export function newMark(): Mark {
  // The guard's input never gets a line. The kernel closes it when this process is gone.
  guard ??= shell(`read -r _${SWEEP}`, `${OWNER}=`, "piped");
  guard.unref();
  const value = `${++marks}.`;
  return { env: { [PREFIX + OWNER]: value }, sweep: () => sweep(`${OWNER}=${value}`) };
}

/** Kills what an earlier process left behind, should its guard have died with it. */
export async function endOrphansOf(owner: string): Promise<void> {
  if (/^[\da-f]{32}$/.test(owner) && owner !== OWNER) await sweep(`${owner}=`);
}

async function sweep(mark: string): Promise<void> {
  await shell(SWEEP, mark, "null").status;
}
