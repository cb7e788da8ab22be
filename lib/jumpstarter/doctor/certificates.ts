/** What `jmp` would make of a served certificate, trust aside. Pure. */
import type { X509Certificate } from "node:crypto";
import { DAY } from "../../base/clock.ts";
import { formatTime } from "../../base/time.ts";
import { covers } from "../tls/pairs.ts";
import { error, type Finding, warning } from "./findings.ts";

const NOTICE = 30 * DAY;

const RENEW = "Renew the files that EXTERNAL_CERT_PEM and EXTERNAL_KEY_PEM name, which takes no " +
  "restart, or unset both to have rollcall issue and renew its own.";

export function judgeCertificate(
  certificate: X509Certificate,
  endpoint: string,
  host: string,
  now: number,
): Finding[] {
  const subject = `The certificate at ${endpoint}`;
  const [from, to] = [Date.parse(certificate.validFrom), Date.parse(certificate.validTo)];
  const findings: Finding[] = [];
  if (!covers(certificate, host)) {
    findings.push(error(
      "WrongName",
      `${subject} is for ${certificate.subjectAltName || "no host"}, and not for ${host}.`,
      `Add ${host} to its names. rollcall's own follows GRPC_ENDPOINT and GRPC_ROUTER_ENDPOINT.`,
    ));
  }
  if (now < from) {
    const message = `${subject} is not valid until ${formatTime(from)}.`;
    findings.push(error("NotYetValid", message, "Check the clocks here and at its issuer."));
  } else if (now >= to) {
    findings.push(error("Expired", `${subject} expired at ${formatTime(to)}.`, RENEW));
  } else if (to - now < Math.min(NOTICE, (to - from) / 4)) {
    // Renewal is usual when a third is left, so a short life alone is no cause for alarm.
    findings.push(warning("Expiring", `${subject} expires at ${formatTime(to)}.`, RENEW));
  }
  return findings;
}
