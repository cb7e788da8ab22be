/** Ends open streams when their caller would no longer be let in. */
import { MultiMap } from "../../base/collections.ts";
import { logger } from "../../base/log.ts";
import { onAbort, Scope } from "../../base/signal.ts";
import { GrpcError } from "../../grpc/mod.ts";
import { WorkQueue } from "../../runtime/mod.ts";
import { type Access, MissingError } from "./access.ts";
import type { Session } from "./authenticator.ts";
import { secretNameOf } from "./expiry.ts";
import { identityChanged, KINDS, membersOf } from "./members.ts";
import type { Verifier } from "./verifier.ts";

interface Stream {
  readonly session: Session;
  readonly scope: Scope;
}

const log = logger("auth");

/** A token's expiry ends no stream: an exporter stays for months, and cannot renew its own. */
export class Standings {
  /** By the name of the caller's Secret. */
  readonly #streams = new MultiMap<string, Stream>();
  readonly #queue: WorkQueue;

  constructor(readonly access: Access, readonly verifier: Verifier) {
    this.#queue = new WorkQueue("standing", access.lab.clock);
  }

  hold(session: Session, signal: AbortSignal): Scope {
    const key = secretNameOf(session.member);
    const stream = { session, scope: new Scope(signal) };
    this.#streams.add(key, stream);
    onAbort(stream.scope.signal, () => this.#streams.delete(key, stream));
    // Something may have changed since the call was authenticated.
    this.#queue.add(key);
    return stream.scope;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { lab, secrets, settings } = this.access;
    const wake = (key: string): void => {
      if (this.#streams.get(key).size > 0) this.#queue.add(key);
    };
    using stack = new DisposableStack();
    stack.use(secrets.subscribe((_after, _before, name) => wake(name)));
    stack.use(settings.subscribe(() => this.#streams.keys().forEach(wake)));
    for (const kind of KINDS) {
      stack.use(
        membersOf(lab, kind).subscribe((after, before) => {
          if (before && identityChanged(after, before)) wake(secretNameOf(before));
        }),
      );
    }
    await this.#queue.run(async (key, signal) => {
      for (const stream of [...this.#streams.get(key)]) await this.#review(stream, signal);
      return Infinity;
    }, signal);
  }

  async #review({ session, scope }: Stream, signal: AbortSignal): Promise<void> {
    const { proof, target } = session;
    try {
      this.verifier.checkSigner(proof);
      const member = this.access.cached(proof, target) ??
        await this.access.live(proof, target, signal);
      if (member.metadata.uid !== session.member.metadata.uid) throw new MissingError(target);
    } catch (error) {
      if (!(error instanceof GrpcError)) throw error;
      log.info("ending a stream whose caller lost access", { ...target, error });
      scope.abort(error);
    }
  }
}
