/** Looks a lab over, running or not, and changes nothing. No check's failure stops another. */
import { messageOf, UserError } from "../../base/errors.ts";
import { parseTime } from "../../base/time.ts";
import { ConfigMap, CoordinationLease } from "../../gen/builtin.ts";
import { Client, Exporter, ExporterAccessPolicy, Lease } from "../../gen/jumpstarter.ts";
import { checkCrds } from "../../kube/discovery.ts";
import { INSTALL_CRDS } from "../../runtime/cache.ts";
import type { Runtime } from "../../runtime/mod.ts";
import type { LabConfig } from "../config/config.ts";
import { CONFIG_MAP } from "../config/mod.ts";
import { parseConfig } from "../config/parse.ts";
import { type Advert, ALIVE_FOR } from "../replicas/beacon.ts";
import { readRecord } from "../replicas/records.ts";
import { CA_CONFIG_MAP } from "../tls/published.ts";
import { error, type Finding, notChecked, ok, type Report, warning } from "./findings.ts";
import { checkIssuers } from "./issuers.ts";
import { checkKeys } from "./keys.ts";
import { checkPermissions } from "./permissions.ts";
import { probe } from "./probe.ts";
import { judgeReplicas, judgeRouters } from "./topology.ts";

export { formatReport } from "./findings.ts";

export interface DoctorOptions {
  readonly serviceAccount?: string;
  /** Dialled in place of what the controllers advertise. */
  readonly endpoint?: string;
}

export async function examine(
  runtime: Runtime,
  options: DoctorOptions,
  signal: AbortSignal,
): Promise<Report> {
  const { kube, namespace, clock } = runtime;
  const { config, findings: ofConfig } = await readConfig(runtime, signal);
  const probeAll = async (role: Advert["role"], endpoints: string[]): Promise<Finding[]> => {
    const ca = (await readMap(runtime, CA_CONFIG_MAP, signal))?.data?.["ca.crt"]?.trim() ?? "";
    const probes = [...new Set(endpoints)].map((endpoint) =>
      probe({ role, endpoint, ca }, clock.now(), signal)
    );
    return (await Promise.all(probes)).flat();
  };

  const checks: Record<string, () => Finding[] | Promise<Finding[]>> = {
    async crds() {
      const kinds = [Exporter, Client, Lease, ExporterAccessPolicy];
      const problem = await checkCrds(kube, kinds, signal);
      if (problem) return [error("CrdMismatch", `${problem}.`, `Run ${INSTALL_CRDS}.`)];
      return [ok("Installed", "The lab's CRDs are installed and current.")];
    },
    permissions: () => checkPermissions(runtime, options.serviceAccount, signal),
    configuration: () => ofConfig,
    async endpoint() {
      const adverts = await liveAdverts(runtime, signal);
      const advertised = adverts.flatMap((one) => one.role === "controller" ? one.endpoint : []);
      const endpoints = options.endpoint ? [options.endpoint] : advertised;
      return [...judgeReplicas(adverts), ...await probeAll("controller", endpoints)];
    },
    async routers() {
      if (!config) return [];
      return [
        ...judgeRouters(await liveAdverts(runtime, signal), config.routers),
        ...await probeAll("router", config.routers.map(({ endpoint }) => endpoint)),
      ];
    },
    issuers: () => config ? checkIssuers(kube, config.authentication, signal) : [],
    keys: () => checkKeys(runtime, config, signal),
  };
  const results = Object.entries(checks).map(async ([check, run]) => {
    const findings = await Promise.try(run).catch((cause) => [notChecked(cause)]);
    return findings.map((finding) => ({ check, ...finding }));
  });
  const findings = (await Promise.all(results)).flat();
  return { namespace, ok: findings.every(({ level }) => level !== "error"), findings };
}

/** By a list, as the controller reads them, so that its own account is enough. */
async function readMap(
  { kube, namespace }: Runtime,
  name: string,
  signal: AbortSignal,
): Promise<ConfigMap | undefined> {
  const fieldSelector = `metadata.name=${name}`;
  return (await kube.api(ConfigMap, namespace).list({ fieldSelector }, signal)).items[0];
}

async function readConfig(
  runtime: Runtime,
  signal: AbortSignal,
): Promise<{ config?: LabConfig; findings: Finding[] }> {
  const edit = `Correct it with \`kubectl edit configmap ${CONFIG_MAP} -n ${runtime.namespace}\`.`;
  try {
    const map = await readMap(runtime, CONFIG_MAP, signal);
    const { config, warnings } = await parseConfig(map?.data ?? {}, `ConfigMap ${CONFIG_MAP}`);
    const ignored = warnings.map((problem) => warning("ConfigurationIgnored", problem, edit));
    const state = map ? "is valid" : "does not exist, so the defaults apply";
    const valid = ok("Valid", `ConfigMap ${CONFIG_MAP} ${state}.`);
    return { config, findings: ignored.length > 0 ? ignored : [valid] };
  } catch (cause) {
    if (!(cause instanceof UserError)) return { findings: [notChecked(cause)] };
    const message = `${messageOf(cause)} Routers and issuers are not checked.`;
    const inPod = `If only the controller has that file, run doctor in its pod. ${edit}`;
    const finding = message.includes("certificateAuthority must be")
      ? warning("AuthorityNotRead", message, inPod)
      : error("InvalidConfiguration", message, edit);
    return { findings: [finding] };
  }
}

async function liveAdverts(
  { kube, namespace, clock }: Runtime,
  signal: AbortSignal,
): Promise<Advert[]> {
  const { items } = await kube.api(CoordinationLease, namespace).list({}, signal);
  // Generous, since this machine's clock need not agree with theirs.
  const since = clock.now() - 3 * ALIVE_FOR;
  return items.filter(({ spec }) => (parseTime(spec?.renewTime) ?? 0) > since)
    .flatMap((record) => readRecord<Advert>("replica", record) ?? [])
    .filter(({ draining }) => !draining);
}
