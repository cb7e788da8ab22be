import { aborted } from "../../base/signal.ts";
import { warning } from "../../runtime/conditions.ts";
import type { Lab } from "../lab.ts";
import { rulesOf } from "../model/access.ts";

/** Says so, once for each edit, when a policy cannot be read. */
export async function runPolicies({ policies, runtime }: Lab, signal: AbortSignal): Promise<void> {
  const record = runtime.events.recorder("lease-controller");
  using _policies = policies.follow((policy, before) => {
    if (!policy || policy.metadata.generation === before?.metadata.generation) return;
    const rules = rulesOf(policy);
    if (!(rules instanceof Error)) return;
    record(policy, warning("InvalidPolicy", `The policy approves nobody: ${rules.message}`));
  });
  await aborted(signal);
}
