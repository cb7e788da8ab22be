/** The folder that holds one local lab, and that one process at a time may use. */
import { join, resolve } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { readIfPresent, removeIfPresent, tryLock, writePrivate } from "../base/files.ts";
import { endOrphansOf, OWNER } from "../base/orphans.ts";

export interface Folder extends AsyncDisposable {
  readonly dir: string;
  /** The private folder of etcd and Kubernetes. */
  readonly controlPlane: string;
  readonly kubeconfig: string;
  /** Exists only while the lab is ready. */
  readonly announcement: string;
  /** Holds the last gRPC port. */
  readonly port: string;
  /** Exists once the sample has been created, after which it is the user's to edit or delete. */
  readonly sampled: string;
  readonly clients: string;
}

/** Locks the folder, and clears away what a killed predecessor left. */
export async function claimFolder(path: string): Promise<Folder> {
  const dir = resolve(path);
  const controlPlane = join(dir, "control-plane");
  const kubeconfig = join(dir, "kubeconfig");
  const announcement = join(dir, "local.json");
  const owner = join(controlPlane, "owner");
  const unusable = (error: unknown): never => {
    throw new UserError(`Cannot use ${dir} (${messageOf(error)}); choose another with --dir.`);
  };

  const exists = (path: string): Promise<boolean> => Deno.lstat(path).then(() => true, () => false);
  if (await exists(kubeconfig) && !await exists(controlPlane)) {
    unusable("it holds another cluster's kubeconfig");
  }
  await Deno.mkdir(controlPlane, { recursive: true, mode: 0o700 }).catch(unusable);
  await using stack = new AsyncDisposableStack();
  if (!stack.use(await tryLock(join(controlPlane, "lock")).catch(unusable))) {
    throw new UserError(
      `Another \`rollcall local\` is using ${dir}; stop it, or choose another folder with --dir.`,
    );
  }
  await removeIfPresent(announcement);
  stack.defer(() => removeIfPresent(announcement));
  await endOrphansOf(await readIfPresent(owner) ?? "");
  await writePrivate(owner, OWNER);

  const held = stack.move();
  return {
    dir,
    controlPlane,
    kubeconfig,
    announcement,
    port: join(controlPlane, "grpc-port"),
    sampled: join(controlPlane, "sampled"),
    clients: join(dir, "clients"),
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}
