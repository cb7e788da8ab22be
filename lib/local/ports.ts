export const LOOPBACK = "127.0.0.1";

/** Why the loopback port cannot be listened on, or undefined if it can. */
export function tryPort(port: number): unknown {
  try {
    Deno.listen({ hostname: LOOPBACK, port }).close();
  } catch (error) {
    return error;
  }
}

/** Below the range that the kernel gives to outgoing connections, so that none of those takes one. */
const FIRST = 12000;
const COUNT = 10000;

/**
 * A free loopback port: the preferred one if it can be had. Any other is promised for as long as
 * this process lives, so no caller in any process gets it before it is bound or during a restart.
 */
export function freePort(preferred?: number): number {
  if (preferred && !tryPort(preferred)) return preferred;
  for (let tries = 0; tries < 1000; tries++) {
    const port = FIRST + Math.floor(Math.random() * COUNT);
    if (!tryPort(port) && promise(port)) return port;
  }
  throw new Error(`no free port on ${LOOPBACK}`);
}

/** The lock is a twin port that is bound and never served, which the kernel frees when we exit. */
function promise(port: number): boolean {
  try {
    Deno.listen({ hostname: LOOPBACK, port: port + COUNT });
    return true;
  } catch {
    return false;
  }
}
