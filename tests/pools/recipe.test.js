import assert from "node:assert/strict";
import { parseYaml } from "../../lib/base/yaml.ts";
import { complaintIn, processParameters } from "../../lib/jumpstarter/pools/model/process.ts";
import { qemuPod, qemuSetup } from "../../lib/jumpstarter/pools/model/qemu.ts";
import {
  checkDrivers,
  exporterConfig,
  recipeOf,
} from "../../lib/jumpstarter/pools/model/recipe.ts";
import { aClass, anExporter, aSet, GUEST, POWER } from "./objects.js";

const recipe = (spec, targetClass) => recipeOf(aSet(spec), aClass(targetClass));
const stored = (value) => JSON.parse(JSON.stringify(value));

Deno.test("a set's parameters merge into its class's, and its images replace them whole", () => {
  const { parameters, images } = recipe({
    parameters: JSON.parse(
      '{"resources":{"memory":"8Gi"},"list":[3],"gone":null,"__proto__":{"a":1}}',
    ),
    images: { exporter: { image: "mine" } },
  }, {
    parameters: { resources: { cpu: 4, memory: "4Gi" }, list: [1, 2], gone: { a: 1 } },
    images: { exporter: { image: "a", imagePullPolicy: "Never" }, runtime: { image: "b" } },
  });
  assert.equal(
    JSON.stringify(parameters),
    '{"resources":{"cpu":4,"memory":"8Gi"},"list":[3],"gone":null,"__proto__":{"a":1}}',
  );
  assert.deepEqual(images, { exporter: { image: "mine" }, runtime: { image: "b" } });
});

Deno.test("the template hash follows what members are made from, and not the pool's size", () => {
  const { hash } = recipe();
  assert.equal(recipe({ minReplicas: 2, maxReplicas: 9, scaleDownCooldown: "1s" }).hash, hash);
  const changed = [
    recipe({ board: "other" }),
    recipe({ drivers: [GUEST] }),
    recipe({ recycleStrategy: "InPlaceReuse" }),
    recipe({ images: { runtime: { image: "new" } } }),
    recipe({}, { parameters: { arch: "aarch64" } }),
    recipe({}, { scheduling: { nodeSelector: { kvm: "yes" } } }),
    recipe({}, { provisioner: "other" }),
  ];
  assert.equal(new Set([hash, ...changed.map(({ hash }) => hash)]).size, changed.length + 1);
});

