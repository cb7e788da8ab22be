/** HyperFleetConfig is a singleton, so tests on the shared cluster take turns with it. */
import { dirname, join } from "node:path";
import { lock } from "../../lib/base/files.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { HyperFleetConfig } from "../../lib/gen/hyperfleet.ts";
import type { TestCluster } from "./cluster.ts";

/**
 * Waits until no other test has the resource, and removes it before and after. Hold it too while
 * running the `hyperfleet` controller, which would act on another test's resource.
 */
export async function holdHyperFleetConfig(cluster: TestCluster): Promise<AsyncDisposable> {
  await using stack = new AsyncDisposableStack();
  stack.use(await lock(join(dirname(cluster.kubeconfig), "hyperfleet.lock"), NEVER));
  const remove = async (): Promise<void> => {
    await cluster.kube.api(HyperFleetConfig).delete("cluster", NEVER);
  };
  await remove();
  stack.defer(remove);
  return stack.move();
}
