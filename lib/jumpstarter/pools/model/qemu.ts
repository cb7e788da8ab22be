/** The Pod and the drivers of a `qemu.jumpstarter.dev` member. */
import { z } from "zod";
import type { Container, NodeAffinity, PodSpec } from "../../../gen/builtin.ts";
import type { Exporter } from "../../../gen/jumpstarter.ts";
import { isRecord } from "../../../kube/patch.ts";
import { type Driver, readParameters, type Recipe, type Setup } from "./recipe.ts";

export const QEMU = "qemu.jumpstarter.dev";

const QEMU_DRIVER = "jumpstarter_driver_qemu.driver.Qemu";
const TCP_DRIVER = "jumpstarter_driver_network.driver.TcpNetwork";
const SOCKET = "/shared/launcher.sock";
const SSH = { hostaddr: "127.0.0.1", hostport: 2222, guestport: 22 };
const CONFIG_FOLDER = "/etc/jumpstarter/exporters";
const MEBIBYTE = 2 ** 20;

const FIRMWARE = {
  x86_64: {
    "OVMF_CODE.fd": "/usr/share/edk2/ovmf/OVMF_CODE.fd",
    "OVMF_VARS.fd": "/usr/share/edk2/ovmf/OVMF_VARS.fd",
  },
  aarch64: {
    "OVMF_CODE.fd": "/usr/share/AAVMF/AAVMF_CODE.fd",
    "OVMF_VARS.fd": "/usr/share/AAVMF/AAVMF_VARS.fd",
  },
};

const SIZE = /^(\d+(?:\.\d+)?)(?:([KMGT])i?)?$/i;
const NOT_A_SIZE = "must be a size such as 4Gi";
const NOT_A_COUNT = "must be a whole number above 0";

const Size = z.union([z.string(), z.number()], NOT_A_SIZE).transform(String)
  .refine((size) => SIZE.test(size), NOT_A_SIZE)
  .transform((size) => size.replace(/i$/i, ""));

/** Other keys pass, since classes written for other versions of the provisioner have them. */
const Parameters = z.object({
  arch: z.enum(["x86_64", "aarch64"], "must be x86_64 or aarch64").nullish(),
  resources: z.object({
    cpu: z.union([z.number(), z.string()], NOT_A_COUNT)
      .refine((count) => /^[1-9]\d*$/.test(String(count)), NOT_A_COUNT).transform(Number).nullish(),
    memory: Size.nullish(),
    storage: Size.nullish(),
  }, "must be an object").nullish(),
});

export interface DefaultImages {
  readonly exporter: string;
  readonly runtime: string;
}

export function qemuSetup(recipe: Recipe): Setup {
  const { arch, resources } = readParameters(Parameters, recipe);
  const onArm = recipe.targetClass.scheduling?.nodeSelector?.["kubernetes.io/arch"] === "arm64";
  const enrich = ({ config = {}, ...driver }: Driver): Driver => {
    // Left to itself the driver takes the node's architecture, whatever the firmware is for.
    const chosen = config.arch ?? arch ?? (onArm ? "aarch64" : "x86_64");
    return {
      ...driver,
      config: {
        arch: chosen,
        smp: resources?.cpu ?? undefined,
        mem: resources?.memory ?? undefined,
        disk_size: resources?.storage ?? undefined,
        default_partitions: FIRMWARE[chosen === "aarch64" ? chosen : "x86_64"],
        ...config,
        hostfwd: { ssh: SSH, ...isRecord(config.hostfwd) ? config.hostfwd : {} },
        launcher_socket: SOCKET,
      },
    };
  };
  const drivers = recipe.drivers.map((driver) =>
    driver.type === QEMU_DRIVER ? enrich(driver) : driver
  );
  if (drivers.some(({ type }) => type === TCP_DRIVER)) return { drivers };
  const tcp = { name: "tcp", type: TCP_DRIVER, config: { host: SSH.hostaddr, port: SSH.hostport } };
  return { drivers: [...drivers, tcp] };
}

export function configSecretName({ metadata }: Exporter): string {
  return `exporter-config-${metadata.name}`;
}

export function qemuPod(member: Exporter, recipe: Recipe, defaults: DefaultImages): PodSpec {
  const { name, namespace } = member.metadata;
  const { scheduling = {}, credentialsSecretRef } = recipe.targetClass;
  const shared = { name: "shared", mountPath: "/shared" };
  const image = (role: keyof DefaultImages): Partial<Container> => ({
    image: recipe.images[role]?.image || defaults[role],
    imagePullPolicy: recipe.images[role]?.imagePullPolicy ?? "IfNotPresent",
  });
  const logFields = `component=exporter,exporter=${name},namespace=${namespace}`;
  return {
    restartPolicy: "Never",
    automountServiceAccountToken: false,
    nodeSelector: scheduling.nodeSelector,
    affinity: scheduling.nodeAffinity && { nodeAffinity: scheduling.nodeAffinity as NodeAffinity },
    tolerations: scheduling.tolerations,
    initContainers: [{
      name: "copy-jumpstarter-exec",
      ...image("exporter"),
      command: ["cp", "/jumpstarter/bin/jumpstarter-exec", "/shared/jumpstarter-exec"],
      volumeMounts: [shared],
    }, {
      name: "target-runtime",
      ...image("runtime"),
      restartPolicy: "Always",
      env: [{ name: "JUMPSTARTER_EXEC_LOG_FIELDS", value: logFields }],
      securityContext: { runAsUser: 0, runAsNonRoot: false },
      resources: scheduling.resources,
      volumeMounts: [shared],
    }],
    containers: [{
      name: "exporter",
      ...image("exporter"),
      command: ["jmp", "run", "--exporter-config", `${CONFIG_FOLDER}/config.yaml`],
      env: [{ name: "JUMPSTARTER_LAUNCHER_SOCKET", value: SOCKET }],
      envFrom: credentialsSecretRef?.name ? [{ secretRef: credentialsSecretRef }] : undefined,
      securityContext: { runAsUser: 65532, runAsNonRoot: true },
      volumeMounts: [shared, { name: "exporter-config", mountPath: CONFIG_FOLDER, readOnly: true }],
    }],
    volumes: [
      { name: "shared", emptyDir: { sizeLimit: `${100 + diskMebibytes(recipe)}Mi` } },
      { name: "exporter-config", secret: { secretName: configSecretName(member) } },
    ],
  };
}

/** Flashed disks land in the shared volume, and a Pod that outgrows it is evicted. */
function diskMebibytes(recipe: Recipe): number {
  const guests = qemuSetup(recipe).drivers.filter(({ type }) => type === QEMU_DRIVER);
  const sizes = guests.length > 0
    ? guests.map(({ config }) => config?.disk_size)
    : [readParameters(Parameters, recipe).resources?.storage];
  const bytes = sizes.map((size) => {
    const [, number = "0", unit = " "] = SIZE.exec(String(size)) ?? [];
    return Number(number) * 1024 ** " KMGT".indexOf(unit.toUpperCase());
  });
  return Math.ceil(bytes.reduce((a, b) => a + b) / MEBIBYTE);
}