const forQemu = (spec, targetClass) => () => checkDrivers(qemuSetup(recipe(spec, targetClass)));
const forProcess = (parameters) => () => processParameters(recipe({ parameters }));
const resources = (given) => forQemu({ parameters: { resources: given } });
// deno-fmt-ignore
const problems = [
  ["InvalidParameters", /class's parameters must be an object/, forQemu({}, { parameters: "big" })],
  ["InvalidParameters", /set's parameters must be an object/, forQemu({ parameters: [1] })],
  ["InvalidParameters", /parameters.arch: must be x86_64 or aarch64/, forQemu({ parameters: { arch: "z80" } })],
  ["InvalidParameters", /parameters.resources: must be an object/, resources(4)],
  ["InvalidParameters", /resources.cpu: must be a whole number/, resources({ cpu: "500m" })],
  ["InvalidParameters", /resources.memory: must be a size/, resources({ memory: "lots" })],
  ["InvalidParameters", /resources.storage: must be a size/, resources({ storage: -1 })],
  ["InvalidParameters", /parameters: Unrecognized key: "hook"/, forProcess({ hook: {} })],
  ["InvalidParameters", /parameters.hooks.afterLease.script/, forProcess({ hooks: { afterLease: {} } })],
  ["InvalidParameters", /parameters.env.A=B/, forProcess({ env: { "A=B": "c" } })],
  ["InvalidTemplate", /Two drivers are named "power"/, forQemu({ drivers: [POWER, POWER] })],
  ["InvalidTemplate", /Two drivers are named "tcp"/, forQemu({ drivers: [{ ...POWER, name: "tcp" }] })],
  ["InvalidTemplate", /label "a=b c"/, forQemu({ selector: {}, template: { metadata: { labels: { a: "b c" } } } })],
  ["SelectorMismatch", /do not match selector board=other/, forQemu({ selector: { matchLabels: { board: "other" } } })],
  ["InvalidSelector", /Near/, forQemu({ selector: { matchExpressions: [{ key: "a", operator: "Near" }] } })],
  ["InvalidCooldown", /"1d"/, forQemu({ scaleDownCooldown: "1d" })],
  ["InvalidCooldown", /"-1s"/, forQemu({ scaleDownCooldown: "-1s" })],
  ["InvalidName", /63 characters/, () => recipeOf(aSet({}, { name: "a".repeat(64) }), aClass())],
];
for (const [reason, message, attempt] of problems) {
  Deno.test(`a set is refused as ${reason} with ${message}`, () => {
    assert.throws(attempt, { reason, message });
  });
}

const SSH = { hostaddr: "127.0.0.1", hostport: 2222, guestport: 22 };

Deno.test("a QEMU driver gets its size, firmware and SSH port, and a driver to reach that", () => {
  const parameters = { arch: "aarch64", resources: { cpu: "2", memory: "4Gi", storage: "1.5ti" } };
  assert.deepEqual(qemuSetup(recipe({ drivers: [POWER, GUEST], parameters })).drivers, [POWER, {
    ...GUEST,
    config: {
      arch: "aarch64",
      smp: 2,
      mem: "4G",
      disk_size: "1.5t",
      default_partitions: {
        "OVMF_CODE.fd": "/usr/share/AAVMF/AAVMF_CODE.fd",
        "OVMF_VARS.fd": "/usr/share/AAVMF/AAVMF_VARS.fd",
      },
      hostfwd: { ssh: SSH },
      launcher_socket: "/shared/launcher.sock",
    },
  }, {
    name: "tcp",
    type: "jumpstarter_driver_network.driver.TcpNetwork",
    config: { host: "127.0.0.1", port: 2222 },
  }]);
});

Deno.test("a template's own driver settings stand, except for the launcher's socket", () => {
  const config = { mem: "1G", default_partitions: {}, hostfwd: { web: {} }, launcher_socket: "/x" };
  const own = { name: "ssh", type: "jumpstarter_driver_network.driver.TcpNetwork" };
  const spec = {
    drivers: [{ ...GUEST, config }, own],
    parameters: { resources: { memory: "4Gi" } },
  };
  const hostfwd = { web: {}, ssh: SSH };
  assert.deepEqual(stored(qemuSetup(recipe(spec)).drivers), [
    {
      ...GUEST,
      config: { ...config, arch: "x86_64", hostfwd, launcher_socket: "/shared/launcher.sock" },
    },
    own,
  ]);
});

Deno.test("architecture and firmware always go together", () => {
  const arm = { scheduling: { nodeSelector: { "kubernetes.io/arch": "arm64" } } };
  for (
    const [config, targetClass, arch, folder] of [
      [{}, {}, "x86_64", /edk2/],
      [{}, arm, "aarch64", /AAVMF/],
      [{ arch: "aarch64" }, { parameters: { arch: "x86_64" } }, "aarch64", /AAVMF/],
    ]
  ) {
    const [guest] = qemuSetup(recipe({ drivers: [{ ...GUEST, config }] }, targetClass)).drivers;
    assert.equal(guest.config.arch, arch);
    assert.match(guest.config.default_partitions["OVMF_CODE.fd"], folder);
  }
});

Deno.test("the shared volume has room for the guest's disk", () => {
  const limit = (spec) => qemuPod(anExporter("a"), recipe(spec), {}).volumes[0].emptyDir.sizeLimit;
  const parameters = { resources: { storage: "2Gi" } };
  assert.equal(limit({ drivers: [GUEST] }), "100Mi");
  assert.equal(limit({ drivers: [GUEST], parameters }), "2148Mi");
  assert.equal(
    limit({ drivers: [{ ...GUEST, config: { disk_size: "512M" } }], parameters }),
    "612Mi",
  );
});

Deno.test("an exporter exits after its lease unless it is to be reused or retained", () => {
  const exits = (...args) => {
    const config = exporterConfig(anExporter("a"), recipe(...args), { drivers: [] }, {
      token: "t",
      ca: "",
    });
    return parseYaml(config, "config").value.exitOnLeaseEnd;
  };
  assert.equal(exits(), true);
  assert.equal(exits({ recycleStrategy: "InPlaceReuse" }), false);
  assert.equal(exits({}, { reclaimPolicy: "Retain" }), false);
});

Deno.test("a failed exporter's complaint is its last error, without secrets or control codes", () => {
  const output = "INFO starting\nValueError: key hunter2-long or line2 \x1b[0m\r\nExiting.\n";
  const secrets = ["hunter2", "hunter2-long", "line1\nline2\n", ""];
  assert.equal(complaintIn(output, secrets), "ValueError: key *** or ***  [0m");
  assert.equal(complaintIn("one\ntwo\n", []), "two");
});
