/** How long a lab grants nothing when its leader goes. */
import { TestClient, TestExporter } from "../tests/support/actors.ts";
import type { TestCluster } from "../tests/support/cluster.ts";
import { startLab } from "../tests/support/lab.ts";

/** Seconds from the signal to the leader until a lease asked for after its exit is granted. */
export async function grantGap(
  cluster: TestCluster,
  signal: "SIGTERM" | "SIGKILL",
): Promise<number> {
  await using lab = await startLab({ cluster, process: true });
  const leader = lab.replicas[0]?.child;
  // Credentials come from the leader, so the first replica is that by now.
  const [client, exporter] = [
    await lab.enrol("Client", "ci"),
    await lab.enrol("Exporter", "a", { board: "mock" }),
  ];
  const { endpoint } = await lab.addReplica({ process: true });
  await using ci = await TestClient.connect({ ...client, endpoint });
  await using board = await TestExporter.connect({ ...exporter, endpoint });
  await board.start();

  const started = performance.now();
  leader?.kill(signal);
  await leader?.exited;
  await ci.acquire("board=mock");
  return (performance.now() - started) / 1000;
}
