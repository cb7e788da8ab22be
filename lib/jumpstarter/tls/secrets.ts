/** Text in Secrets, which the API holds as base64. */
import { Buffer } from "node:buffer";
import type { Secret } from "../../gen/builtin.ts";
import type { Labels } from "../../gen/resource.ts";

export function secretBytes(secret: Secret | undefined, key: string): Buffer {
  return Buffer.from(secret?.data?.[key] ?? "", "base64");
}

/** Empty if the Secret or the key is missing. */
export function secretText(secret: Secret | undefined, key: string): string {
  return secretBytes(secret, key).toString();
}

export function secretData(texts: Labels): Labels {
  return Object.fromEntries(
    Object.entries(texts).map(([key, text]) => [key, Buffer.from(text).toString("base64")]),
  );
}
