/** A serving certificate in files that someone else keeps current. */
import { type Clock, SECOND } from "../../base/clock.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import type { KeyPair } from "../../base/pki.ts";
import type { Source } from "./mod.ts";
import { certificateOf, covers } from "./pairs.ts";

/** The kubelet swaps a link above the files, which a watch on them would miss. */
const POLL = 2 * SECOND;

const log = logger("tls");

export class ExternalCertificate implements Source {
  readonly triggers = [];
  #last: KeyPair | undefined;

  constructor(readonly paths: KeyPair, readonly hosts: readonly string[], readonly clock: Clock) {}

  async load(): ReturnType<Source["load"]> {
    const pair = {
      cert: await readPem(this.paths.cert, "EXTERNAL_CERT_PEM"),
      key: await readPem(this.paths.key, "EXTERNAL_KEY_PEM"),
    };
    if (pair.cert !== this.#last?.cert || pair.key !== this.#last.key) this.#check(pair);
    this.#last = pair;
    return { pair, wakeAt: this.clock.now() + POLL };
  }

  #check(pair: KeyPair): void {
    const certificate = certificateOf(pair);
    if (!certificate) {
      throw new UserError(
        "EXTERNAL_CERT_PEM and EXTERNAL_KEY_PEM must name a PEM certificate and its own " +
          "unencrypted key; check both files.",
      );
    }
    for (const host of this.hosts.filter((host) => !covers(certificate, host))) {
      log.warn("the certificate does not cover this host, so jmp will refuse it", { host });
    }
    if (Date.parse(certificate.validTo) <= this.clock.now()) {
      log.warn("the certificate has run out", { notAfter: certificate.validTo });
    }
  }
}

async function readPem(path: string, setting: string): Promise<string> {
  // The error below would quote the value, which here may be a private key.
  if (path.includes("-----BEGIN")) {
    throw new UserError(`${setting} must be the path of a file, not the PEM text itself.`);
  }
  try {
    return (await Deno.readTextFile(path)).replace(/^\ufeff/, "").replaceAll("\r", "");
  } catch (error) {
    throw new UserError(`Cannot read ${setting} (${messageOf(error)}); check the path.`);
  }
}
