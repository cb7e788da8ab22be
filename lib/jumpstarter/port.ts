import { type Address, parseAddress } from "../base/listen.ts";
import { parseDurationFlag } from "../base/time.ts";
import { type GrpcOptions, type GrpcServer, serveGrpc } from "../grpc/mod.ts";
import type { Settings } from "./config/mod.ts";
import type { ServingCertificate } from "./tls/mod.ts";

export interface PortFlags {
  readonly grpcBindAddress: string;
  readonly drainTimeout: string;
}

const SETTING = "--grpc-bind-address";

/** The TLS port of a controller or a router. Making one reads the flags and opens nothing. */
export class Port {
  readonly #address: Address;
  readonly drainTimeout: number;

  constructor(
    flags: PortFlags,
    readonly certificate: ServingCertificate,
    readonly settings: Settings,
  ) {
    this.#address = parseAddress(flags.grpcBindAddress, SETTING);
    this.drainTimeout = parseDurationFlag(flags.drainTimeout, "--drain-timeout");
  }

  /** Serves until disposed, following the certificate and the configuration. */
  async open(what: Pick<GrpcOptions, "services" | "fallback">): Promise<GrpcServer> {
    const { certificate, settings } = this;
    const held = new AsyncDisposableStack();
    const server = held.use(
      await serveGrpc({
        ...what,
        address: this.#address,
        setting: SETTING,
        certificate: certificate.current,
        keepalive: settings.current.keepalive,
      }),
    );
    held.use(certificate.subscribe(() => server.setCertificate(certificate.current)));
    held.use(settings.subscribe(({ keepalive }) => server.setKeepalive(keepalive)));
    return { ...server, [Symbol.asyncDispose]: () => held.disposeAsync() };
  }
}
