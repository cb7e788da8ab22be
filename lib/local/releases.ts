/** Programs from their makers' own releases, for machines without conda. */
import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { MINUTE } from "../base/clock.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { Scope } from "../base/signal.ts";
import { runInstaller } from "./cache.ts";
import { GO_ARCH } from "./component.ts";

export const KUBERNETES_VERSION = "1.34.3";

/** One minor version above conda-forge's, so that it can open a folder which that one wrote. */
const ETCD_VERSION = "3.5.21";

const DOWNLOAD_TIMEOUT = 30 * MINUTE;

/** Downloads one program into the folder `bin`. */
export async function downloadRelease(
  name: string,
  bin: string,
  signal: AbortSignal,
): Promise<void> {
  const { os } = Deno.build;
  if (os !== "linux" && name !== "kubectl") {
    throw new UserError("its makers release the control plane for Linux only");
  }
  await Deno.mkdir(bin, { recursive: true });
  if (name === "etcd") return await downloadEtcd(bin, signal);
  const site = Deno.env.get("ROLLCALL_KUBERNETES_MIRROR") || "https://dl.k8s.io/release";
  const url = `${site}/v${KUBERNETES_VERSION}/bin/${os}/${GO_ARCH}/${name}`;
  await download(url, `${url}.sha256`, join(bin, name), signal);
  await Deno.chmod(join(bin, name), 0o755);
}

async function downloadEtcd(bin: string, signal: AbortSignal): Promise<void> {
  const site = Deno.env.get("ROLLCALL_ETCD_MIRROR") ||
    "https://github.com/etcd-io/etcd/releases/download";
  const release = `${site}/v${ETCD_VERSION}`;
  const stem = `etcd-v${ETCD_VERSION}-linux-${GO_ARCH}`;
  const archive = join(bin, "etcd.tar.gz");
  await download(`${release}/${stem}.tar.gz`, `${release}/SHA256SUMS`, archive, signal);
  const args = ["-xzof", archive, "-C", bin, "--strip-components=1", `${stem}/etcd`];
  await runInstaller("tar", args, signal);
  await Deno.remove(archive);
}

/** Saves a file, and throws unless its SHA-256 is the published one. */
async function download(
  url: string,
  checksumUrl: string,
  path: string,
  signal: AbortSignal,
): Promise<void> {
  using deadline = new Scope(signal, DOWNLOAD_TIMEOUT);
  const published = await (await request(checksumUrl, deadline.signal)).text();
  const hash = createHash("sha256");
  const hashing = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      hash.update(chunk);
      output.enqueue(chunk);
    },
  });
  const { body } = await request(url, deadline.signal);
  await Deno.writeFile(path, body?.pipeThrough(hashing) ?? new Uint8Array());
  if (hash.digest("hex") !== checksumOf(basename(url), published)) {
    throw new UserError(`${url} does not match its published checksum`);
  }
}

/** Reads a lone digest, or the lines of `sha256sum`. */
function checksumOf(name: string, published: string): string | undefined {
  return published.trim().split("\n").map((line) => line.trim().split(/\s+\*?/))
    .find(([, file = name]) => file === name)?.[0];
}

async function request(url: string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal }).catch((error) => {
    throw new UserError(`${url} is out of reach: ${messageOf(error.cause ?? error)}`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new UserError(`${url} answers ${response.status}`);
}
