export const LOOPBACK = "127.0.0.1";

/** Why the loopback port cannot be listened on, or undefined if it can. */
export function tryPort(port: number): unknown {
  try {
    Deno.listen({ hostname: LOOPBACK, port }).close();
  } catch (error) {
    return error;
  }
}

/**
 * A free loopback port: the preferred one if it can be had. Others come from below the range that
 * the kernel gives to outgoing connections, so that none of those takes it during a restart.
 */
export function freePort(preferred?: number): number {
  if (preferred && !tryPort(preferred)) return preferred;
  for (let tries = 0; tries < 1000; tries++) {
    const port = 12000 + Math.floor(Math.random() * 20000);
    if (!tryPort(port)) return port;
  }
  throw new Error(`no free port on ${LOOPBACK}`);
}
