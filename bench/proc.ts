/** What Linux says of a process and of its network. */

export interface Usage {
  readonly cpuSeconds: number;
  readonly residentMiB: number;
  readonly peakMiB: number;
}

export function usageOf(pid: number | undefined): Usage {
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).replace(/^.*\) /, "").split(" ");
  const status = Deno.readTextFileSync(`/proc/${pid}/status`);
  const mebibytes = (field: RegExp): number => Number(field.exec(status)?.[1]) / 1024;
  return {
    cpuSeconds: (Number(fields[11]) + Number(fields[12])) / 100, // Counted in hundredths.
    residentMiB: mebibytes(/VmRSS:\s+(\d+)/),
    peakMiB: mebibytes(/VmHWM:\s+(\d+)/),
  };
}

export function hasOnlyLoopback(): boolean {
  const devices = Deno.readTextFileSync("/proc/self/net/dev").matchAll(/^\s*(\S+):/gm);
  return [...devices].map(([, name]) => name).join() === "lo";
}
