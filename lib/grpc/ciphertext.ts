import type { Socket } from "node:net";
import { releaseRead } from "../base/bytes.ts";

/** Deno's TLS handle. It copies what it is given. */
interface Handle {
  receive?(ciphertext: Uint8Array): void;
}

/**
 * Frees each read of a TLS socket once it is decrypted, and tells its size. Deno has no option for
 * either, so this reaches into the socket. On a Deno that works otherwise, a test fails.
 */
export function tapCiphertext(socket: Socket, onRead?: (bytes: number) => void): void {
  const handle: Handle | undefined = Reflect.get(socket, "_handle");
  const decrypt = handle?.receive;
  if (!decrypt) return;
  handle.receive = (ciphertext) => {
    decrypt.call(handle, ciphertext);
    onRead?.(ciphertext.length);
    releaseRead(ciphertext);
  };
}
