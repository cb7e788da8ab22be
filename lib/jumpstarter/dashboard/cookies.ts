/** Cookies that only this lab's replicas can read, so that no token lies in a browser as it is. */
import { hkdfSync } from "node:crypto";
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { jwtDecrypt } from "jose/jwt/decrypt";
import { EncryptJWT } from "jose/jwt/encrypt";
import { SECOND } from "../../base/clock.ts";
import type { Identity } from "../auth/mod.ts";
import { publicUrl } from "./guard.ts";

/** A cookie holds 4 KiB, and a provider's tokens can be larger, so a value takes several. */
const PIECE = 3800;
const PIECES = [0, 1, 2, 3];

export class SealedCookie<T> {
  constructor(
    readonly identity: Identity,
    readonly name: string,
    readonly lifetime: number,
    readonly sameSite: "Strict" | "Lax",
  ) {}

  /** Undefined if it is missing, too old, or not ours. */
  async read(context: Context): Promise<T | undefined> {
    const sealed = PIECES.map((piece) => getCookie(context, this.#name(context, piece))).join("");
    const currentDate = new Date(this.identity.lab.clock.now());
    const opened = await jwtDecrypt<{ value: T }>(sealed, this.#key, { currentDate }).catch(
      () => {},
    );
    return opened?.payload.value;
  }

  async write(context: Context, value: T): Promise<void> {
    const sealed = await new EncryptJWT({ value })
      .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
      .setExpirationTime(new Date(this.identity.lab.clock.now() + this.lifetime))
      .encrypt(this.#key);
    this.#set(context, sealed);
  }

  clear(context: Context): void {
    this.#set(context, "");
  }

  #set(context: Context, sealed: string): void {
    const secure = publicUrl(context).protocol === "https:";
    for (const piece of PIECES) {
      const name = this.#name(context, piece);
      const value = sealed.slice(piece * PIECE, (piece + 1) * PIECE);
      if (!value && getCookie(context, name) === undefined) continue;
      const maxAge = value ? this.lifetime / SECOND : 0;
      setCookie(context, name, value, { httpOnly: true, sameSite: this.sameSite, secure, maxAge });
    }
  }

  /** Browsers share cookies between ports, and one machine can run two labs. */
  #name(context: Context, piece: number): string {
    return ["rollcall", publicUrl(context).port, this.name, piece].filter((part) => part !== "")
      .join("-");
  }

  get #key(): Uint8Array {
    const purpose = `rollcall dashboard ${this.name}`;
    return new Uint8Array(hkdfSync("sha256", this.identity.routerKey, "", purpose, 32));
  }
}
