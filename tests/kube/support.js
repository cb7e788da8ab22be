import { once } from "node:events";
import { connect as dial, createServer } from "node:net";
import { dirname, join } from "node:path";
import { NEVER } from "../../lib/base/signal.ts";
import { toYaml } from "../../lib/base/yaml.ts";
import { Kube } from "../../lib/kube/client.ts";

/** A temporary folder. `write` answers the file's path. */
export function scratch() {
  const dir = Deno.makeTempDirSync();
  return {
    dir,
    write(name, content, mode = 0o600) {
      const path = join(dir, name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      const text = typeof content === "string" ? content : toYaml(content);
      Deno.writeTextFileSync(path, text, { mode });
      return path;
    },
    [Symbol.dispose]: () => Deno.removeSync(dir, { recursive: true }),
  };
}

export function aKubeconfig({ cluster, user = {}, namespace }) {
  return {
    "apiVersion": "v1",
    "kind": "Config",
    "current-context": "lab",
    "contexts": [{ name: "lab", context: { cluster: "lab", user: "dev", namespace } }],
    "clusters": [{ name: "lab", cluster: { server: "https://127.0.0.1:1", ...cluster } }],
    "users": [{ name: "dev", user }],
  };
}

/** Who the API server takes the connection for. */
export async function whoAmI({ transport }) {
  const { status } = await new Kube(transport).json({
    method: "POST",
    path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
    headers: { "content-type": "application/json" },
    body: "{}",
    signal: NEVER,
  });
  return status.userInfo;
}

/** Relays loopback connections to the server, each after the handshake if there is one. */
export async function startRelay(server, handshake = () => {}) {
  const sockets = new Set();
  const track = (socket) => sockets.add(socket.on("error", () => socket.destroy())) && socket;
  const listener = createServer(async (near) => {
    relay.connections++;
    await handshake(track(near));
    near.pipe(track(dial(new URL(server).port, "127.0.0.1"))).pipe(near);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const relay = {
    address: `127.0.0.1:${listener.address().port}`,
    connections: 0,
    /** Drops every byte on the connections open now. */
    freeze: () => sockets.forEach((socket) => socket.unpipe()),
    [Symbol.dispose]() {
      sockets.forEach((socket) => socket.destroy());
      listener.close();
    },
  };
  return relay;
}
