import { Buffer } from "node:buffer";
import { createReadStream } from "node:fs";
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_YAML_BYTES } from "../base/yaml.ts";

const PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file; correct the path",
  EISDIR: "it is a folder; name a file",
  EACCES: "permission is denied; let this user read it",
};

/** Reads a kubeconfig, or a file that it names. It may be a pipe. `what` names it in errors. */
export async function readUserFile(path: string, what: string): Promise<Uint8Array> {
  const refuse = (problem: string): never => {
    throw new UserError(`Cannot read ${what} at ${path}: ${problem}.`);
  };
  const chunks = await Array.fromAsync<Uint8Array>(createReadStream(path, { end: MAX_YAML_BYTES }))
    .catch((error) => refuse(PROBLEMS[error.code] ?? messageOf(error)));
  const bytes = Buffer.concat(chunks);
  if (bytes.length <= MAX_YAML_BYTES) return bytes;
  return refuse(`it is larger than ${MAX_YAML_BYTES / 2 ** 20} MiB; name a smaller file`);
}
